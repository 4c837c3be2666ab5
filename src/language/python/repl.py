"""Runs the lines of one `repl` case, and reports on each as model/replies.rs describes.

Nothing is judged here: this process is the student's, and never learns what is expected.
"""

from __future__ import annotations

import ast
import builtins
import json
import os
import sys

from loader import describe, finish, open_module, raised
from streams import Captured, flush_output
from values import encode, valid

TYPE_CHECKING = False  # Importing `typing` would take longer than most cases.
if TYPE_CHECKING:
    from typing import Any

    Names = dict[str, Any]
else:
    Names = dict

PROMPT = "<prompt>"
LONGEST_TEXT = 10_000
# Python's words for a call whose arguments do not fit the function's parameters.
ARGUMENT_FAULTS = ("positional argument", "keyword argument", "takes no arguments")


class Surroundings(Names):
    """The built-ins of the lines. So they see the student's names, but replace none of them."""

    def __init__(self, students: Names) -> None:
        # Python takes some of these, such as `__import__`, straight from the dict.
        shared = vars(builtins).keys() - students.keys()
        super().__init__({name: vars(builtins)[name] for name in shared})
        self.students = students

    def __missing__(self, name: str) -> Any:
        return self.students[name] if name in self.students else vars(builtins)[name]


def evaluate(code: str, scope: Names, is_recorded: bool) -> dict[str, object]:
    """A last expression gives the line's value. Any other is printed, as at Python's own prompt."""
    statements = ast.parse(code, PROMPT).body
    last = statements[-1] if statements else None
    if leading := statements[:-1] if isinstance(last, ast.Expr) else statements:
        exec(compile(ast.Interactive(leading), PROMPT, "single", 0, True), scope)
    if not isinstance(last, ast.Expr):
        return {}
    value = eval(compile(ast.Expression(last.value), PROMPT, "eval", 0, True), scope)
    if code.endswith(";"):
        return {}
    if value is None:
        return {"text": "None"}
    scope["_"] = value
    text = text_of(value)
    # Reading an iterator uses it up, which a prompt does not. It is spared if its text can serve.
    has_own_text = not is_recorded and text is not None and " at 0x" not in text
    return {"text": text, "returned": encode(value, reads_iterators=not has_own_text)}


def text_of(value: object) -> str | None:
    """A case that is written as a doctest expects this text. A broken `__repr__` fails no other."""
    try:
        with Captured():
            text = valid(repr(value))
    except Exception:
        return None
    return text if len(text) <= LONGEST_TEXT else None


def misfit(error: BaseException) -> dict[str, object] | None:
    """Describes an error that the line itself raised, because the code it uses is not there."""
    step = error.__traceback__
    while step and step.tb_next:
        step = step.tb_next
    if not step or step.tb_frame.f_code.co_filename != PROMPT:
        return None
    reason = describe(error)
    quoted = reason.split("'")[1::2]
    if isinstance(error, NameError) and quoted:
        return {"absent": quoted[-1], "reason": reason}
    if isinstance(error, AttributeError) and "has no attribute" in reason and quoted:
        # If a method wrongly returned None or a str, it is not a method of that which is missing.
        is_built_in = quoted[0] == "NoneType" or hasattr(builtins, quoted[0])
        return None if is_built_in else {"absent": quoted[-1], "reason": reason}
    if isinstance(error, TypeError) and any(words in reason for words in ARGUMENT_FAULTS):
        return {"reason": reason}
    return None


def reply_to(index: int, request: Any, scope: Names, path: str) -> dict[str, object]:
    try:
        return evaluate(request["lines"][index], scope, request.get("is_recorded", True))
    except MemoryError:
        raise
    except BaseException as error:
        is_unreadable = isinstance(error, SyntaxError) and error.filename == PROMPT
        fault = {"reason": describe(error)} if is_unreadable else misfit(error)
        return {**raised(error, path), "misfit": fault and {**fault, "index": index}}


def run_lines(request: Any) -> None:
    channel = open(os.dup(1), "wb")

    def send(reply: object) -> None:
        flush_output()
        channel.write(b"\x1efairmark\x1e%s\n" % json.dumps(reply).encode())
        channel.flush()

    loaded = open_module(request)
    getattr(sys.stdout, "reconfigure", dict)(line_buffering=True)
    send(loaded.report())
    scope = vars(sys.modules["__main__"])
    scope["__builtins__"] = Surroundings(loaded.names)
    for index in range(len(request["lines"])):
        send(reply_to(index, request, scope, loaded.path))
    send({"is_end": True, **loaded.report()})
    finish(request)
