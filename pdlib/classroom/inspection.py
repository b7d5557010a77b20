"""What the source of a student's function shows: its blanks, and the line that failed."""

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


def file_of(function: Answer) -> ast.Module:
    """Parse the file or the cell in which `function` was written."""
    return ast.parse("".join(inspect.findsource(inspect.unwrap(function))[0]))


def _body(function: Answer) -> list[ast.stmt]:
    """Return the statements of `function`, or none if it is no `def` or has no source."""
    try:
        start, nodes = inspect.unwrap(function).__code__.co_firstlineno, ast.walk(file_of(function))
    except (AttributeError, OSError, SyntaxError):
        return []
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            first = node.decorator_list[0] if node.decorator_list else node
            if first.lineno == start:
                return node.body
    return []


def _is_blank(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is ...


def _is_idle(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None | ast.Constant(None)):
            return True
        case ast.Assign(value=value) | ast.Return(value):
            return _is_blank(value)
    return False


def is_stub(function: Answer) -> bool:
    """Return whether the body holds only comments and `...`, alone, assigned or returned."""
    match body := _body(function):
        case [*blanks, ast.Return(ast.Name())] if any(type(it) is ast.Assign for it in blanks):
            body = blanks  # as in: result = ...; return result
    return bool(body) and all(map(_is_idle, body))


def first_blank(function: Answer) -> int | None:
    """Return the line of the first `...` that stands for a value. In x[..., 0] it does not."""
    nodes = [node for statement in _body(function) for node in ast.walk(statement)]
    alone = {node.value for node in nodes if isinstance(node, ast.Expr)}
    indexing = {
        it for node in nodes if isinstance(node, ast.Subscript) for it in ast.walk(node.slice)
    }
    blanks: Any = set(filter(_is_blank, nodes)) - alone - indexing
    return min((blank.lineno for blank in blanks), default=None)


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
    line = f":\n    {own[-1].line}" if own[-1].line else "."
    return f"Your code failed at line {own[-1].lineno}{helper}{line}"
