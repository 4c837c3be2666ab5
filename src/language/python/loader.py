"""What every Python driver does: read the request, load the student's file and write the answer.

The file is executed a statement at a time, so that leftover test code which fails, exits, reads or
never ends cannot hide the definitions after it.
"""

from __future__ import annotations

import ast
import builtins
import io
import json
import os
import signal
import sys
import time
from types import CodeType, ModuleType

from values import decode, valid

TYPE_CHECKING = False  # Importing `typing` would take longer than most calls.
if TYPE_CHECKING:
    from typing import Any, NoReturn

MOMENT = 0.01
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
# The student's code may change the working folder.
ANSWER = os.path.abspath(os.environ["FAIRMARK_ANSWER"])


class Overrun(BaseException):
    """Leftover code has used its share of the time."""


class Sink(io.BytesIO):
    """Keeps the start of what is printed, so that no flood can fail a call."""

    def write(self, data: Any) -> int:
        super().write(data[: max(0, 2000 - self.tell())])
        return len(data)

    def close(self) -> None:
        pass


class Loaded:
    """The student's file, after its top-level statements have run."""

    def __init__(self, path: str, names: dict[str, Any]) -> None:
        self.path, self.names = path, names
        self.tree = ast.parse(read_source(path), path)
        self.failures: list[str] = []  # A sentence on each statement that failed.

    def run_statements(self, time_limit: float) -> None:
        futures = [s for s in self.tree.body if getattr(s, "module", "") == "__future__"]
        patience = time_limit / 3
        for statement in self.tree.body:
            if is_only_a_test(statement):
                continue
            code = compile(ast.Module([*futures, statement], []), self.path, "exec", 0, True)
            try:
                run(code, self.names, 0 if isinstance(statement, DEFINITIONS) else patience)
            except Overrun:
                patience = MOMENT
                self.failures.append(f"Line {statement.lineno} ran too long, and was stopped.")
            except BaseException as error:
                reason = f"{type(error).__name__}: {describe(error)}"
                self.failures.append(f"Line {statement.lineno} stopped with {reason}")


def read_request() -> Any:
    getattr(sys, "set_int_max_str_digits", id)(0)
    with open(os.environ["FAIRMARK_CALL"], encoding="utf-8") as file:
        return json.load(file, object_hook=decode)


def open_module(request: Any) -> Loaded:
    """Loads the file as an import would, or as the main program with `after_main`."""
    sys.argv = [request["file"]]
    path = os.path.abspath(request["file"])
    # A student's own `values.py` must be what the student's code imports.
    sys.path[:] = [os.path.dirname(path), *sys.path[1:], os.path.dirname(__file__)]
    for ours in ("values", "loader", "repl"):
        sys.modules.pop(ours, None)
    stem = os.path.splitext(os.path.basename(path))[0]
    module = ModuleType("__main__" if request.get("after_main") else stem)
    module.__file__ = path
    sys.modules.setdefault(module.__name__, module)
    vars(time)["sleep"] = lambda seconds: None  # Nobody is watching this run.

    stdin, sys.stdin = sys.stdin, io.StringIO()
    capture_output()
    loaded = Loaded(path, vars(module))
    loaded.run_statements(request["time_limit"])
    sys.stdin = stdin
    return loaded


def read_source(path: str) -> bytes:
    with open(path, "rb") as file:
        source = file.read()
    if not source.startswith(b"#| # ---- cell "):
        return source
    # This is a notebook's script, held in comments as notebook_run.py describes.
    vars(builtins).setdefault("display", lambda *values, **options: None)
    return b"".join(line[3:] for line in source.splitlines(True) if line.startswith(b"#| "))


def capture_output() -> Sink:
    sink = Sink()
    text = io.TextIOWrapper(sink, "utf-8", "backslashreplace", write_through=True)
    sys.stdout = sys.stderr = text
    return sink


def interrupt(_signal: int, frame: Any) -> None:
    if frame.f_globals is not globals():
        raise Overrun


def run(code: CodeType, names: dict[str, Any], seconds: float) -> None:
    """Raises Overrun after that much CPU time, and again if it is caught. 0 is no limit."""
    if sys.platform == "win32" or not seconds:
        exec(code, names)
    else:
        signal.signal(signal.SIGPROF, interrupt)
        signal.setitimer(signal.ITIMER_PROF, seconds, MOMENT / 10)
        try:
            exec(code, names)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)


def is_only_a_test(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
        return getattr(statement.value.func, "id", "") == "print"
    return isinstance(statement, ast.Assert)


def describe(error: BaseException) -> str:
    return valid(str(error)[:300])


def raised(error: BaseException, path: str) -> dict[str, object]:
    """The exception, and the innermost of the student's lines that it passed."""
    kinds = [kind.__name__ for kind in type(error).__mro__]
    answer: dict[str, object] = {"raised": kinds[0], "bases": kinds[1:]}
    answer["message"] = describe(error)
    step = error.__traceback__
    while step:
        file = step.tb_frame.f_code.co_filename
        if os.path.dirname(file) == os.path.dirname(path):
            answer.update(file=os.path.basename(file), line=step.tb_lineno)
        step = step.tb_next
    return answer


def write_answer(text: str) -> None:
    with open(ANSWER, "w", encoding="utf-8") as file:
        file.write(text)


def finish(answer: object) -> NoReturn:
    write_answer(json.dumps(answer))
    os._exit(0)  # Neither the student's threads nor their exit handlers matter now.
