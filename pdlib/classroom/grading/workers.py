"""Grade each submission in a process and a folder of its own, within limits on time and memory.

A process that reaches a limit is ended. Another runs the notebook anew, without the step at fault.
"""

import multiprocessing
import os
import signal
import sys
import time
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, RLock, Thread
from typing import Any

import psutil
from joblib import cpu_count, parallel_config
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from pdlib.classroom.exercises import EXERCISES
from pdlib.classroom.grading.answers import Run
from pdlib.classroom.grading.submissions import Step, Submission
from pdlib.classroom.grading.syllabus import private_exercises
from pdlib.classroom.verdicts import Verdict

# A fork spares each submission the import of scikit-learn, but only Linux does it safely.
START = "forkserver" if sys.platform == "linux" else "spawn"
PATIENCE = 5  # code that waits uses no processor time, so it gets this many limits by the clock
LIBRARIES = ThreadpoolController()  # finding them is slow, so the forks share the search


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
    LIBRARIES.limit(limits=1)
    parallel_config(backend="sequential")  # `n_jobs` would load the libraries once for each job
    multiprocessing.set_start_method(None, force=True)  # the platform's own, as in a notebook
    tqdm.set_lock(RLock())  # its usual lock is reported as a leak when the process is ended


def _work(submission: Submission, rules: Namespace, folder: str, pipe: Any) -> None:
    """Send steps and verdicts, and at last None."""
    _isolate(folder)
    itself = psutil.Process()

    def send(message: Step | Verdict) -> None:
        while itself.memory_info().rss / 1e6 > rules.megabytes:
            time.sleep(0.1)  # to be stopped in the step that took the memory, and not the next
        pipe.send(message)

    Run(submission, EXERCISES | private_exercises(rules.exercises), rules.seed, send).grade()
    pipe.send(None)
    _end_with_parent()  # while this lives, any process that the student started can be found


def _watch(pid: int, pipe: Any, submission: Submission, rules: Namespace, stop: Event) -> bool:
    """Take in what a process sends until it ends or fails. Return whether to run it anew."""
    step: Step | None = None
    began = spent = seconds = megabytes = 0.0
    trouble = ""
    while not trouble:
        if stop.wait(0.02):
            return False
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            seconds, megabytes = sum(process.cpu_times()[:2]), process.memory_info().rss / 1e6
        try:
            while pipe.poll():
                if (message := pipe.recv()) is None:
                    return False
                if isinstance(message, Verdict):
                    submission.verdicts[message.exercise] = message
                    continue
                if step is None or message[0] != step[0]:
                    began, spent = time.monotonic(), seconds
                step = message
        except (EOFError, OSError):
            trouble = "It ended or crashed Python."
        if megabytes > rules.megabytes:
            trouble = f"It was stopped at the limit of {rules.megabytes:g} MB of memory."
        elif step and max(seconds - spent, (time.monotonic() - began) / PATIENCE) > rules.seconds:
            trouble = (
                f"It was stopped at the limit of {rules.seconds:g} seconds. Does a loop never end?"
            )
    if step is None:  # no student is to blame
        raise ChildProcessError(f"A grading process could not start. {trouble}")
    is_new = step not in submission.stopped  # or leaving it out did not help
    submission.stopped[step] = trouble
    return is_new


def _grade(submission: Submission, context: Any, rules: Namespace, stop: Event) -> None:
    again = bool(submission.cells)
    while again and not stop.is_set():
        pipe, theirs = context.Pipe(duplex=False)
        with pipe, TemporaryDirectory(prefix="pdlib-grade-", ignore_cleanup_errors=True) as folder:
            process = context.Process(target=_work, args=(submission, rules, folder, theirs))
            with theirs:
                process.start()
            try:
                again = _watch(process.pid, pipe, submission, rules, stop)
            finally:
                with suppress(psutil.Error):
                    for child in psutil.Process(process.pid).children(recursive=True):
                        child.kill()
                process.kill()
                process.join()


def run(submissions: list[Submission], rules: Namespace) -> None:
    """Fill in the verdicts of `submissions`: one on each core, if there is memory for that."""
    room, stop = int(psutil.virtual_memory().available / 1e6 / rules.megabytes), Event()
    context: Any = multiprocessing.get_context(START)
    if START == "forkserver":
        context.set_forkserver_preload([__name__, "IPython.core.completerlib"])
    with ThreadPoolExecutor(max(1, min(cpu_count(), room))) as pool:
        try:
            done = pool.map(lambda each: _grade(each, context, rules, stop), submissions)
            list(tqdm(done, total=len(submissions), unit="notebook"))
        finally:
            stop.set()
