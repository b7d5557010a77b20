"""What the test files share."""

import gc

from shared_kernel import run_all, running_kernel  # noqa: F401

# The others reuse the notebooks' folds. With the long files next, the workers end together.
FIRST = ".ipynb _released _exercises _source _grading _explorers _nbval _own_file _memory"


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [part not in item.path.name for part in FIRST.split()])


def pytest_collection_finish():
    gc.freeze()  # or each full collection would search all the imported libraries again
