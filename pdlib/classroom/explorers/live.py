"""The mechanism behind every explorer: sliders that redraw only the parts of a figure that move."""

import inspect
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping, Sequence
from io import BytesIO
from numbers import Real
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import DisplayHandle
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from pdlib.classroom.explorers.sliders import Sliders
from pdlib.plots.summary import summarize

NOTE = "No sliders, or nothing moves? Run the cells up to this one."

NOTE_HEIGHT = 16  # pixels under a saved picture, for the note that asks to run its cell


def _names(options: Sequence[Any]) -> list[str]:
    """Write numbers with six digits, or with as many as tell them apart."""
    for digits in range(6, 18):
        names = [f"{it:.{digits}g}" if _is_number(it) else str(it) for it in options]
        if len(set(names)) == len(names):
            break
    return names


def _is_number(option: Any) -> bool:
    return isinstance(option, Real) and not isinstance(option, bool)


class Control:
    """One slider of an `Explorer`.

    Parameters
    ----------
    label
        What the student reads beside the slider.
    options
        The numbers or words at which the slider stops, from left to right.
    start
        The option at which it starts. By default, the first.

    Examples
    --------
    >>> Control("penalty λ", [0.01, 0.1, 1, 10], start=1).names
    ['0.01', '0.1', '1', '10']
    """

    def __init__(self, label: str, options: Iterable[Any], start: Any = None) -> None:
        if not isinstance(label, str):
            raise ValueError('A Control takes its label first: Control("degree", range(10)).')
        if isinstance(options, str) or not isinstance(options, Iterable):
            raise ValueError(f"The options of {label!r} must be a list, such as [1, 2, 5].")
        self.label, self.options = label, list(options)
        self.names = _names(self.options)
        if len(self.names) < 2 or len(set(self.names)) < len(self.names):
            raise ValueError(f"Give {label!r} two or more options, all different.")
        self.start = self.options[0 if start is None else self.position(start)]

    def position(self, option: Any) -> int:
        """Return the index of `option`. 0.3 finds 0.1 + 0.2, which is written alike."""
        if option in self.options:
            return self.options.index(option)
        if (name := _names([option])[0]) in self.names:
            return self.names.index(name)
        few = self.names if len(self.names) <= 8 else [*self.names[:5], "…", self.names[-1]]
        raise ValueError(f"{self.label!r} has no option {option!r}. Choose from: {', '.join(few)}.")


class Explorer:
    """A figure with sliders. To show it, make it the last line of a cell.

    Parameters
    ----------
    figure
        A matplotlib figure. It is drawn once, so set the limits of its axes beforehand.
    moving
        The lines, shapes and texts that `update` changes. They are drawn on top, in this order.
    controls
        A `Control` for each argument of `update`, by name.
    update
        Changes the artists in `moving`, and returns the caption. What it draws must depend on its
        arguments alone, not on earlier calls.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> import numpy as np
    >>> x = np.linspace(0, 1, 200)
    >>> figure, ax = plt.subplots()
    >>> (curve,) = ax.plot(x, x)
    >>> def update(power):
    ...     curve.set_ydata(x**power)
    ...     return f"the height at 0.5 is {0.5**power}"
    >>> Explorer(figure, [curve], {"power": Control("power d", range(1, 11), start=2)}, update)
    <Explorer: power d = 2; the height at 0.5 is 0.25>
    """

    def __init__(
        self,
        figure: Figure,
        moving: Sequence[Artist],
        controls: Mapping[str, Control],
        update: Callable[..., str],
    ) -> None:
        _check_parts(figure, moving, controls, update)
        plt.close(figure)  # or pyplot would show it a second time
        self.figure, self.controls, self.update = figure, dict(controls), update
        self.caption = figure.suptitle("", x=0.012, ha="left", fontsize=13, parse_math=False)
        self.moving = [*moving, self.caption]
        self.values = {name: control.start for name, control in controls.items()}
        self.move()

        self._canvas = FigureCanvasAgg(figure)
        figure.set_layout_engine("constrained" if figure.get_constrained_layout() else "tight")
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        for artist in self.moving:
            artist.set_animated(True)
        self._canvas.draw()
        self._background = self._canvas.copy_from_bbox(figure.bbox)

    def move(self, **values: Any) -> str:
        """Set some of the controls. Return the caption, under a line with all the settings."""
        values = self.values | values
        caption = self.update(**values)
        if not isinstance(caption, str):
            raise ValueError(f'update must return the caption as text, or "", not {caption!r}.')
        settings = (
            f"{control.label} = {control.names[control.position(values[name])]}"
            for name, control in self.controls.items()
        )
        self.values = values
        self.caption.set_text(",   ".join(settings) + "\n" + caption)
        return self.caption.get_text()

    def picture(self) -> Image.Image:
        """Return the figure as it stands."""
        self._canvas.restore_region(self._background)
        for artist in self.moving:
            self.figure.draw_artist(artist)
        return _pixels(self._canvas)

    def show(self) -> Sliders:
        """Display the sliders and the picture, and return the sliders."""
        output, page = DisplayHandle(), _page_with_note(*self._canvas.get_width_height())

        def send(publish: Callable[..., None], kind: str, text: str) -> None:
            page.paste(self.picture())
            page.save(file := BytesIO(), kind, quality=92, subsampling=0)
            data = {f"image/{kind}": b64encode(file.getvalue()).decode(), "text/plain": text}
            size = {"width": page.width, "height": page.height}
            publish(data, metadata={f"image/{kind}": size}, raw=True)

        def moved(positions: Sequence[int]) -> None:
            places = zip(self.controls.items(), positions, strict=True)
            try:
                text = self.move(**{name: control.options[i] for (name, control), i in places})
                send(output.update, "jpeg", text)  # PNG is far slower
            except Exception as error:  # Jupyter would hide it in a log, and keep the old picture
                text = f"No picture for these settings. {type(error).__name__}: {error}"
                output.update({"text/plain": text}, raw=True)

        stops = [(control.label, control.names) for control in self.controls.values()]
        start = [control.position(self.values[name]) for name, control in self.controls.items()]
        sliders = Sliders(stops, start, moved, page.width)
        sliders.show()
        self.move()
        send(output.display, "png", summarize(self.figure))
        return sliders

    def _ipython_display_(self) -> None:
        self.show()

    def __repr__(self) -> str:
        return "<Explorer: {}>".format(self.caption.get_text().replace("\n", "; "))


def _pixels(canvas: FigureCanvasAgg) -> Image.Image:
    return Image.frombytes("RGB", canvas.get_width_height(), canvas.buffer_rgba(), "raw", "RGBX")


def _page_with_note(width: int, height: int) -> Image.Image:
    """Return room for a picture, above words for whoever finds it saved or frozen."""
    page = Figure(figsize=(width / 100, (height + NOTE_HEIGHT) / 100), dpi=100)
    page.set_layout_engine("none")
    page.text(0.012, 0, NOTE, va="bottom", size=9, color="#595959")
    canvas = FigureCanvasAgg(page)
    canvas.draw()
    return _pixels(canvas)


def _check_parts(figure: Any, moving: Any, controls: Any, update: Any) -> None:
    if not isinstance(figure, Figure):
        raise ValueError("An Explorer takes the figure first: figure, ax = plt.subplots().")
    if not isinstance(moving, Sequence) or not all(isinstance(it, Artist) for it in moving):
        raise ValueError("moving must be a list such as [curve], after (curve,) = ax.plot(x, y).")
    if not set(moving) <= set(figure.findobj()):
        raise ValueError("All that is in moving must be drawn in this figure.")
    if not isinstance(controls, Mapping) or {type(it) for it in controls.values()} != {Control}:
        raise ValueError('controls must be a dict such as {"d": Control("degree", range(10))}.')
    try:
        inspect.signature(update).bind(**controls)
    except TypeError as error:
        names = ", ".join(map(str, controls))
        raise ValueError(f"update must be a function of the controls: {names} ({error}).") from None
