"""Answers one function case for a Python file, as docs/functions.md describes.

The file is executed a statement at a time, so that leftover test code which fails,
exits, reads or never ends cannot hide the definitions after it. Nothing is judged
here: this process is the student's, and never learns the expected result.
"""

from __future__ import annotations

import ast
import io
import json
import os
import signal
import sys
import time
from types import CodeType, ModuleType

TYPE_CHECKING = False  # Importing `typing` would take longer than most calls.
if TYPE_CHECKING:
    from typing import Any

DEEPEST = 32
MOMENT = 0.01
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class Overrun(BaseException):
    """Leftover code has used its share of the time."""


class Sink(io.BytesIO):
    """Keeps the start of what is printed, so that no flood can fail a call."""

    def write(self, data: Any) -> int:
        super().write(data[: max(0, 2000 - self.tell())])
        return len(data)

    def close(self) -> None:
        pass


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
    if sys.platform == "win32":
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


def load(path: str, names: dict[str, Any], time_limit: float) -> list[str]:
    """Runs the file, and returns a sentence on each statement that failed."""
    with open(path, "rb") as file:
        statements = ast.parse(file.read(), path).body
    futures: list[ast.stmt] = [s for s in statements if getattr(s, "module", "") == "__future__"]
    patience, failures = time_limit / 3, []
    for statement in statements:
        if is_only_a_test(statement):
            continue
        code = compile(ast.Module([*futures, statement], []), path, "exec", 0, True)
        try:
            run(code, names, 0 if isinstance(statement, DEFINITIONS) else patience)
        except Overrun:
            patience = MOMENT
            failures.append(f"Line {statement.lineno} ran too long, and was stopped.")
        except BaseException as error:
            reason = f"{type(error).__name__}: {describe(error)}"
            failures.append(f"Line {statement.lineno} stopped with {reason}")
    return failures


def describe(error: BaseException) -> str:
    return valid(str(error)[:300])


def valid(text: str) -> str:
    """Half of a surrogate pair is not text to a JSON reader."""
    return text.encode("utf-8", "backslashreplace").decode()


def decode(tagged: dict[str, Any]) -> Any:
    kinds = {"int": int, "float": float, "tuple": tuple, "set": set, "dict": dict}
    tag = next(iter(tagged))
    return kinds[tag](tagged[tag]) if tag in kinds else tagged


def encode(value: object, within: tuple[int, ...] = ()) -> object:
    def each(items: Any) -> list[object]:
        return [encode(item, (*within, id(value))) for item in items]

    if id(value) in within or len(within) > DEEPEST:
        return {"object": "endlessly nested"}
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int):
        return {"int": int.__repr__(value)}
    if isinstance(value, float):
        return {"float": float.__repr__(value)}
    if isinstance(value, str):
        return valid(value)
    if isinstance(value, list):
        return each(value)
    if isinstance(value, tuple):
        return {"tuple": each(value)}
    if isinstance(value, (set, frozenset)):
        return {"set": each(value)}
    if isinstance(value, dict):
        return {"dict": [each(pair) for pair in value.items()]}
    return {"object": type(value).__name__}


def absent(kind: str, name: str, names: dict[str, Any], path: str) -> str:
    import difflib

    with open(path, "rb") as file:
        tree = ast.parse(file.read())
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == name:
            reason = "is indented inside something else" if node.col_offset else "failed"
            return f"The definition of {name} on line {node.lineno} {reason}."
    sentence = f"{os.path.basename(path)} has no {kind} named {name}"
    alike = {other.lower(): other for other in names}
    for near in difflib.get_close_matches(name.lower(), alike, 1, 0.8):
        return f"{sentence}; is {alike[near]} a misspelling of it?"
    return f"{sentence}."


def misfit(name: str, function: Any, given: int) -> str:
    import inspect

    if not callable(function):
        return f"{name} should be a function, but is of type {type(function).__name__}."
    has = len(inspect.signature(function).parameters)
    plural = "" if has == 1 else "s"
    return f"{name} has {has} parameter{plural}; it should take {given}, by position."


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


def call(request: Any, names: dict[str, Any], path: str) -> dict[str, object]:
    name, arguments = request["name"], request["arguments"]
    if name not in names:
        kind = "constant" if arguments is None else "function"
        return {"missing": absent(kind, name, names, path)}
    if arguments is None:
        return {"returned": encode(names[name])}
    try:
        result = names[name](*arguments)
    except MemoryError:
        raise
    except BaseException as error:
        never_entered = error.__traceback__ and not error.__traceback__.tb_next
        if isinstance(error, TypeError) and never_entered:
            return {"missing": misfit(name, names[name], len(arguments))}
        return {**raised(error, path), "arguments": encode(arguments)}
    return {"returned": encode(result), "arguments": encode(arguments)}


def main() -> None:
    getattr(sys, "set_int_max_str_digits", id)(0)
    with open(os.environ["FAIRMARK_CALL"], encoding="utf-8") as file:
        request = json.load(file, object_hook=decode)
    reply = os.path.abspath(os.environ["FAIRMARK_ANSWER"])
    sys.argv = [request["file"]]
    path = os.path.abspath(request["file"])
    sys.path.insert(0, os.path.dirname(path))
    stem = os.path.splitext(os.path.basename(path))[0]
    module = ModuleType("__main__" if request["after_main"] else stem)
    module.__file__ = path
    sys.modules.setdefault(module.__name__, module)

    stdin, sys.stdin = sys.stdin, io.StringIO()
    capture_output()
    vars(time)["sleep"] = lambda seconds: None  # Nobody is watching this run.
    failures = load(path, vars(module), request["time_limit"])
    sys.stdin, printed = stdin, capture_output()
    try:
        answer = call(request, vars(module), path)
    finally:
        sys.stderr = sys.__stderr__
    with open(reply, "w", encoding="utf-8") as file:
        text = printed.getvalue().decode(errors="replace")
        file.write(json.dumps({**answer, "printed": text, "notes": failures[:3]}))
    os._exit(0)  # Neither the student's threads nor their exit handlers matter now.


main()
