"""How a notebook shows figures and tables."""

from __future__ import annotations

from typing import Any

import pandas as pd
from IPython.core.getipython import get_ipython
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from pdlib.plots.summary import summarize


def format_number(value: float) -> str:
    """Return `value` with at least three significant digits, and an exponent only if extreme.

    Examples
    --------
    >>> [format_number(value) for value in (0.15678, 0.0, 0.01, 0.01234, 235.04, 11501.2)]
    ['0.157', '0.000', '0.010', '0.0123', '235.0', '11501']
    >>> [format_number(value) for value in (1.834e9, 1e-6)]
    ['1.83e+09', '1.00e-06']
    """
    size = float(f"{abs(value):.9g}")
    if size != 0 and not 1e-3 <= size < 1e7:
        return f"{value:.2e}"
    if size < 0.1 and size != round(size, 3):
        return f"{value:#.3g}"
    return f"{value:.{0 if size >= 1e4 else 1 if size >= 100 else 3}f}"


class Panels(list):
    """Several axes. Like one, they show nothing as a cell's value."""

    def _ipython_display_(self) -> None:
        pass


def set_up_display() -> None:
    """Format the numbers in tables, and give each figure a text summary."""
    pd.set_option("display.float_format", format_number)
    shell = get_ipython()
    if shell is None:
        return
    # The style lays figures out already, so cropping would only draw each one twice.
    shell.run_line_magic("config", "InlineBackend.print_figure_kwargs = {'bbox_inches': None}")
    formatters: Any = shell.display_formatter
    formatters.mimebundle_formatter.for_type(Figure, lambda it: {"text/plain": summarize(it)})
    # A plot function's axes are not worth showing as a cell's value. A figure is.
    for kind in Artist.__subclasses__():
        if not issubclass(Figure, kind):
            formatters.ipython_display_formatter.for_type(kind, lambda _: None)
