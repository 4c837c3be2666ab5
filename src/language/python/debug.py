"""Runs one case for `fairmark debug`: debug.py (--pdb | --plain) INPUT [SCRIPT ARGUMENT...].

With no script, it carries out the `call` or the `repl` that the driver's request describes.
"""

from __future__ import annotations

import contextlib
import os
import pdb
import runpy
import sys
import traceback
from types import FrameType
from typing import Any, Callable

FOLDER = os.getcwd() + os.sep


def is_students(file: str) -> bool:
    path = os.path.join(FOLDER, file)
    return path.startswith(FOLDER) and not path.startswith((FOLDER + ".fairmark", FOLDER + "<"))


class Debugger(pdb.Pdb):
    """It stops only in the student's files, and reads the terminal while the program does not."""

    def __init__(self) -> None:
        super().__init__()
        self.terminal = os.dup(0)
        self.stdin = sys.stdin

    def stop_here(self, frame: FrameType) -> bool:
        return is_students(frame.f_code.co_filename) and super().stop_here(frame)

    def user_call(self, frame: FrameType, argument_list: None) -> None:
        """The first line of a function says more than its heading."""

    def get_stack(self, f: Any, t: Any) -> tuple[list[tuple[FrameType, int]], int]:
        stack, _ = super().get_stack(f, t)
        own = [entry for entry in stack if is_students(entry[0].f_code.co_filename)] or stack
        return own, len(own) - 1

    def interaction(self, *place: Any) -> None:
        streams, case_input = (sys.stdin, sys.stdout), os.dup(0)
        os.dup2(self.terminal, 0)
        sys.stdin, sys.stdout = self.stdin, self.stdout
        try:
            super().interaction(*place)
        finally:
            sys.stdin, sys.stdout = streams
            os.dup2(case_input, 0)
            os.close(case_input)

    def set_quit(self) -> None:
        """A bare `except` in a loop would swallow the exception by which pdb usually ends."""
        self.stdout.flush()
        os._exit(0)


def attempt(work: Callable[[], object], debugger: Debugger | None) -> bool:
    """Whether the work ended with no exception. After one, the debugger stops where it arose."""
    try:
        debugger.runcall(work) if debugger else work()
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if is_students(frame.filename)]
        lines = traceback.format_list(own) + traceback.format_exception_only(type(error), error)
        sys.stdout.flush()
        print("Traceback (most recent call last):\n", *lines, sep="", end="", file=sys.stderr)
        if debugger and own:
            debugger.message("The program has stopped at the error. You can still show values.")
            debugger.reset()
            debugger.interaction(None, error.__traceback__)
        return False
    return True


def run_script(words: list[str], debugger: Debugger | None) -> bool:
    path = os.path.abspath(words[0])
    sys.argv, sys.path[0] = words, os.path.dirname(path)
    # The student's `code.py` must be found, though pdb has imported the library's.
    for name in os.listdir(sys.path[0]):
        if name.endswith(".py") and name[:-3] not in ("runpy", "os", "io", "abc", "sys"):
            sys.modules.pop(name[:-3], None)
    return attempt(lambda: runpy.run_path(path, run_name="__main__"), debugger)


def run_request(debugger: Debugger | None) -> bool:
    from loader import open_module, read_request
    from repl import Surroundings

    request = read_request()
    loaded = open_module(request)
    for failure in loaded.failures:
        print(failure, file=sys.stderr)
    scope: dict[str, Any] = {"__builtins__": Surroundings(loaded.names), "__name__": "__main__"}

    def call() -> None:
        found, arguments = eval(request["name"], scope), request["arguments"]
        print(repr(found if arguments is None else found(*arguments)))

    def enter(line: str) -> bool:
        print(">>>", line.replace("\n", "\n... "))
        return attempt(lambda: exec(compile_line(line), scope), debugger)

    if "lines" not in request:
        return attempt(call, debugger)
    return all([enter(line) for line in request["lines"]])  # noqa: C419 - every line runs


def compile_line(line: str) -> Any:
    with contextlib.suppress(SyntaxError):
        return compile(line + "\n", "<prompt>", "single", dont_inherit=True)
    return compile(line, "<prompt>", "exec", dont_inherit=True)


def main() -> None:
    mode, case_input, *words = sys.argv[1:]
    debugger = Debugger() if mode == "--pdb" else None
    with open(case_input, "rb") as file:
        os.dup2(file.fileno(), 0)
    sys.stdin = open(0, encoding="utf-8", errors="surrogateescape", closefd=False)
    sys.exit(0 if (run_script(words, debugger) if words else run_request(debugger)) else 1)


if __name__ == "__main__":
    main()
