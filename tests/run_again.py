"""After nbval has run a notebook, it runs each cell again, from the last to the first.

A cell that a later one has changed, or that depends on being run only once, then fails.
"""

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if collector.path.suffix == ".ipynb":
        report.result += [again(item) for item in reversed(report.result)]
    return report


def again(item):
    same = {"cell_num": item.cell_num, "cell": item.cell, "options": item.options}
    return type(item).from_parent(item.parent, name=f"{item.name} again", **same)
