"""Run a submission's cells in order, and keep the best verdict that each exercise earns."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from nbformat import NotebookNode

from pdlib.classroom import checking
from pdlib.classroom.exercise import Exercise
from pdlib.classroom.grading.shell import Shell
from pdlib.classroom.grading.submissions import Step, Submission
from pdlib.classroom.grading.syllabus import named_in
from pdlib.classroom.inspection import Answer
from pdlib.classroom.verdicts import Verdict, assess

WORST_FIRST = ["not attempted", "error", "wrong", "correct"]


def _is_imported(function: Answer, name: str) -> bool:
    home = inspect.getmodule(function)
    return getattr(home, name, None) is function and getattr(home, "__name__", "") != "__main__"


class Run:
    """One run of a notebook. It sends each step before taking it, and each verdict that counts."""

    def __init__(
        self, work: Submission, exercises: dict[str, Exercise], seed: int, send: Callable[..., None]
    ) -> None:
        self.work, self.exercises, self.seed, self.send = work, exercises, seed, send
        self.step: Step = ("", 0)
        self.tried: list[tuple[str, Answer]] = []
        self.failures: dict[int, str] = {}
        self.again = False
        self.shell = Shell.instance(before=self._next_statement)
        vars(checking)["assess"] = self._try  # every real `check` comes here, under any name

    def _next_statement(self) -> None:
        self.step = self.step[0], int(self.step[1]) + 1
        if reason := self.work.stopped.get(self.step):
            raise RuntimeError(reason)
        self.send(self.step)

    def _record(self, verdict: Verdict) -> None:
        if (best := self.work.verdicts.get(verdict.exercise)) is None:
            return
        if "NameError" in verdict.feedback:
            causes = [each for each in self.failures.values() if each != verdict.feedback]
            verdict = replace(verdict, feedback="\n".join([verdict.feedback, *causes]))
        gain = WORST_FIRST.index(verdict.status) - WORST_FIRST.index(best.status)
        if gain > 0 or (gain == 0 and not self.again and verdict != best):
            self.work.verdicts[verdict.exercise] = verdict
            self.send(verdict)

    def _try(self, exercise: Exercise, function: Answer) -> Verdict:
        """Assess `function` as it works now, on our own exercise of that name and fresh inputs."""
        name = exercise.name
        if self.work.verdicts.get(name) and (name, function) in self.tried:
            return self.work.verdicts[name]  # it is correct already
        self.tried.append((name, function))
        if reason := self.work.stopped.get((self.step[0], name)):
            verdict = Verdict(name, "error", reason)
        else:
            self.send((self.step[0], name))
            verdict = assess(self.exercises.get(name, exercise), function, self.seed)
            self.send(self.step)
        if not (self.again and _is_imported(function, name)):
            self._record(verdict)
        return verdict

    def _unsolved(self) -> list[str]:
        return [name for name, verdict in self.work.verdicts.items() if not verdict]

    def _run(self, number: int, cell: NotebookNode) -> None:
        """Run a cell, and then try each answer that it wrote and did not check."""
        self.step, start = (f"cell {number}", 0), len(self.tried)
        if reason := self.work.stopped.get(self.step):
            error: Any = RuntimeError(reason)
        else:
            self.send(self.step)
            result = self.shell.run_cell(cell.source)
            error = result.error_before_exec or result.error_in_exec
        if error:
            self.failures[number] = f"Code cell {number} failed. {type(error).__name__}: {error}"
        for name in self._unsolved():
            found = self.shell.user_ns.get(name)
            if (
                callable(found)
                and (name, found) not in self.tried
                and not _is_imported(found, name)
            ):
                self._try(self.exercises[name], found)
            is_blank = self.work.verdicts[name].status == "not attempted"
            if error and is_blank and name in set(named_in(cell)) - dict(self.tried[start:]).keys():
                self._record(Verdict(name, "error", self.failures[number]))

    def grade(self) -> None:
        cells = dict(enumerate(self.work.cells, 1))
        for number, cell in cells.items():
            if self._unsolved():
                self._run(number, cell)
        # The student may have run the cells in another order, or had a package that is not here.
        self.again, self.shell.stop_at_errors = True, False
        for number in list(self.failures):
            if self._unsolved():
                self._run(number, cells[number])
        for name, function in dict(self.tried).items():
            if name in self._unsolved():
                self.step = f"the end, for {name}", 0
                self._try(self.exercises[name], function)
