"""Which of a notebook's names a piece of code reads and sets, found without running it."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress

FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda
SCOPES = *FUNCTIONS, ast.ClassDef, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp
CHANGING_METHODS = {
    *("fit", "fit_transform", "set_params"),
    *("append", "extend", "insert", "pop", "remove", "clear", "sort", "reverse", "update", "fill"),
    *("random", "normal", "standard_normal", "uniform", "integers", "choice", "permutation"),
}
TIMED = r"(?m)^( *)(%time(?:it)?(?: +-[a-z] ?\d*)* +)"


def statements(source: str) -> list[ast.stmt]:
    """Parse a cell, line for line, passing over IPython's magics. Broken code does nothing."""
    plain = re.sub(TIMED, r"\1", source)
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
            case ast.Call(func=ast.Attribute(attr="shuffle" | "fill_diagonal"), args=[owner, *_]):
                pass
            case ast.AugAssign(target=owner):
                pass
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


def holds(value: ast.AST) -> set[str]:
    """Return the names whose objects are part of `value`. Calls and sums make new objects."""
    if isinstance(value, ast.Call | ast.BinOp):
        return set()
    if isinstance(value, ast.Name):
        return {value.id}
    parts = [value.value] if isinstance(value, ast.Subscript) else ast.iter_child_nodes(value)
    return {name for part in parts for name in holds(part)}


def alters(code: list[ast.stmt]) -> set[str]:
    """Return what `code` changes in place, also through a second name, as by `b = a; b.sort()`."""
    found = {name for statement in code for name in changes(statement)}
    for node in reversed([node for statement in code for node in _in_scope(statement)]):
        if isinstance(node, ast.For) and sets(node.target) & found:
            found |= reads(node.iter)
        elif isinstance(node, ast.Assign) and sets(node) & found:
            found |= holds(node.value)
        elif isinstance(node, ast.FunctionDef):
            found |= (alters(node.body) & reads(node)) | declared(node)
    return found


def declared(*code: ast.AST) -> set[str]:
    """Return the names that functions declare `global`."""
    nodes = (node for part in code for node in ast.walk(part))
    return {name for node in nodes if isinstance(node, ast.Global) for name in node.names}


def _parts(node: ast.AST) -> Iterator[tuple[ast.AST, set[str]]]:
    """Yield each child with the local names that hide outer ones there."""
    children, hidden = list(ast.iter_child_nodes(node)), set()
    if isinstance(node, SCOPES):
        hidden = sets(*children) - declared(node)
    if isinstance(node, FUNCTIONS):
        hidden |= {arg.arg for arg in ast.iter_child_nodes(node.args) if isinstance(arg, ast.arg)}
    first = next((child for child in children if isinstance(child, ast.comprehension)), None)
    for child in children:
        if first and child is first:
            yield first.iter, set()
            yield from ((test, hidden) for test in first.ifs)
        else:
            yield child, set() if isinstance(child, ast.arguments) else hidden


def reads(*code: ast.AST) -> set[str]:
    """Return the outer names that are used, inside functions too."""
    found = set()
    for node in code:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store):
            found.add(node.id)
        elif isinstance(node, ast.AugAssign):
            found |= sets(node.target)
        for child, hidden in _parts(node):
            found |= reads(child) - hidden
    return found


def needs(code: list[ast.stmt]) -> set[str]:
    """Return the names that `code` uses, or may leave as they are, before it sets them."""
    found: set[str] = set()
    for statement in reversed(code):
        match statement:
            case ast.For(target=target, iter=values, body=body, orelse=rest):
                used = reads(values) | (needs(body + rest) - sets(target))
            case ast.With(items=items, body=body):
                used = reads(*items) | (needs(body) - sets(*items))
            case ast.If() | ast.While() | ast.Try():
                used = reads(statement) | sets(statement)
            case _:
                used = reads(statement)
        found = (found - sets(statement)) | used
    return found


def _mentions(node: ast.AST, outer: set[str]) -> Iterator[tuple[int, int, str, bool]]:
    """Yield the line, column and name of each mention, and whether it is an import without `as`."""
    match node:
        case ast.alias(name=name, asname=None) if name in outer:
            yield node.lineno, node.col_offset, name, True
        case ast.Global(names=several):
            yield from ((node.lineno, node.col_offset, name, False) for name in outer & {*several})
        case (
            ast.Name(id=name)
            | ast.FunctionDef(name=name)
            | ast.ClassDef(name=name)
            | ast.alias(asname=str(name))
        ) if name in outer:
            yield node.lineno, node.col_offset, name, False
    for child, hidden in _parts(node):
        yield from _mentions(child, outer - hidden)


def rename(source: str, fresh: dict[str, str]) -> str:
    """Rename a cell's outer names, and keep its layout, comments, strings and local names."""
    lines = source.split("\n")
    mentions = {found for node in statements(source) for found in _mentions(node, set(fresh))}
    for number, column, name, imported in sorted(mentions, reverse=True):
        line = lines[number - 1]
        column += len(timed[2]) if (timed := re.match(TIMED, line)) else 0
        start = len(line.encode()[:column].decode(errors="ignore"))  # ast counts bytes
        word = f"{name} as {fresh[name]}" if imported else fresh[name]
        lines[number - 1] = line[:start] + re.sub(rf"\b{name}\b", word, line[start:], count=1)
    return "\n".join(lines)
