"""After nbval has run a notebook, it runs each cell again, from the last to the first.

A cell that a later one has changed, or that depends on being run only once, then fails.
The first run reuses no result, and its setup cell meets an untouched kernel.
The second has two threads for linear algebra, on which no printed digit may depend.
"""

import pytest
from shared_kernel import DRAW_ONCE, KEEP_FOLDS, NO_DRAWING, REUSE_FOLDS

FROM_HERE_ON = pytest.StashKey[str]()
TWO_THREADS = "__import__('threadpoolctl').threadpool_limits(2, 'blas')"


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if collector.path.suffix == ".ipynb" and report.result:
        second = [again(item) for item in reversed(report.result)]
        report.result += second
        report.result[1].stash[FROM_HERE_ON] = f"{DRAW_ONCE}\n{KEEP_FOLDS}"
        second[0].stash[FROM_HERE_ON] = f"{NO_DRAWING}\n{REUSE_FOLDS}\n{TWO_THREADS}"
    return report


def again(item):
    same = {"cell_num": item.cell_num, "cell": item.cell, "options": item.options}
    return type(item).from_parent(item.parent, name=f"{item.name} again", **same)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_call(item):
    if FROM_HERE_ON in item.stash:
        kernel = item.parent.kernel
        kernel.await_reply(kernel.execute_cell_input(item.stash[FROM_HERE_ON]))
