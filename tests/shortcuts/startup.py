"""What makes every process of the tests quicker, before it imports anything else.

PYTEST_DONT_REWRITE, since the workers have imported this before pytest asks for it.
"""

import gc
import inspect
import os
import sys
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

# jsonschema does without this package, whose import takes a second. No notebook's schema needs it.
sys.modules["rfc3987_syntax"] = None
# The workers fill the cores, and then threads that wait for each other make a fit ten times slower.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # where a test asks for more, they soon sleep
gc.set_threshold(50_000)
if sys.version_info < (3, 12):  # which has this cache. It spares a small fit a tenth of its time.
    inspect._shadowed_dict = lru_cache(inspect._shadowed_dict)

if "PDLIB_TEST_FOLDS" not in os.environ:  # this is pytest, from which the others inherit
    FOLDS = TemporaryDirectory(prefix="pdlib-folds-")  # it is gone when this run ends
    os.environ["PDLIB_TEST_FOLDS"] = FOLDS.name
    paths = str(Path(__file__).parent), os.environ.get("PYTHONPATH")
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
