"""The site's address, and the notebooks that install pdlib from it."""

import os
import subprocess
import sysconfig
import venv
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from lessons import LESSONS, tagged
from serving import serve

from pdlib import _cli as cli
from pdlib._update import copies, editions
from tools.site import downloads
from tools.site.address import Address, locate

NAME = "01_peak_demand.ipynb"
PAGES = Address("https://ada.github.io/course", "Ada/course")


@pytest.mark.parametrize(
    "remote",
    [
        "git@github.com:Ada/course.git",
        "ssh://git@github.com/Ada/course",
        "https://github.com/Ada/course/",
        "https://name:secret@github.com/Ada/course.git",
    ],
)
def test_a_github_remote_gives_the_address_and_both_services(remote):
    address = locate("", remote)
    assert address.url == PAGES.url
    assert address.colab(NAME).endswith(f"/github/ada/course/blob/gh-pages/downloads/{NAME}")
    assert address.binder(NAME).endswith(f"/gh/ada/course/HEAD?labpath=notebooks/{NAME}")


def test_only_links_that_can_work_are_offered():
    for remote in "", "/srv/course", "git@gitlab.com:a/b.git", "https://notgithub.com/a/b":
        assert locate("", remote) == Address()
    assert Address().colab(NAME) == Address().binder(NAME) == ""
    elsewhere = locate("https://example.org/~ada/", "git@github.com:Ada/course.git")
    assert elsewhere == Address("https://example.org/~ada", "Ada/course")
    assert elsewhere.binder(NAME) and not elsewhere.colab(NAME)
    assert locate("", "git@github.com:ada/ada.github.io").url == "https://ada.github.io"
    assert locate("https://bo.github.io/fork/", "git@github.com:a/b").repository == "bo/fork"


@pytest.mark.parametrize("url", ["example.org", "https://a.org/my course", "https://a.org/?b"])
def test_a_bad_address_is_refused(url):
    with pytest.raises(ValueError, match="Give an address such as"):
        locate(url, "")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    with serve(site) as url:
        downloads.write(site / "downloads", Address(url))
        yield site / "downloads"


def test_a_download_is_the_lesson_after_one_more_cell(folder):
    for name, lesson in LESSONS.items():
        copy = nbformat.read(folder / name, 4)
        nbformat.validate(copy)
        assert copy.cells[1:] == lesson.cells


def test_the_first_cell_installs_only_pdlib_and_only_once(folder, tmp_path):
    venv.create(tmp_path / "env")
    packages = next(tmp_path.glob("env/lib/*/site-packages"))
    for package in Path(sysconfig.get_path("purelib")).iterdir():
        if "pdlib" not in package.name:
            (packages / package.name).symlink_to(package)
    before = set(packages.iterdir())
    cell = nbformat.read(folder / NAME, 4).cells[0].source
    (tmp_path / "first.ipy").write_text(f"{cell}\nimport pdlib\nprint(len(pdlib.load_cars()))")
    command = [tmp_path / "env/bin/python", "-m", "IPython", "first.ipy"]
    environment = os.environ | {"PYTHONPATH": "", "PIP_NO_INDEX": "1"}
    for installs in True, False:
        said = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
        assert said.endswith("398\n") and (said != "398\n") == installs
    assert {path.name.split("-")[0] for path in set(packages.iterdir()) - before} == {"pdlib"}


def answered(folder):
    copy = nbformat.read(folder / NAME, 4)
    cell = next(cell for cell in copy.cells if "def mean_squared_error" in cell.source)
    cell.source = cell.source.replace("    ...", "    return np.mean((predictions - y) ** 2)")
    return copy, cell.source


def test_update_takes_a_download_for_the_current_edition(folder, tmp_path, capsys):
    nbformat.write(answered(folder)[0], tmp_path / NAME)
    assert copies.update(tmp_path) == []
    assert f"{NAME} is up to date" in capsys.readouterr().out


def test_update_carries_the_answers_of_an_older_download(folder, tmp_path, capsys, monkeypatch):
    copy, answer = answered(folder)
    copy.metadata.pdlib = {"version": "0.0.1", "cells": editions.digest("since removed")}
    monkeypatch.setitem(editions.RELEASED, "0.0.1", {NAME: copy.metadata.pdlib.cells})
    nbformat.write(copy, tmp_path / NAME)
    assert copies.update(tmp_path) == []
    assert "Carried over: 1 answer.\n" in capsys.readouterr().out
    assert any(cell.source.endswith(answer) for cell in nbformat.read(tmp_path / NAME, 4).cells)


def test_a_download_is_graded(folder, tmp_path):
    nbformat.write(answered(folder)[0], tmp_path / NAME)
    cli.main(["grade", str(tmp_path), "--out", str(tmp_path / "grades.csv")])
    grades = pd.read_csv(tmp_path / "grades.csv", index_col="exercise")["status"]
    assert grades.pop("mean_squared_error") == "correct"
    assert list(grades) == ["not attempted"] * (len(tagged(NAME, "exercise")) - 1)
