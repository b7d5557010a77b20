"""How a notebook shows figures and tables."""

from typing import Any

import pandas as pd
from IPython.core.getipython import get_ipython
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from pdlib._jupyter.summary import summarize


def format_number(value: float) -> str:
    """Return three decimals, or two significant digits for a very large or small number.

    Examples
    --------
    >>> [format_number(value) for value in (0.15678, 0.0, 235.04, 1.83e9, 1e-6)]
    ['0.157', '0.000', '235.0', '1.8e+09', '1.0e-06']
    """
    if value != 0 and not 1e-3 <= abs(value) < 1e4:
        return f"{value:.1e}"
    return f"{value:.1f}" if abs(value) >= 100 else f"{value:.3f}"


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
