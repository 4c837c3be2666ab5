"""Reads a notebook's script, and puts back what only Jupyter can run as calls of the shell.

magics.rs wrote each such line as a comment that starts with `# jupyter:`.
"""

from __future__ import annotations

import ast
from types import CodeType

HEADING = "# ---- cell "
MARK = "# jupyter: "
BODY_MARK = "# | "
# The builtin by which a notebook's code reaches the shell.
SHELL_NAME = "__jupyter__"
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
CO_COROUTINE = 0x80  # `inspect` has this too, and takes long to import.


class Cell:
    def __init__(self, line: int, statements: list[ast.stmt]) -> None:
        self.line, self.statements = line, statements


class Script:
    def __init__(self, path: str) -> None:
        self.path = path
        self.futures: list[ast.stmt] = []
        self.cells: list[Cell] = []
        with open(path, encoding="utf-8") as file:
            lines = file.read().split("\n")
        starts = [index for index, line in enumerate(lines) if line.startswith(HEADING)]
        self.is_async = False
        for start, end in zip(starts, [*starts[1:], len(lines)]):
            self.add_cell(start + 1, with_magics(lines[start:end]))

    def add_cell(self, line: int, text: str) -> None:
        tree = ast.increment_lineno(ast.parse(text, self.path), line - 1)
        if "IPython" in text:
            tree = ast.fix_missing_locations(WithoutIPython().visit(tree))
        self.futures += filter(is_future, tree.body)
        body = [statement for statement in tree.body if not is_future(statement)]
        if body and not has_semicolon(body[-1], text.split("\n"), line):
            keep_result(body[-1])
        if f"{SHELL_NAME}.magic('%%capture" in text:
            # Calls pass over a bare `print`, but here what it prints is a variable's value.
            for bare in (statement for statement in body if isinstance(statement, ast.Expr)):
                bare.value = ast.copy_location(ast.Tuple([bare.value], ast.Load()), bare.value)
        if "await" in text or "async" in text:
            self.is_async |= bool(self.compile(body).co_flags & CO_COROUTINE)
        self.cells.append(Cell(line, body))

    def compile(self, statements: list[ast.stmt]) -> CodeType:
        module = ast.Module([*self.futures, *statements], [])
        code: CodeType = compile(module, self.path, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, True)
        return code


def is_future(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == "__future__"


def has_semicolon(statement: ast.stmt, lines: list[str], first_line: int) -> bool:
    last = lines[(statement.end_lineno or statement.lineno) - first_line]
    return last.encode()[statement.end_col_offset :].lstrip().startswith(b";")


def with_magics(lines: list[str]) -> str:
    restored = []
    for index, line in enumerate(lines):
        before, _, magic = line.partition(MARK)
        is_in_place = not before or before.endswith(("pass  ", "= None  "))
        if is_in_place and magic.startswith(("%", "!")):
            later = lines[index + 1 :] if magic.startswith("%%") else []
            body = "".join(f"{x[len(BODY_MARK) :]}\n" for x in later if x.startswith(BODY_MARK))
            line = f"{before[: -len('pass  ')]}{SHELL_NAME}.magic({magic!r}, {body!r})"
        restored.append(line)
    return "\n".join(restored)


def call(method: str, line: int, *arguments: object) -> ast.Expr:
    """A statement on that line which calls one of the shell's methods."""
    text = f"{SHELL_NAME}.{method}({', '.join(map(repr, arguments))})"
    return ast.copy_location(ast.Expr(expression(text, line)), expression("0", line))


def expression(text: str, line: int) -> ast.expr:
    return ast.increment_lineno(ast.parse(text, mode="eval").body, line - 1)


def keep_result(last: ast.stmt) -> None:
    """Hands a cell's last expression to the shell. A `print` stays, for calls to pass over."""
    if not isinstance(last, ast.Expr):
        return
    if not (isinstance(last.value, ast.Call) and getattr(last.value.func, "id", "") == "print"):
        keep = expression(f"{SHELL_NAME}.keep_result", last.lineno)
        last.value = ast.copy_location(ast.Call(keep, [last.value], []), last.value)


class WithoutIPython(ast.NodeTransformer):
    """Gives the notebook's own imports of IPython a stand-in. Libraries still get the real one."""

    def visit_Import(self, node: ast.Import) -> list[ast.stmt]:
        def one(alias: ast.alias) -> ast.stmt:
            if alias.name.partition(".")[0] != "IPython":
                return ast.copy_location(ast.Import([alias]), node)
            return stand_in(alias.asname or "IPython", "IPython", node)

        return [one(alias) for alias in node.names]

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        if node.level or (node.module or "").partition(".")[0] != "IPython":
            return [node]
        from .displays import USUAL_NAMES

        names = [(alias.asname or alias.name, alias.name) for alias in node.names]
        if names == [("*", "*")]:
            names = [(name, name) for name in USUAL_NAMES]
        return [stand_in(target, name, node) for target, name in names]


def stand_in(target: str, name: str, place: ast.stmt) -> ast.stmt:
    value = call("stand_in", place.lineno, name).value
    return ast.copy_location(ast.Assign([ast.Name(target, ast.Store())], value), place)
