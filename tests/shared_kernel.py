"""One kernel for a worker's notebooks, since starting one costs more than most of them do."""

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

# %reset collects garbage twice. Once the libraries are frozen, that is quick.
RESET = "%reset -f\n__import__('gc').freeze()"
FRESH = f"""\
get_ipython().extension_manager.loaded.discard("pdlib._update.earlier")
get_ipython().magics_manager.magics["cell"].pop("earlier_answer", None)
{RESET}"""
# These modules are in tests/shortcuts/.
DRAW_ONCE, NO_DRAWING = (f"__import__('drawing').{how}()" for how in ("once", "never"))
KEEP_FOLDS, REUSE_FOLDS = (f"__import__('folds').share(reuse={it})" for it in (False, True))


@pytest.fixture(scope="session")
def running_kernel(tmp_path_factory):
    """Return a client that stays connected, since each new connection waits for 0.2 s."""
    client = NotebookClient(new_notebook(), store_widget_state=False, coalesce_streams=True)
    with client.setup_kernel(cwd=tmp_path_factory.mktemp("kernel")):
        yield client


@pytest.fixture(scope="module")
def run_all(running_kernel):
    """Run cells with no variables set, stop where Run All would, and return them with outputs."""

    def run_all(cells):
        running_kernel.nb = new_notebook(cells=[new_code_cell(FRESH), *cells])
        return running_kernel.execute(cleanup_kc=False).cells[1:]

    run_all([new_code_cell(DRAW_ONCE), new_code_cell(REUSE_FOLDS)])
    return run_all


def printed(*cells):
    return "".join(out.get("text", "") for cell in cells for out in cell.get("outputs", []))


def errors(*cells):
    return [out.ename for cell in cells for out in cell.get("outputs", []) if "ename" in out]
