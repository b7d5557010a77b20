"""The student's folder of lessons: fill it, and bring it up to date, without losing a file."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from pdlib._paths import NOTEBOOKS
from pdlib._update import editions
from pdlib._update.merge import merge


class LeftAlone(Exception):
    """Why a file was not updated, and what to do about it."""


def lessons() -> list[Path]:
    return sorted(NOTEBOOKS.glob("*.ipynb"))


def _say(text: str) -> None:
    """Print, and carry on if nothing reads the output any more, as after `| head`."""
    try:
        print(text, flush=True)
    except OSError:  # or Python would fail on the same text again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def _draft(target: Path, content: bytes) -> Iterator[Path]:
    """Write all of `content` to a hidden file, so that one rename can make it `target`."""
    draft = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _copy(lesson: Path, target: Path) -> str:
    with _draft(target, editions.write(editions.issue(lesson))) as draft:
        draft.rename(target)
    return f"Copied {target.name}"


def _backup(target: Path, content: bytes) -> Path:
    """Return a free name for `content`, or the one that an interrupted update has given it."""
    for number in count(1):
        kept = target.with_suffix(f".before-update{f'-{number}' * (number > 1)}.ipynb")
        if not os.path.lexists(kept):
            break
        if kept.is_file() and not kept.is_symlink() and kept.read_bytes() == content:
            break
    return kept


def _update(lesson: Path, target: Path) -> str | None:
    """Bring one lesson up to date, and return the report if that changed it."""
    content, edition = target.read_bytes(), editions.issue(lesson)
    copy = editions.read(content)
    age = editions.age(copy, lesson.name, edition)
    if age == "same":
        return None
    if age == "newer":
        raise LeftAlone("it is newer than the installed course. Upgrade pdlib first")
    if age == "other":
        raise LeftAlone("it is another edition, such as your teacher's. To get ours, rename it")
    if target.is_symlink():
        raise LeftAlone(f"it is a link. Run pdlib update on {target.resolve().parent}")
    kept = _backup(target, content)
    merged, report = merge(copy, lesson.name, edition, kept.name)
    with _draft(target, editions.write(merged)) as draft:
        shutil.copymode(target, draft)
        with _draft(kept, content) as old:
            shutil.copystat(target, old)
            old.replace(kept)
        if target.read_bytes() != content:
            raise LeftAlone("it was saved during the update. Close it, and run this again")
        draft.replace(target)
    return "\n  ".join([f"Updated {target.name}, and kept the old file as {kept.name}", *report])


def start(folder: Path) -> list[Path]:
    """Copy each lesson that `folder` lacks, say which have a newer edition, and return them all."""
    folder.mkdir(parents=True, exist_ok=True)
    ages = {}
    remarks = {"older": ": a newer edition is available", "newer": ": it needs a newer pdlib"}
    for lesson in lessons():
        target = folder / lesson.name
        if not os.path.lexists(target):
            _say(_copy(lesson, target))
            continue
        with suppress(OSError, editions.Unreadable):
            copy = editions.read(target.read_bytes())
            ages[target] = editions.age(copy, lesson.name, editions.issue(lesson))
        _say(f"Kept your {target.name}{remarks.get(ages.get(target, ''), '')}")
    _say(f"The lessons are in {folder.resolve()}")
    if "older" in ages.values():
        _say(f'To get the newer editions with your work in them, run: pdlib update "{folder}"')
    else:
        _say("For a fresh copy of one, rename yours and run this again.")
    return [folder / lesson.name for lesson in lessons()]


def update(folder: Path) -> list[str]:
    """Update each lesson in `folder`, copy those that it lacks, and return what went wrong."""
    if not any(os.path.lexists(folder / lesson.name) for lesson in lessons()):
        return [
            f"There are no lessons in {folder.resolve()}. Name your folder: pdlib update FOLDER"
        ]
    problems, changed = {}, False
    for lesson in lessons():
        target = folder / lesson.name
        try:
            if not os.path.lexists(target):
                _say(_copy(lesson, target))
            elif report := _update(lesson, target):
                changed = True
                _say(report)
            else:
                _say(f"{target.name} is up to date")
        except editions.Unreadable:
            problems[target] = "it is not a readable notebook. Rename it to get a fresh copy"
        except LeftAlone as reason:
            problems[target] = str(reason)
        except OSError as error:
            problems[target] = str(error.strerror)
    if changed:
        _say("If a lesson is open in JupyterLab, choose File > Reload Notebook from Disk.")
    return [f"Left {target.name} as it is: {reason}." for target, reason in problems.items()]
