"""Settings for every test and every kernel that a test starts."""

import os

# With one thread, test processes do not fight over cores, and rounding does not depend on them.
os.environ["OMP_NUM_THREADS"] = "1"
# A progress bar appears only on a slow machine, and nbval would see it as a changed output.
os.environ["TQDM_DISABLE"] = "1"
