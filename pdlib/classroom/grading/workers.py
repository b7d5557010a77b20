"""Grade each submission in a process and a folder of its own, within limits on time and memory.

A process that reaches a limit is ended. Another runs the notebook anew, without the step at fault.
"""

import multiprocessing
import os
import signal
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import RLock, Thread
from typing import Any

import psutil
from joblib import cpu_count, parallel_config
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from pdlib.classroom.exercises import EXERCISES
from pdlib.classroom.grading.answers import Run
from pdlib.classroom.grading.submissions import Step, Submission
from pdlib.classroom.grading.syllabus import private_exercises
from pdlib.classroom.verdicts import Verdict

# A fork spares each submission the import of scikit-learn, but only Linux does it safely.
START = "forkserver" if sys.platform == "linux" else "spawn"
PATIENCE = 5  # code that waits uses no processor time, so it gets this many limits by the clock


@dataclass(frozen=True)
class Rules:
    """What holds for every submission. The limits are for one cell."""

    seed: int
    seconds: float
    megabytes: float
    private: Path | None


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
    threadpool_limits(1)
    parallel_config(backend="sequential")  # `n_jobs` would load the libraries once for each job
    multiprocessing.set_start_method(None, force=True)  # the platform's own, as in a notebook
    tqdm.set_lock(RLock())  # its usual lock is reported as a leak when the process is ended


def _work(submission: Submission, rules: Rules, folder: str, pipe: Any) -> None:
    """Send steps and verdicts, and at last None."""
    _isolate(folder)
    itself = psutil.Process()

    def send(message: Step | Verdict) -> None:
        while itself.memory_info().rss / 1e6 > rules.megabytes:
            time.sleep(0.1)  # to be stopped in the step that took the memory, and not the next
        pipe.send(message)

    Run(submission, EXERCISES | private_exercises(rules.private), rules.seed, send).grade()
    pipe.send(None)
    _end_with_parent()  # while this lives, any process that the student started can be found


class Worker:
    """The process that runs one submission."""

    def __init__(self, submission: Submission, rules: Rules) -> None:
        self.submission, self.rules = submission, rules
        self.step: Step | None = None
        self.folder = TemporaryDirectory(prefix="pdlib-grade-", ignore_cleanup_errors=True)
        context: Any = multiprocessing.get_context(START)
        if START == "forkserver":
            context.set_forkserver_preload([__name__, "IPython.core.completerlib"])
        self.pipe, theirs = context.Pipe(duplex=False)
        arguments = submission, rules, self.folder.name, theirs
        self.process = context.Process(target=_work, args=arguments)
        self.process.start()
        theirs.close()
        self.began, self.spent = time.monotonic(), 0.0
        self.family, self.listed = self._family(), self.began

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            process = psutil.Process(self.process.pid)
            return [process, *process.children(recursive=True)]
        return []

    def _usage(self) -> tuple[float, float]:
        seconds = megabytes = 0.0
        if time.monotonic() - self.listed > 1:  # it takes a look at every process on the machine
            self.family, self.listed = self._family(), time.monotonic()
        for process in self.family:
            with suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:2])
                megabytes = max(megabytes, process.memory_info().rss / 1e6)
        return seconds, megabytes

    def _trouble(self) -> str:
        """Take in what the process has sent, and say why it cannot go on, if so."""
        (seconds, megabytes), limit = self._usage(), self.rules.seconds
        try:
            while self.pipe.poll():
                if (message := self.pipe.recv()) is None:
                    self.submission.cells = []
                elif isinstance(message, Verdict):
                    self.submission.verdicts[message.exercise] = message
                else:
                    if self.step is None or message[0] != self.step[0]:
                        self.began, self.spent = time.monotonic(), seconds
                    self.step = message
        except (EOFError, OSError):
            return "It ended or crashed Python."
        if megabytes > self.rules.megabytes:
            return f"It was stopped at the limit of {self.rules.megabytes:g} MB of memory."
        late = seconds - self.spent > limit or time.monotonic() - self.began > PATIENCE * limit
        if late and self.step:
            return f"It was stopped at the limit of {limit:g} seconds. Does a loop never end?"
        return ""

    def is_over(self) -> bool:
        if trouble := self._trouble():
            if self.step is None:  # no student is to blame
                raise ChildProcessError(f"A grading process could not start. {trouble}")
            if self.step in self.submission.stopped:  # leaving it out did not help
                self.submission.cells = []
            self.submission.stopped[self.step] = trouble
        return bool(trouble) or not self.submission.cells

    def close(self) -> None:
        for process in self._family():
            with suppress(psutil.Error):
                process.kill()
        self.process.join()
        self.pipe.close()
        self.folder.cleanup()


def run(submissions: list[Submission], rules: Rules) -> None:
    """Fill in the verdicts of `submissions`: one on each core, if there is memory for that."""
    room = int(psutil.virtual_memory().available / 1e6 / rules.megabytes)
    jobs = max(1, min(cpu_count(), room))
    waiting, workers = submissions[::-1], list[Worker]()
    progress = tqdm(total=len(submissions), unit="notebook")
    try:
        while waiting or workers:
            while waiting and len(workers) < jobs:
                if (submission := waiting.pop()).cells:
                    workers.append(Worker(submission, rules))
                else:
                    progress.update()
            time.sleep(0.1)
            for worker in [worker for worker in workers if worker.is_over()]:
                worker.close()
                workers.remove(worker)
                waiting.append(worker.submission)
    finally:
        progress.close()
        for worker in workers:
            worker.close()
