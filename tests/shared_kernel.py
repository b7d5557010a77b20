"""One kernel for a worker's notebooks, since starting one costs more than most of them do."""

import pytest
from jupyter_client import KernelManager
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
    manager = KernelManager(client_class="jupyter_client.asynchronous.AsyncKernelClient")
    no_history = ["--HistoryManager.hist_file=:memory:"]
    manager.start_kernel(cwd=tmp_path_factory.mktemp("kernel"), extra_arguments=no_history)
    yield manager
    manager.shutdown_kernel(now=True)


@pytest.fixture(scope="module")
def run_all(running_kernel):
    """Run cells with no variables set, stop where Run All would, and return them with outputs."""

    def run_all(cells):
        notebook = new_notebook(cells=[new_code_cell(FRESH), *cells])
        client = NotebookClient(
            notebook, running_kernel, store_widget_state=False, coalesce_streams=True
        )
        try:
            return client.execute().cells[1:]
        finally:
            client.kc.stop_channels()

    run_all([new_code_cell(DRAW_ONCE), new_code_cell(REUSE_FOLDS)])
    return run_all


def printed(*cells):
    return "".join(out.get("text", "") for cell in cells for out in cell.get("outputs", []))


def errors(*cells):
    return [out.ename for cell in cells for out in cell.get("outputs", []) if "ename" in out]
