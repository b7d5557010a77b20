"""Which of a notebook's names a piece of code reads and sets, found without running it."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress

FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda
SCOPES = *FUNCTIONS, ast.ClassDef, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp
CHANGING_METHODS = {"fit", "set_params", "append", "extend", "insert", "pop", "sort", "update"}


def statements(source: str) -> list[ast.stmt]:
    """Parse a cell, line for line, passing over IPython's magics. Broken code does nothing."""
    plain = re.sub(r"(?m)^( *)%time +", r"\1", source)
    plain = re.sub(r"(?m)^( *)([%!].*|[\w.]+\?\??)$", r"\1pass", plain)
    for text in source, plain:
        with suppress(SyntaxError, ValueError):
            return ast.parse(text).body
    return []


def _in_scope(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, SCOPES):
        for child in ast.iter_child_nodes(node):
            yield from _in_scope(child)


def imports(*code: ast.AST) -> dict[str, str]:
    """Map each imported name to a line that imports it alone."""
    lines = {}
    for node in (node for part in code for node in _in_scope(part)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = f"from {node.module} " if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                name = alias.asname or alias.name.partition(".")[0]
                lines[name] = f"{start}import {ast.unparse(alias)}"
    return lines


def sets(*code: ast.AST) -> set[str]:
    """Return the names that are assigned, defined, imported or deleted."""
    found = set(imports(*code))
    for node in (node for part in code for node in _in_scope(part)):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            found.add(node.id)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            found.add(node.name)
    return found


def changes(statement: ast.stmt) -> set[str]:
    """Return the names whose objects are changed in place, as by `X["a"] = 1` or `model.fit`."""
    found = set()
    for node in _in_scope(statement):
        match node:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                owner = node.value
            case ast.Call(func=ast.Attribute(value=owner, attr=method), keywords=keywords):
                if method not in CHANGING_METHODS and all(k.arg != "inplace" for k in keywords):
                    continue
            case _:
                continue
        while isinstance(owner, ast.Subscript | ast.Attribute):
            owner = owner.value
        if isinstance(owner, ast.Name):
            found.add(owner.id)
    return found


def reads(*code: ast.AST) -> set[str]:
    """Return the outer names that are used, inside functions too."""
    found = set()
    for node in code:
        children = list(ast.iter_child_nodes(node))
        inner = reads(*children)
        if isinstance(node, SCOPES):
            inner -= sets(*children) | {a.arg for a in ast.walk(node) if isinstance(a, ast.arg)}
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            inner.add(node.id)
        elif isinstance(node, ast.AugAssign):
            inner |= sets(node.target)
        found |= inner
    return found


def needs(code: list[ast.stmt]) -> set[str]:
    """Return the names that `code` uses before it sets them."""
    found: set[str] = set()
    for statement in reversed(code):
        own = sets(statement)
        looped = own if isinstance(statement, ast.For | ast.With) else set()
        found = (found - own) | (reads(statement) - looped)
    return found
