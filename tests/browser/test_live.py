"""The sliders that need no Python, in small pages, against pdlib's own pictures and captions."""

import shutil
from functools import cache
from io import BytesIO
from itertools import product

import matplotlib as mpl
import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import Circle
from PIL import Image
from playwright.sync_api import expect
from scipy.ndimage import gaussian_filter, maximum_filter, minimum_filter
from serving import serve

from pdlib import classroom
from pdlib._cells import tags_of
from pdlib.classroom import Control, Explorer
from pdlib.classroom.exercises.common import workdays
from pdlib.plots.style import STYLE
from tools.lessons.source import EXPLORER
from tools.live import record, recording
from tools.live.lessons import ROOT, needed
from tools.site import vendor

LESSONS = {path: nbformat.read(path, 4).cells for path in sorted(ROOT.glob("notebooks/*.ipynb"))}
HEAD = """<!DOCTYPE html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<link rel="stylesheet" href="player.css"><script src="player.js"></script>
<style>body { margin: 0; font: 16px/20px sans-serif } img { max-width: 100% }</style>
<script>ready = 0; addEventListener("live-explorer-ready", () => ready++)</script>"""
DECK = """<link rel="stylesheet" href="reveal.js/reveal.css">
<script src="reveal.js/reveal.js"></script>
<div class="reveal"><div class="slides">{}</div></div>
<script>Reveal.initialize({{width: 1000, height: 600, transition: "none"}})</script>"""
MARKUP = "<b>$1</b> & $2"


def holder(name):
    return f'<div class="live-explorer" data-src="{name}/"><img src="saved.png" alt="A wave"></div>'


def own_explorer():
    """An instructor's explorer, with kinds of artist that the lessons do not use."""
    figure = Figure(figsize=(7, 4), dpi=100)
    ax, x = figure.subplots(), np.linspace(0, 10, 200)
    ax.set(xlim=(0, 10), ylim=(-2, 2))
    (wave,) = ax.plot(x, x, "-.", lw=2)
    (stairs,) = ax.step(x[::20], x[::20], lw=3, alpha=0.5)
    bars = ax.bar([1, 2], [1, 1], color="gold", edgecolor="black")
    cloud = ax.scatter(x[::20], 0 * x[::20], s=30 + 20 * x[::20], c=x[::20])
    disc = ax.add_patch(Circle((9.5, 0), 1, color="red", alpha=0.3))
    image = ax.imshow(np.eye(3), extent=(3, 5, -2, -1), aspect="auto", vmin=0, vmax=9)
    note = ax.annotate(r"$\sqrt{x}$ peak", (5, 0), (6, 1.5), arrowprops={"arrowstyle": "->"})

    def update(speed, kind):
        y = np.sin(speed * x)
        wave.set_ydata(np.where(abs(x - 7) < 0.5, np.nan, y))
        stairs.set(ydata=y[::20], visible=kind == "plain")
        bars[0].set_height(speed / 2)
        cloud.set_offsets(np.column_stack([x, -y])[::20])
        disc.set_radius(speed / 3)
        image.set_data(np.arange(9).reshape(3, 3) * speed / 4)
        note.xy = (speed, 0)
        return f"{speed} {kind}"

    controls = {
        "speed": Control("speed", range(1, 6)),
        "kind": Control(MARKUP, ["plain", MARKUP]),
    }
    return Explorer(figure, [image, wave, stairs, *bars, cloud, disc, note], controls, update)


@pytest.fixture(scope="module", autouse=True)
def course_style():
    with mpl.rc_context(STYLE):
        yield


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    for name in "player.js", "player.css":
        shutil.copy(ROOT / "tools" / "live" / name, folder)
    own_explorer().picture().save(folder / "saved.png")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recording, "FILE_SIZE", 0)  # a file for each position
        recording.write(own_explorer(), folder / "own")
    return folder


@pytest.fixture(scope="module")
def publish(folder):
    with serve(folder) as address:

        def publish(body):
            (folder / "page.html").write_text(HEAD + body, "utf-8")
            return f"{address}/page.html?{hash(body)}"

        yield publish


@pytest.fixture
def dense(browser):
    """A page on a screen with two dots to the pixel."""
    with browser.new_context(device_scale_factor=2) as context:
        yield context.new_page()


def caption(page):
    return page.get_by_role("status")


def slide_to(page, positions):
    for i, position in enumerate(positions):
        page.get_by_role("slider").nth(i).fill(str(position))


def drawn_at(page, positions):
    slide_to(page, positions)
    expect(page.locator(".live-waiting")).to_have_count(0)
    picture = Image.open(BytesIO(page.locator(".live-figure").screenshot()))
    return picture.convert("RGB").reduce(page.evaluate("devicePixelRatio"))


def move(explorer, positions):
    """Move pdlib's explorer, and return the caption from its `update`."""
    places = zip(explorer.controls.items(), positions, strict=True)
    values = {name: control.options[i] for (name, control), i in places}
    explorer.move(**values)
    return explorer.update(**values)


@cache
def fine_background(figure):
    figure.dpi *= 4  # or matplotlib would shift each dot to a whole pixel
    figure.canvas.draw()
    return figure.canvas.copy_from_bbox(figure.bbox)


def fine_picture(explorer):
    """Draw as `Explorer.picture` does, but four times finer, and average."""
    figure = explorer.figure
    figure.canvas.restore_region(fine_background(figure))
    for artist in explorer.moving:
        figure.draw_artist(artist)
    return Image.fromarray(np.asarray(figure.canvas.buffer_rgba())).convert("RGB").reduce(4)


def alike(drawn, explorer):
    """Tell whether each picture has the other's colors within a pixel, after a slight blur.

    Where many edges overlap, antialiasing alone moves a few pixels by up to 25 levels of 255.
    The palest thing drawn, the gray shade, is 19 levels from white, but it covers many pixels.
    """
    own = np.asarray(fine_picture(explorer), float)[-drawn.height :]  # without the caption
    own, seen = (gaussian_filter(it, (1.5, 1.5, 0)) for it in (own, np.asarray(drawn, float)))
    gaps = []
    for a, b in (own, seen), (seen, own):
        gaps += [minimum_filter(b, (3, 3, 1)) - a, a - maximum_filter(b, (3, 3, 1))]
    gap = np.max(gaps, axis=(0, 3))[::-1]
    # An image ends on a whole pixel, so how much of the axis it covers depends on the resolution.
    for image in explorer.figure.findobj(AxesImage):
        left, bottom = np.rint(image.axes.bbox.p0 / 4).astype(int)
        gap[:, left - 3 : left + 3] = gap[bottom - 3 : bottom + 3] = 0
    return gap.max() <= 32 and (gap > 16).sum() <= 100


def compare(page, explorer):
    sizes = [len(control.options) for control in explorer.controls.values()]
    corners = product(*([0, size - 1] for size in sizes))
    for positions in [*corners, *np.random.default_rng(0).integers(sizes, size=(4, len(sizes)))]:
        drawn, text = drawn_at(page, positions), move(explorer, positions)
        assert caption(page).text_content() == text
        names = [it.names[i] for it, i in zip(explorer.controls.values(), positions, strict=True)]
        assert page.locator(".live-value").all_text_contents() == names
        assert alike(drawn, explorer), f"the pictures differ at {names}"


@cache
def explorers_of(lesson):
    """Run a lesson here, apart from the recorder, and return its explorers."""
    found, names = [], {}
    for cell in needed(LESSONS[lesson]):
        if "explorer" in tags_of(cell):
            call = EXPLORER.search(cell.source).start()
            exec(cell.source[:call], names)
            found.append(eval(cell.source[call:], names))
        else:
            exec(cell.source, names)
        plt.close("all")
    return found


def explorer_cells(lesson):
    return [cell for cell in LESSONS[lesson] if "explorer" in tags_of(cell)]


CASES = {
    EXPLORER.search(cell.source)[0]: (lesson, number)
    for lesson in LESSONS
    for number, cell in enumerate(explorer_cells(lesson))
}


@pytest.mark.parametrize("name", CASES)
def test_each_explorer_shows_what_pdlib_shows(dense, folder, publish, name):
    lesson, number = CASES[name]
    dense.goto(publish(holder(record(lesson, folder)[number])))
    explorer = explorers_of(lesson)[number]
    expect(dense.get_by_role("slider")).to_have_count(len(explorer.controls))
    starts = [it.names[it.position(it.start)] for it in explorer.controls.values()]
    assert dense.locator(".live-value").all_text_contents() == starts
    compare(dense, explorer)


def test_a_new_explorer_needs_no_code_and_its_text_stays_text(dense, publish):
    dense.goto(publish(holder("own")))
    compare(dense, own_explorer())
    assert dense.locator("b").count() == 0


@pytest.mark.parametrize(
    "fault",
    [
        ".live-figure > g > :last-child { display: none }",
        ".live-figure > g > :nth-child(2) g { translate: 0 24px }",  # three pixels
        ".live-figure > g > :nth-child(2) g { stroke: green }",
        ".live-figure > g > :nth-child(2) g { stroke-dasharray: none }",
        ".live-figure image { display: none }",
    ],
)
def test_the_comparison_notices_a_wrong_picture(dense, publish, fault):
    dense.goto(publish(f"<style>{fault}</style>{holder('own')}"))
    with pytest.raises(AssertionError, match="the pictures differ"):
        compare(dense, own_explorer())


def test_the_comparison_notices_the_next_position_and_a_missing_shade(dense, folder, publish):
    recording.write(classroom.explore_split(*workdays()), folder / "split")
    dense.goto(publish(holder("split")))
    move(explorer := classroom.explore_split(*workdays()), [0, 7])
    assert not alike(drawn_at(dense, [0, 8]), explorer)
    assert not alike(drawn_at(dense, [1, 7]), explorer)
    assert alike(drawn_at(dense, [0, 7]), explorer)
    dense.add_style_tag(content=".live-figure > g > :first-child { display: none }")
    assert not alike(drawn_at(dense, []), explorer)


def test_keyboard_and_screen_reader(page, publish):
    page.goto(publish(holder("own")))
    expect(caption(page)).to_have_text("1 plain")
    for key in "Tab", "ArrowRight", "ArrowRight", "Tab", "End":
        page.keyboard.press(key)
    expect(caption(page)).to_have_text(f"3 {MARKUP}")
    expect(page.get_by_role("slider", name="speed")).to_have_attribute("aria-valuetext", "3")
    expect(page.get_by_role("slider", name=MARKUP)).to_be_focused()
    expect(page.get_by_role("img", name="A wave")).to_have_class("live-figure")
    assert page.evaluate("ready") == 1


def test_a_finger_drags_a_slider_on_a_phone(browser, publish):
    phone = {"viewport": {"width": 360, "height": 640}, "device_scale_factor": 3}
    with browser.new_context(**phone, has_touch=True, is_mobile=True) as context:
        page = context.new_page()
        page.goto(publish(holder("own")))
        box, touch = page.get_by_role("slider").first.bounding_box(), context.new_cdp_session(page)
        assert box["height"] >= 44 and box["width"] >= 300
        for kind, share in ("touchStart", 0.03), ("touchMove", 0.5), ("touchMove", 1):
            point = {"x": box["x"] + share * box["width"], "y": box["y"] + 22}
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(caption(page)).to_have_text("5 plain")
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_late_reply_is_ignored(page, publish):
    page.goto(publish(holder("own")))
    expect(caption(page)).to_have_text("1 plain")
    held = []
    page.route("**/own/*", lambda route: held.append(route))
    slide_to(page, [4])
    expect(page.locator(".live-figure")).to_have_css("opacity", "0.35")
    before = drawn_at(page, [0])
    assert held
    for route in held:
        route.continue_()
    page.wait_for_function("!document.querySelector('script[src^=own]')")
    page.wait_for_timeout(300)
    assert caption(page).text_content() == "1 plain"
    assert drawn_at(page, []) == before


def test_a_failed_frame_is_announced_and_fetched_again(page, publish):
    page.goto(publish(holder("own")))
    expect(caption(page)).to_have_text("1 plain")
    page.route("**/own/*", lambda route: route.abort())
    slide_to(page, [4])
    expect(caption(page)).to_contain_text("did not load")
    page.unroute("**/own/*")
    expect(caption(page)).to_have_text("5 plain")


@pytest.mark.parametrize("reply", [{"status": 404}, {"body": "document.currentScript.x = 1"}])
def test_the_picture_stays_until_the_recording_loads(page, publish, reply):
    page.route("**/own/index.js", lambda route: route.fulfill(**reply))
    with page.expect_console_message(lambda message: message.type == "warning"):
        page.goto(publish(holder("own")))
    assert page.locator("img").is_visible() and page.evaluate("ready") == 0
    page.unroute("**/own/index.js")
    expect(caption(page)).to_have_text("1 plain")
    expect(page.locator("img")).to_be_hidden()


def test_an_explorer_that_cannot_be_recorded_keeps_its_picture(page, folder, publish):
    explorer = own_explorer()
    explorer.figure.axes[0].patches[0].set_hatch("//")
    recording.write(explorer, folder / "hatched")
    page.goto(publish(holder("hatched") + holder("own")))
    expect(caption(page)).to_have_text("1 plain")
    assert [image.is_visible() for image in page.locator("img").all()] == [True, False]


def test_nothing_loads_until_the_reader_comes_near(page, publish):
    asked = []
    page.on("request", lambda request: "/own/" in request.url and asked.append(request.url))
    page.goto(publish(f'<div style="height: 5000px"></div>{holder("own")}'))
    page.wait_for_timeout(500)
    assert asked == []
    page.keyboard.press("End")
    expect(caption(page)).to_have_text("1 plain")
    assert len(asked) == 2


def test_a_page_opened_as_a_file_works_and_prints_the_picture(page, folder, publish):
    publish(holder("own"))
    page.goto((folder / "page.html").as_uri())
    slide_to(page, [3])
    expect(caption(page)).to_have_text("4 plain")
    page.emulate_media(media="print")
    expect(page.locator("img")).to_be_visible()
    expect(page.locator(".live-player")).to_be_hidden()


def test_in_a_deck_arrows_move_the_slider_and_other_keys_the_slides(page, folder, publish):
    vendor.write(folder)
    slides = ["a", "b", "c", "d", holder("own"), "e"]
    page.goto(publish(DECK.format("".join(f"<section>{it}</section>" for it in slides))))
    page.wait_for_function("Reveal.isReady()")
    for keys, slide in [
        (["PageDown"], 5),
        (["PageUp"], 3),
        (["Space"], 5),
        (["Escape", "ArrowRight"], 5),
        (["ArrowLeft", "ArrowRight"], 4),
    ]:
        page.evaluate("Reveal.slide(4)")
        page.get_by_role("slider").first.click()  # the middle, on a scaled slide
        expect(caption(page)).to_have_text("3 plain")
        for key in ["ArrowRight", *keys]:
            assert page.evaluate("Reveal.getIndices().h") == 4
            page.keyboard.press(key)
        assert page.evaluate("[Reveal.getIndices().h, Reveal.isOverview()]") == [slide, False]
        expect(page.locator(".live-caption [role=status]")).to_have_text("4 plain")
