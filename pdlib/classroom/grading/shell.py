"""IPython as a notebook has it, but with no screen and no shell commands."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from pdlib._update import earlier

# The magics that run Python, write it, or change its variables. The rest do nothing.
MAGICS = {"time", "timeit", "prun", "capture", "run", "writefile", "file", "env", "reset", "xdel"}
MAGICS |= {"earlier_names", "earlier_answer"}  # those of `pdlib update`


class Shell(InteractiveShell):
    """Runs cells in the current folder. `before` is called for each statement, and may raise."""

    def __init__(self, before: Callable[[], None]) -> None:
        config = Config({"HistoryManager": {"enabled": False}})
        super().__init__(ipython_dir=str(Path.cwd()), config=config)
        self.before, self.stop_at_errors = before, True
        formatter: Any = self.display_formatter
        formatter.format = lambda *_, **__: ({}, {})
        earlier.load_ipython_extension(self)
        sys.path.insert(0, "")
        plt.switch_backend("agg")
        self.events.register("post_execute", lambda: plt.close("all"))

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        try:
            self.before()
        except RuntimeError as error:
            result.error_in_exec = error
            return self.stop_at_errors
        return await super().run_code(code_obj, result, async_=async_) and self.stop_at_errors

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name in MAGICS:
            return super().run_line_magic(magic_name, line, _stack_depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if magic_name in MAGICS:
            return super().run_cell_magic(magic_name, line, cell)

    def system(self, *_: Any, **__: Any) -> SList:
        return SList()

    getoutput = system

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """Skip the formatting, which is slow."""
