"""Answers one function case for a Python file, as docs/writing/functions.md describes.

Nothing is judged here: this process is the student's, and never learns the expected result.
"""

from __future__ import annotations

import ast
import sys

from loader import Loaded, capture_output, finish, open_module, raised, read_request, write_answer
from values import encode

TYPE_CHECKING = False  # Importing `typing` would take longer than most calls.
if TYPE_CHECKING:
    from typing import Any


def call(request: Any, module: Loaded) -> dict[str, object]:
    name, arguments = request["name"], request["arguments"]
    if name not in module.names or (request["defines"] and not callable(module.names[name])):
        from misfit import absent

        return absent(request, module.tree, module.names)
    if request["defines"]:
        return {"returned": True}
    found = module.names[name]
    try:
        result = encode(found if arguments is None else found(*arguments))
    except MemoryError:
        raise
    except BaseException as error:
        if arguments is not None and isinstance(error, TypeError):
            from misfit import refusal

            if why := refusal(name, found, arguments):
                return {"missing": why}
        return {**raised(error, module.path), "arguments": encode(arguments)}
    no_return = result is None and has_no_return(found, module.tree)
    return {"returned": result, "arguments": encode(arguments), "has_no_return": no_return}


def has_no_return(function: object, tree: ast.Module) -> bool:
    line = getattr(getattr(function, "__code__", None), "co_firstlineno", None)
    name = getattr(function, "__qualname__", None)
    return any(
        not any(isinstance(inner, ast.Return) and inner.value for inner in ast.walk(node))
        for node in tree.body
        if isinstance(node, ast.FunctionDef) and (node.name, node.lineno) == (name, line)
    )


def main() -> None:
    request = read_request()
    if "lines" in request:
        from repl import run_lines

        return run_lines(request)
    # If the run ends while this is still the answer, the function is not to blame.
    write_answer("loading")
    module = open_module(request)
    write_answer("")
    printed = capture_output()
    try:
        answer = call(request, module)
    finally:
        sys.stderr = sys.__stderr__
    text = printed.getvalue().decode(errors="replace")
    finish({**answer, "printed": text, "notes": module.failures[:3]})


main()
