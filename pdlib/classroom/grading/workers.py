"""Grade each submission in a process and a folder of its own, within limits on time and memory."""

import builtins
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import wait
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any
from unittest.mock import Mock

import matplotlib
import psutil
from IPython.display import display
from threadpoolctl import threadpool_limits

from pdlib.classroom.exercises import EXERCISES
from pdlib.classroom.grading.answers import Notebook
from pdlib.classroom.grading.syllabus import private_exercises
from pdlib.classroom.verdicts import Verdict

# A fork spares each submission the import of scikit-learn, but only Linux does it safely.
START = "forkserver" if sys.platform == "linux" else "spawn"
PATIENCE = 5  # code that waits uses no processor time, so it gets this many limits by the clock


@dataclass(frozen=True)
class Rules:
    """What holds for every submission. The limits are for one exercise."""

    seed: int
    seconds: float
    megabytes: float
    private: Path | None


@dataclass
class Submission:
    file: str
    cells: list[str] = field(default_factory=list)
    exercises: list[str] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)

    @property
    def remaining(self) -> list[str]:
        return self.exercises[len(self.verdicts) :]


def _end_with_parent() -> None:
    parent: Any = multiprocessing.parent_process()
    parent.join()
    os._exit(1)


def _isolate(folder: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends this
    Thread(target=_end_with_parent, daemon=True).start()
    os.chdir(folder)
    nowhere = Path(os.devnull).open("r+", encoding="utf-8", errors="replace")  # noqa: SIM115
    for descriptor in range(3):
        os.dup2(nowhere.fileno(), descriptor)
    sys.stdin = sys.stdout = sys.stderr = nowhere
    matplotlib.use("agg")
    threadpool_limits(1)
    vars(builtins).update(display=display, get_ipython=Mock())


def _work(submission: Submission, rules: Rules, folder: str, pipe: Any) -> None:
    """Send None when the imports are done, and then a verdict for each remaining exercise."""
    _isolate(folder)
    exercises = EXERCISES | private_exercises(rules.private)
    pipe.send(None)
    notebook = Notebook(submission.cells)
    for name in submission.remaining:
        pipe.send(notebook.grade(exercises[name], rules.seed))
    _end_with_parent()  # while this lives, any process that the student started can be found


class Worker:
    """The process that grades what remains of one submission."""

    def __init__(self, submission: Submission, rules: Rules) -> None:
        self.submission, self.rules, self.ready = submission, rules, False
        self.folder = TemporaryDirectory(prefix="pdlib-grade-", ignore_cleanup_errors=True)
        context: Any = multiprocessing.get_context(START)
        if START == "forkserver":
            context.set_forkserver_preload([__name__])
        self.pipe, theirs = context.Pipe(duplex=False)
        arguments = submission, rules, self.folder.name, theirs
        self.process = context.Process(target=_work, args=arguments)
        self.process.start()
        theirs.close()
        self.began, self.spent = time.monotonic(), 0.0

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            process = psutil.Process(self.process.pid)
            return [process, *process.children(recursive=True)]
        return []

    def _usage(self) -> tuple[float, float]:
        seconds = megabytes = 0.0
        for process in self._family():
            with suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:2])
                megabytes += process.memory_info().rss / 1e6
        return seconds, megabytes

    def _trouble(self) -> str:
        """Collect the verdicts that have come, and say why the next one never will, if so."""
        try:
            while self.submission.remaining and self.pipe.poll():
                if (verdict := self.pipe.recv()) is not None:
                    self.submission.verdicts.append(verdict)
                self.ready, self.began, self.spent = True, time.monotonic(), self._usage()[0]
        except (EOFError, OSError):
            if not self.ready:  # no student is to blame
                raise ChildProcessError("A grading process could not start.") from None
            return "It ended or crashed Python."
        if not self.ready:
            return ""
        (seconds, megabytes), limit = self._usage(), self.rules.seconds
        if megabytes > self.rules.megabytes:
            return f"It was stopped at the limit of {self.rules.megabytes:g} MB of memory."
        if seconds - self.spent > limit or time.monotonic() - self.began > PATIENCE * limit:
            return f"It was stopped at the limit of {limit:g} seconds. Does a loop never end?"
        return ""

    def is_over(self) -> bool:
        trouble, remaining = self._trouble(), self.submission.remaining
        if trouble and remaining:
            self.submission.verdicts.append(Verdict(remaining[0], "error", trouble))
        return bool(trouble) or not remaining

    def close(self) -> None:
        for process in self._family():
            with suppress(psutil.Error):
                process.kill()
        self.process.join()
        self.pipe.close()
        self.folder.cleanup()


def run(
    submissions: list[Submission], rules: Rules, jobs: int
) -> Generator[Submission, None, None]:
    """Fill in the verdicts of `submissions`, and yield each when it is complete."""
    waiting, workers = submissions[::-1], list[Worker]()
    try:
        while waiting or workers:
            while waiting and len(workers) < jobs:
                if (submission := waiting.pop()).remaining:
                    workers.append(Worker(submission, rules))
                else:
                    yield submission
            if workers:
                wait([worker.pipe for worker in workers], timeout=0.1)
            for worker in [worker for worker in workers if worker.is_over()]:
                worker.close()
                workers.remove(worker)
                waiting.append(worker.submission)
    finally:
        for worker in workers:
            worker.close()
