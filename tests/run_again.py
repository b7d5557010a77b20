"""After nbval has run a notebook, it runs each cell again, from the last to the first.

A cell that a later one has changed, or that depends on being run only once, then fails.
"""

import pytest
from shared_kernel import NO_DRAWING

TURN = pytest.StashKey[bool]()


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if collector.path.suffix == ".ipynb" and report.result:
        second = [again(item) for item in reversed(report.result)]
        second[0].stash[TURN] = True
        report.result += second
    return report


def again(item):
    same = {"cell_num": item.cell_num, "cell": item.cell, "options": item.options}
    return type(item).from_parent(item.parent, name=f"{item.name} again", **same)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_call(item):
    if TURN in item.stash:
        kernel = item.parent.kernel
        kernel.await_reply(kernel.execute_cell_input(NO_DRAWING))
