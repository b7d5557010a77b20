"""What can be told from the code of a student's function, to explain why it failed."""

import dis
import inspect
import sys
import traceback
from collections.abc import Callable, Iterator
from itertools import pairwise
from types import CodeType
from typing import Any

import numpy as np

Answer = Callable[..., Any]


def notebook_of(function: Any) -> dict[str, Any]:
    """Return the variables of the notebook in which `function` was written."""
    return getattr(inspect.unwrap(function), "__globals__", vars(sys.modules["__main__"]))


def _code(function: Answer) -> CodeType | None:
    return getattr(inspect.unwrap(function), "__code__", None)


def _steps(code: CodeType | None) -> Iterator[dis.Instruction]:
    """Yield the instructions of `code`, and of the functions and comprehensions inside it."""
    if code:
        yield from dis.get_instructions(code)
        for inner in filter(inspect.iscode, code.co_consts):
            yield from _steps(inner)


def is_stub(function: Answer) -> bool:
    """Return whether the body holds only comments and `...`, alone, assigned or returned."""
    idle = "RESUME", "NOP", "LOAD_CONST", "RETURN_", "STORE_FAST", "LOAD_FAST"
    steps = list(_steps(_code(function)))
    constants = [step.argval for step in steps if step.opname.endswith("_CONST")]
    blank = all(each is None or each is ... for each in constants)
    return bool(constants) and blank and all(step.opname.startswith(idle) for step in steps)


def first_blank(function: Answer) -> int | None:
    """Return the line of the first `...` that stands for a value. In x[..., 0] it does not."""
    steps = list(_steps(_code(function)))
    indexing = [s.positions for s in steps if "SUBSCR" in s.opname or s.argrepr == "[]"]
    for step in steps:
        values = step.argval if isinstance(step.argval, tuple) else [step.argval]
        if (at := step.positions) and ... in values:
            around = (span for span in indexing if span and span.lineno == at.lineno)
            if not any(span[2:] < at[2:] and span[3:] > at[3:] for span in around):
                return at.lineno
    return None


def has_return(function: Answer) -> bool:
    """Return whether any line of the function returns something other than None."""
    code = _code(function)
    return not code or any(
        (step.opname == "RETURN_CONST" and step.argval is not None)
        or (step.opname == "RETURN_VALUE" and (step.is_jump_target or before.argrepr != "None"))
        for before, step in pairwise(dis.get_instructions(code))
    )


def failure(function: Answer, error: BaseException) -> str | None:
    """Describe an exception by the student's own last line, if it passed through one."""
    notebook = notebook_of(function)
    frames = zip(
        traceback.walk_tb(error.__traceback__),
        traceback.extract_tb(error.__traceback__),
        strict=True,
    )
    own = [place for (frame, _), place in frames if frame.f_globals is notebook]
    if not own:
        return None
    inside = own[-1].name not in (getattr(function, "__name__", ""), "<lambda>")
    helper = f" of `{own[-1].name}`" if inside and own[-1].name.isidentifier() else ""
    return f"Your code failed at line {own[-1].lineno}{helper}:\n    {own[-1].line}"


def _is_data(value: Any) -> bool:
    tool = inspect.ismodule(value) or inspect.isroutine(value) or isinstance(value, type | np.ufunc)
    return inspect.ismethod(value) or not tool


def borrowed(function: Answer) -> list[str]:
    """Name the notebook's data that `function` reads, itself or through other functions."""
    notebook, found = notebook_of(function), {}
    queue, seen = [(function, "")], set[str]()
    for reader, route in queue:
        names = {step.argval for step in _steps(_code(reader)) if step.opname == "LOAD_GLOBAL"}
        for name in sorted((names & notebook.keys()) - seen):
            value = notebook[name]
            seen.add(name)
            if inspect.isfunction(value) and value.__globals__ is notebook:
                queue.append((value, route or f", through `{name}`"))
            elif _is_data(value):
                found[name] = route
    return [
        f"It uses the notebook's `{name}`{route}, which is not one of its arguments."
        for name, route in found.items()
    ]
