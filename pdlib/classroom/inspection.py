"""What the source of a student's function shows: whether it is a stub, and the line that failed."""

import ast
import inspect
import sys
import traceback
from collections.abc import Callable
from typing import Any

Answer = Callable[..., Any]


def notebook_of(function: Any) -> dict[str, Any]:
    """Return the variables of the notebook in which `function` was written."""
    return getattr(inspect.unwrap(function), "__globals__", vars(sys.modules["__main__"]))


def _body(function: Answer) -> list[ast.stmt]:
    """Return the statements of `function`, or none if it is no `def` or has no source."""
    try:
        lines, start = inspect.getsourcelines(inspect.unwrap(function).__code__)
        code = "if True:\n" * lines[0][0].isspace() + "".join(lines)  # it may be indented
        tree = ast.increment_lineno(ast.parse(code), start - 1 - lines[0][0].isspace())
    except (AttributeError, OSError, SyntaxError):
        return []
    return next((it.body for it in ast.walk(tree) if isinstance(it, ast.FunctionDef)), [])


def _is_idle(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None | ast.Constant(None)):
            return True
        case ast.Assign(value=value) | ast.Return(value):
            return isinstance(value, ast.Constant) and value.value is ...
    return False


def is_stub(function: Answer) -> bool:
    """Return whether the body holds only comments and `...`, alone, assigned or returned."""
    match body := _body(function):
        case [*blanks, ast.Return(ast.Name())] if any(type(it) is ast.Assign for it in blanks):
            body = blanks  # as in: result = ...; return result
    return bool(body) and all(map(_is_idle, body))


def failure(function: Answer, error: BaseException) -> str | None:
    """Describe an exception by the student's own last line, if it passed through one."""
    notebook, frames = notebook_of(function), traceback.walk_tb(error.__traceback__)
    own = traceback.StackSummary.extract(it for it in frames if it[0].f_globals is notebook)
    if not own:
        return None
    inside = own[-1].name not in (getattr(function, "__name__", ""), "<lambda>")
    helper = f" of `{own[-1].name}`" if inside and own[-1].name.isidentifier() else ""
    line = f":\n    {own[-1].line}" if own[-1].line else "."
    return f"Your code failed at line {own[-1].lineno}{helper}{line}"
