"""An IPython extension that runs each carried answer apart from the lesson around it.

An answer gets the definitions of the copy in which it was written, and the lesson gets only the
answer's function, so neither can change the other. Students' notebooks name this module and its
two magics.
"""

import ast
import re
from contextlib import suppress
from typing import Any

from IPython.core.error import UsageError
from IPython.core.inputtransformer2 import TransformerManager

LOAD = f"%load_ext {__name__}"
NAMES, ABOUT_NAMES = "%%earlier_names", "  # What your earlier copy defined, for your answers."
ANSWER = "%%earlier_answer {}  # To use the new lesson's names, delete this line.\n"
MARK = "# The answer to {} stood here."


def answer_in(source: str) -> str | None:
    """Name the exercise, if this is an answer that an update has carried."""
    found = re.match(r"\s*%%earlier_answer +(\w+)", source)
    return found[1] if found else None


def _parse(source: str) -> list[ast.stmt]:
    """Parse a cell. These magics run their body as Python, and the others hold any text."""
    body = re.sub(r"\A(\s*%%(earlier_\w+|time|capture)\b.*)+", "", source)
    with suppress(SyntaxError, ValueError):
        return ast.parse(TransformerManager().transform_cell(body)).body
    return []


def definitions(source: str, own: bool, values: set[str]) -> list[str]:
    """Return a cell's imports, functions and classes, and the values of a setup or `own` cell.

    Outside the setup cell, a value that takes a call is left out. It may write a file, take
    minutes, or need the old lesson's results. `values` names those kept so far: one that a line
    left out would replace is deleted, since an error is better than a stale value.
    """
    kept = []
    for statement in _parse(source):
        if isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef):
            kept.append(ast.unparse(statement))
            continue
        nodes = list(ast.walk(statement))
        stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        value = statement.value if isinstance(statement, ast.Assign) and stored else None
        plain = isinstance(value, ast.Lambda) or not any(isinstance(n, ast.Call) for n in nodes)
        if value and ("setup_notebook()" in source or (own and plain)):
            kept.append(ast.unparse(statement))
            values |= stored
        else:
            kept += [f"del {name}" for name in sorted(stored & values)]
            values -= stored
    return kept


def load_ipython_extension(shell: Any) -> None:
    defined = ""

    def steps(source: str) -> list[Any]:
        """Compile each statement alone. As in any cell, a last expression shows its value."""
        code = "\n" + shell.transform_cell(source)  # the magic's own line is line 1
        file = shell.compile.cache(code)
        body = ast.parse(code, file).body
        return [
            compile(ast.Interactive([each]), file, "single")
            if each is body[-1] and isinstance(each, ast.Expr)
            else compile(ast.Module([each], []), file, "exec")
            for each in body
        ]

    def earlier_names(line: str, cell: str) -> None:
        """Take note of what an earlier copy defined."""
        nonlocal defined
        defined = cell

    def earlier_answer(line: str, cell: str) -> None:
        """Run an answer with the names that it had, going on past errors to reach its check."""
        if not defined:
            raise UsageError("Run the folded cell that starts with %%earlier_names, near the top.")
        name, names = line.split()[0], dict[str, Any](__name__="__main__")
        above = defined.rpartition(MARK.format(name))[0]
        for step in steps(defined) + steps(above):  # so what stood above it wins
            with suppress(Exception):  # if the answer needs this name, it will say so
                exec(step, names)
        # The student may since have mended the answers that this one calls.
        names |= {key: value for key, value in shell.user_ns.items() if MARK.format(key) in above}
        names.pop(name, None)
        for step in steps(cell):
            try:
                exec(step, names)
            except Exception:
                shell.showtraceback(tb_offset=1)
        if name in names:
            shell.user_ns[name] = names[name]

    for magic in earlier_names, earlier_answer:
        shell.register_magic_function(magic, "cell")
