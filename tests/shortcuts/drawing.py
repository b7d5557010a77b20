"""How little of a figure a kernel draws. Each figure is still made, and its summary compared."""

import matplotlib.pyplot as plt
from IPython import get_ipython
from IPython.core import pylabtools
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.layout_engine import TightLayoutEngine

from pdlib.plots.style import _SettledLayout


def _instead_of_png(draw):
    get_ipython().run_line_magic("matplotlib", "inline")
    pylabtools.print_figure = lambda figure, **_: draw(figure)
    pylabtools.select_figure_formats(get_ipython(), "png")
    plt.uninstall_repl_displayhook()


def once():
    """Lay out and draw each figure that is shown, which raises if it is faulty.

    A notebook draws it three times, and lays it out four.
    """
    _instead_of_png(lambda figure: FigureCanvasAgg(figure).draw())
    _SettledLayout.execute = TightLayoutEngine.execute


def never():
    """For figures that nbval draws already."""
    _instead_of_png(lambda figure: None)
