"""Finds the places in a script where a case can put values of its own. The script is not run.

The arguments are the script and the JSON file to write. Places are offsets in the script's bytes.
"""

from __future__ import annotations

import ast
import json
import sys
from collections.abc import Iterator
from itertools import accumulate

SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
SEQUENCES = (ast.List, ast.Tuple)
READERS = ("input", "stdin", "__stdin__", "fileinput")


def statements(node: ast.AST) -> Iterator[ast.AST]:
    """What stands in one scope, in the order of the text, inside `if` and its like too."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            if not isinstance(child, SCOPES):
                yield from statements(child)


def script_statements(tree: ast.Module) -> Iterator[ast.AST]:
    """Many courses teach that a script's body belongs in a function named `main`."""
    yield from statements(tree)
    for function in tree.body:
        if isinstance(function, ast.FunctionDef) and function.name == "main":
            yield from statements(function)


def depth(value: ast.AST) -> int:
    """How deep lists nest in a value."""
    return 1 + max(map(depth, value.elts), default=0) if isinstance(value, SEQUENCES) else 0


def strings(node: ast.AST) -> list[str]:
    constants = (inner.value for inner in ast.walk(node) if isinstance(inner, ast.Constant))
    return sorted({text for text in constants if isinstance(text, str) and text.isprintable()})


def reads_input(node: ast.AST) -> bool:
    if isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant):
        called = getattr(node.func, "id", getattr(node.func, "attr", ""))
        return called in ("open", "fdopen", "read") and node.args[0].value in (0, "/dev/stdin")
    if isinstance(node, ast.Name):
        return node.id in READERS
    return isinstance(node, (ast.Attribute, ast.alias)) and (
        (node.attr if isinstance(node, ast.Attribute) else node.name) in READERS
    )


def assignments(tree: ast.Module, line_starts: list[int]) -> Iterator[dict[str, object]]:
    for statement in script_statements(tree):
        if not isinstance(statement, (ast.Assign, ast.AnnAssign)) or statement.value is None:
            continue
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        value = statement.value
        for node in (inner for target in targets for inner in ast.walk(target)):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                is_alone = targets == [node]
                is_list = is_alone and isinstance(value, ast.List) and bool(value.elts)
                yield {
                    "name": node.id,
                    "start": line_starts[statement.lineno - 1] + statement.col_offset,
                    "end": line_starts[(statement.end_lineno or 1) - 1]
                    + (statement.end_col_offset or 0),
                    "is_alone": is_alone,
                    "list_depth": depth(value) if is_list else 0,
                    "strings": strings(value) if is_list else [],
                }


def main(script: str, result: str) -> None:
    sys.setrecursionlimit(10_000)  # A long chain of `elif` is a deep tree.
    with open(script, "rb") as file:
        source = file.read()
    # Columns count the bytes of UTF-8. In a file that is not UTF-8, each other byte is made one.
    text = source.decode("utf-8", "surrogateescape").encode("utf-8", "replace").decode()
    tree = ast.parse(text, script)
    nodes = list(ast.walk(tree))
    line_starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]
    found = list(assignments(tree, line_starts))
    # A beginner may well call the list of test values `input`.
    own = {"input"} & {assignment["name"] for assignment in found}
    survey = {
        "assignments": found,
        "reads_input": any(reads_input(n) and getattr(n, "id", "") not in own for n in nodes),
        "compared": [text for n in nodes if isinstance(n, ast.Compare) for text in strings(n)],
    }
    with open(result, "w", encoding="utf-8") as output:
        json.dump(survey, output)


main(*sys.argv[1:])
