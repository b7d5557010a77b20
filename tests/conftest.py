"""What the test files share."""

import gc

from shared_kernel import run_all  # noqa: F401


def pytest_collection_finish():
    gc.freeze()  # or each full collection would search all the imported libraries again
