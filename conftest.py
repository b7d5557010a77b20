"""Settings for every test and every kernel that a test starts."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

# With one thread, test processes do not fight over cores, and rounding does not depend on them.
os.environ["OMP_NUM_THREADS"] = "1"
# A progress bar appears only on a slow machine, and nbval would see it as a changed output.
os.environ["TQDM_DISABLE"] = "1"

if "PDLIB_TEST_FOLDS" not in os.environ:  # the workers inherit all this
    FOLDS = TemporaryDirectory(prefix="pdlib-folds-")  # it is gone when this run ends
    os.environ["PDLIB_TEST_FOLDS"] = FOLDS.name
    paths = str(Path(__file__).parent / "tests" / "shortcuts"), os.environ.get("PYTHONPATH")
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
