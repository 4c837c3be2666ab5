"""Says why a name cannot be called. The driver imports this only when it has to."""

from __future__ import annotations

import ast
import inspect
import os
from typing import Any


def absent(
    request: Any, is_function: bool, tree: ast.Module, names: dict[str, Any]
) -> dict[str, object]:
    name = request["name"]
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == name:
            reason = "is indented inside something else" if node.col_offset else "failed"
            return {"missing": f"The definition of {name} on line {node.lineno} {reason}."}
    for statement in tree.body:
        if name in defined_by(statement) and name not in names:
            return {"missing": f"{name} has no value: line {statement.lineno} did not give it one."}
    kind = "function" if is_function else "constant"
    sentence = f"{os.path.basename(request['file'])} has no {kind} named {name}."
    # What the student only imported is no misspelling of the name.
    defined = [
        (other, statement.lineno)
        for statement in tree.body
        for other in defined_by(statement)
        if other in names and callable(names[other]) == is_function
    ]
    return {"missing": sentence, "defined": defined[:500]}


def defined_by(statement: ast.stmt) -> list[str]:
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return [statement.name]
    if not isinstance(statement, (ast.Assign, ast.AnnAssign)):
        return []
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return [node.id for node in names if isinstance(node.ctx, ast.Store)]


def refusal(name: str, function: Any, arguments: list[object]) -> str | None:
    """Why the function cannot take these arguments, or None if it can."""
    if not callable(function):
        return f"{name} should be a function, but is of type {type(function).__name__}."
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return None
    try:
        signature.bind(*arguments)
    except TypeError:
        has = len(signature.parameters)
        plural = "" if has == 1 else "s"
        return f"{name} has {has} parameter{plural}; it should take {len(arguments)}, by position."
    return None
