"""Everything on the site that is made for reading."""

import shutil
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from pdlib._update import copies
from tools.live import record
from tools.site import book, byline, decks, handouts, reading, vendor
from tools.site.address import Address
from tools.site.downloads import ROOT


def _with_sliders(site: Path, path: Path) -> reading.Lesson:
    lesson = reading.read(path)
    byline.sign(lesson)
    for cell, folder in zip(lesson.explorers, record(path, site / "live"), strict=True):
        cell.metadata.recording = f"live/{folder}"
    return lesson


def write(site: Path, address: Address, wheel: str) -> None:
    vendor.write(site / "_static")
    for name in "player.js", "player.css":
        shutil.copy(ROOT / "tools" / "live" / name, site / "_static")
    with ProcessPoolExecutor(2) as pool:
        lessons = list(pool.map(partial(_with_sliders, site), copies.lessons()))
    book.write(site, lessons, address, wheel)
    decks.write(site / "notebooks", lessons)
    handouts.write(site, lessons, address)
