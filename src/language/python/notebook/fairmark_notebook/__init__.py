"""Stands in for Jupyter's kernel, so that a notebook needs no Jupyter to be graded.

A cell that fails does not stop the later ones.
"""

from __future__ import annotations

import ast
import os
import sys

from . import script
from .shell import SHELL


def statements(path: str, names: dict[str, object]) -> ast.Module:
    """The notebook as ordinary statements, for a caller that runs each one by itself.

    Tests and calls need only the definitions, so there a failure does not cost its whole cell.
    """
    notebook = script.Script(path)
    SHELL.start(names)
    body = list(notebook.futures)
    for cell in notebook.cells:
        for statement in cell.statements:
            is_plain = isinstance(statement, script.DEFINITIONS) or not notebook.is_async
            body.append(statement if is_plain else in_loop(notebook, statement))
        body.append(script.call("end_cell", cell.line))
    return ast.Module(body, [])


def in_loop(notebook: script.Script, statement: ast.stmt) -> ast.stmt:
    SHELL.deferred.append(notebook.compile([statement]))
    return script.call("run_deferred", statement.lineno, len(SHELL.deferred) - 1)


def run(names: dict[str, object], path: str) -> None:
    if sys.path and os.path.abspath(sys.path[0]) == path:
        # Python took the script for a zip, and so did not set these as it does for a script.
        sys.path[0] = os.path.dirname(path)
        names.update(__file__=path, __spec__=None, __package__=None)
    if names["__name__"] == "__main__":
        run_as_program(names, path)
    else:
        run_as_module(names, path)


def run_as_module(names: dict[str, object], path: str) -> None:
    body = statements(path, names).body
    futures = [statement for statement in body if script.is_future(statement)]
    for statement in body:
        try:
            exec(compile(ast.Module([*futures, statement], []), path, "exec", 0, True), names)
        except MemoryError:
            raise
        except (Exception, SystemExit):
            continue


def run_as_program(names: dict[str, object], path: str) -> None:
    notebook = script.Script(path)
    SHELL.start(names)
    failures = []
    for cell in notebook.cells:
        try:
            code = notebook.compile(cell.statements)
            if notebook.is_async:
                SHELL.run_in_loop(code)
            else:
                exec(code, names)
        except MemoryError:
            raise
        except Exception as error:
            failures.append(error)
        finally:
            SHELL.end_cell()
    if failures:
        # Later failures often only follow from the first.
        report(failures[0], path)
        sys.exit(1)


def report(error: Exception, path: str) -> None:
    import traceback

    frames = error.__traceback__
    while frames and frames.tb_next and frames.tb_frame.f_code.co_filename != path:
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames, chain=False)
