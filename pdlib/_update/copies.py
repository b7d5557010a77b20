"""The student's folder of lessons: fill it, and bring it up to date, without losing a file."""

import os
import shutil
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


def _update(lesson: Path, target: Path) -> str:
    """Bring one lesson up to date, and return the report."""
    content, edition = target.read_bytes(), editions.issue(lesson)
    copy = editions.read(content)
    age = editions.age(copy, lesson.name, edition)
    if age == "same":
        return f"{target.name} is up to date"
    if age == "other":
        raise LeftAlone("it is another edition, a newer one or your teacher's. For ours, rename it")
    if target.is_symlink():
        raise LeftAlone(f"it is a link. Run pdlib update on {target.resolve().parent}")
    names = (target.with_suffix(f".before-update{f'-{n}' * (n > 1)}.ipynb") for n in count(1))
    kept = next(name for name in names if not os.path.lexists(name))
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
    advice = "For a fresh copy of one, rename yours and run this again."
    for lesson in lessons():
        target, remark = folder / lesson.name, ""
        if not os.path.lexists(target):
            print(_copy(lesson, target))
            continue
        with suppress(OSError, editions.Unreadable):
            copy = editions.read(target.read_bytes())
            if editions.age(copy, lesson.name, editions.issue(lesson)) == "older":
                remark = ": a newer edition is available"
                advice = f'For the newer editions, with your work, run: pdlib update "{folder}"'
        print(f"Kept your {target.name}{remark}")
    print(f"The lessons are in {folder.resolve()}", advice, sep="\n")
    return [folder / lesson.name for lesson in lessons()]


def update(folder: Path) -> list[str]:
    """Update each lesson in `folder`, copy those that it lacks, and return what went wrong."""
    if not any(os.path.lexists(folder / lesson.name) for lesson in lessons()):
        return [
            f"There are no lessons in {folder.resolve()}. Name your folder: pdlib update FOLDER"
        ]
    problems, reports = {}, []
    for lesson in lessons():
        target = folder / lesson.name
        try:
            reports.append((_update if os.path.lexists(target) else _copy)(lesson, target))
        except (editions.Unreadable, LeftAlone) as reason:
            problems[target] = str(reason)
        except OSError as error:
            problems[target] = str(error.strerror)
    print(*reports, sep="\n")
    if any(report.startswith("Updated") for report in reports):
        print("If a lesson is open in JupyterLab, choose File > Reload Notebook from Disk.")
    return [f"Left {target.name} as it is: {reason}." for target, reason in problems.items()]
