"""The events that answer the request, and the clock that each test runs against.

Functions are imported by name, so that a test which mocks `os` or `time` does not affect them.
"""

from __future__ import annotations

import _thread
import os
import re
import signal
import sys
from collections.abc import Callable, Iterable
from json import dumps
from os import _exit, close, fstat, ftruncate, getpid, lseek, read, write
from os import open as open_file
from time import process_time, sleep, thread_time
from traceback import walk_stack, walk_tb
from types import FrameType
from typing import Any, NoReturn

from .request import Request

ROOT = os.getcwd()
LONGEST_TEXT = 1500
MOST_FRAMES = 12
TICK = 0.1
LAST_WORDS_TIME = 3
ADDRESS = re.compile(" at 0x[0-9a-fA-F]+>")
# The exceptions that tell of a timeout, when a library or an alarm raises them.
TIMEOUTS = ("TimeoutError", "TimeoutExpired", "FunctionTimedOut")


class Session:
    def __init__(self) -> None:
        self.request = Request(sys.stdin.buffer.read().decode())
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self.course = {os.path.normpath(os.path.join(ROOT, p)) for p in self.request.all("course")}
        self.uses = set(self.request.all("uses"))
        self._channel, self._process = os.dup(1), getpid()
        self._printed = os.open(".fairmark/printed", os.O_RDWR | os.O_CREAT | os.O_APPEND)
        self._streams = (sys.stdout, sys.stderr)
        self._stage, self._limit, self._started = 0, 0.0, 0.0
        self._is_loaded = self._is_leaving = False
        self._leaving = _thread.allocate_lock()
        self.last_words: Callable[[], None] = lambda: None

    def send(self, **event: object) -> None:
        # A child that the submission forks must not report.
        if getpid() != self._process:
            _exit(0)
        # A test that was stopped for passing a limit may yet go on, but it has had its turn.
        if self._is_leaving and "equal" not in event:
            return
        line = f"\n{self.request.one('secret')}{dumps(event, default=repr)}\n".encode()
        while line:
            line = line[write(self._channel, line) :]

    def begin(self) -> None:
        """From here on the submission's code may run, so a failure is no longer the machine's."""
        self.send(reached="ready")
        for stream in (1, 2):
            os.dup2(self._printed, stream)
        self._restart_clock("loading")
        _thread.start_new_thread(self._watch, (_thread.get_ident(),))

    def is_submitted(self, path: str) -> bool:
        return path.startswith(ROOT) and path not in self.course and ".fairmark" not in path

    def defines(self, value: object) -> bool:
        """Whether the submission defines this function or class."""
        module = sys.modules.get(getattr(value, "__module__", None) or "")
        is_bound_there = getattr(module, getattr(value, "__name__", ""), None) is value
        return is_bound_there and self.is_submitted(getattr(module, "__file__", None) or "")

    def loaded(self) -> None:
        self.send(reached="loaded")
        self._is_loaded = True
        self._restart_clock("time")

    def start(self, test: dict[str, Any]) -> None:
        self._take_printed()
        self.send(start=test if self.request.is_survey else {"id": test["id"]})
        self._restart_clock("time")

    def end(self, failure: dict[str, Any] | None, score: object = None) -> None:
        printed, seconds = self._take_printed(), process_time() - self._started
        self.send(
            end={
                "failure": failure,
                "score": score if isinstance(score, (int, float)) and score == score else None,
                "printed": printed if failure else "",
                "seconds": seconds,
            }
        )
        self._restart_clock("time")

    def broken(self, scope: str, failure: dict[str, Any]) -> None:
        """Something that the tests whose ids start with `scope` share has failed."""
        self.send(broken={"scope": scope, "failure": self._staged(failure)})

    def _staged(self, failure: dict[str, Any]) -> dict[str, Any]:
        return failure if self._is_loaded else {"stage": "importing", **failure}

    def leave(self, **event: object) -> NoReturn:
        """Ends the process. The submission's threads and exit handlers get no turn."""
        self._leaving.acquire()
        self.send(**event)
        self._is_leaving = True
        busy = _thread.allocate_lock()

        def speak() -> None:
            self.last_words()
            busy.release()

        try:
            busy.acquire()
            _thread.start_new_thread(speak, ())
            busy.acquire(timeout=LAST_WORDS_TIME)
        finally:
            _exit(0)

    def give_up(self) -> NoReturn:
        """The framework has stopped by itself, and has printed why."""
        self.leave(stop=failure("raised", self._take_printed().strip()))

    def _take_printed(self) -> str:
        try:
            for stream in self._streams:
                stream.flush()
        except (OSError, ValueError):
            pass
        lseek(self._printed, 0, 0)
        text = read(self._printed, LONGEST_TEXT).decode(errors="replace")
        ftruncate(self._printed, 0)
        return text

    def _restart_clock(self, limit: str) -> None:
        self._limit, self._started = float(self.request.one(limit)), process_time()
        self._stage += 1
        if sys.platform != "win32":
            # One long operation, such as 9**9**9, never lets the watching thread run.
            signal.setitimer(signal.ITIMER_PROF, self._limit + 1)

    def _watch(self, main_thread: int) -> None:
        """Ends the process when a test passes a limit. Fairmark starts another for the rest.

        Waiting for a processor must not count, so a tick is time asleep only if the test did next
        to no computing in it.
        """
        wall, output = float(self.request.one("wall")), int(self.request.one("output"))
        stage, asleep, ticks, before = 0, 0.0, 0, 0.0
        while True:
            sleep(TICK)
            children = _children_time()
            now = process_time() - thread_time() + children
            if stage != self._stage:
                stage, asleep, ticks = self._stage, 0.0, 0
            asleep += TICK if abs(now - before) < TICK / 100 else 0
            before, ticks = now, ticks + 1
            patience = max(wall, self._limit)
            if fstat(self._printed).st_size > output:
                kind = "flooded"
            elif process_time() - self._started + children > self._limit:
                kind = "computed"
            elif asleep > patience or ticks * TICK > 10 * patience:
                kind = "slept"
            else:
                continue
            stack = reversed(list(walk_stack(sys._current_frames()[main_thread])))
            self.leave(stop=self._staged({"kind": kind, "frames": _frames(stack)}))


def _children_time() -> float:
    """The seconds that running children have computed, for a test that starts a program."""

    def words(path: str) -> list[str]:
        file = open_file(path, os.O_RDONLY)
        try:
            return read(file, 4096).decode().split()
        finally:
            close(file)

    try:
        children = words(f"/proc/self/task/{getpid()}/children")
        return sum(int(words(f"/proc/{child}/schedstat")[0]) for child in children) / 1e9
    except OSError:
        return 0.0  # Only Linux tells, and a child may have just ended.


def failure(kind: object, text: str = "") -> dict[str, Any]:
    return {"kind": kind, "text": _plain(text)}


def failure_from(error: BaseException) -> dict[str, Any]:
    try:
        text = str(error)
    except Exception:
        text = ""
    if isinstance(error, AssertionError):
        # pytest's advice on its own options is of no use here.
        text = "\n".join(line for line in text.split("\n") if "Use -v" not in line)
    lacks_thread = type(error) is RuntimeError and text == "can't start new thread"
    return {
        **failure({"ended": {"Exceeded": "Processes"}} if lacks_thread else _kind(error), text),
        "name": type(error).__name__,
        "frames": _frames(walk_tb(error.__traceback__)),
        "missing_module": error.name if isinstance(error, ModuleNotFoundError) else None,
    }


def _kind(error: BaseException) -> str:
    name, calls = type(error).__name__, [frame for frame, _ in walk_tb(error.__traceback__)]
    raiser = calls[-1].f_code.co_filename if calls else ""
    if (name in TIMEOUTS and not raiser.startswith(ROOT)) or any(map(_handles_an_alarm, calls)):
        return "overdue"
    if isinstance(error, AssertionError) or name == "Failed":
        return "asserted"
    if name in ("SkipTest", "Skipped", "XFailed"):
        return "skipped"
    if isinstance(error, MemoryError):
        return "out-of-memory"
    return "exited" if isinstance(error, SystemExit) else "raised"


def _handles_an_alarm(call: FrameType) -> bool:
    """Python gives a handler the number of its signal, and the frame that it interrupted."""
    code = call.f_code
    arguments = [call.f_locals.get(name) for name in code.co_varnames[: code.co_argcount]]
    is_alarm = any(type(it) is int and it == getattr(signal, "SIGALRM", None) for it in arguments)
    return is_alarm and any(type(it) is FrameType for it in arguments)


def about(test: dict[str, Any], function: object, name: str, owner: type | None) -> dict[str, Any]:
    """What a test says of itself, through its docstring and the decorators of gradescope-utils."""

    def decoration(key: str) -> object:
        return getattr(function, key, getattr(owner, key, None))

    return {
        **test,
        "title": (function.__doc__ or "").strip().partition("\n")[0] or None,
        "weight": decoration("__weight__"),
        "visibility": decoration("__visibility__"),
        "message": decoration("__hide_errors__"),
        "file": test["id"].partition("::")[0],
        "function": name,
        "owners": [kind.__name__ for kind in owner.__mro__] if owner else [""],
    }


def _plain(text: str) -> str:
    """Without what differs from run to run: the working folder, and the addresses of objects."""
    text = ADDRESS.sub(">", text[:LONGEST_TEXT].replace(ROOT + os.sep, ""))
    return text.encode(errors="replace").decode()


def _frames(stack: Iterable[tuple[FrameType, int]]) -> list[dict[str, Any]]:
    """The calls in the tests' and the submission's files, the outermost first."""
    frames = []
    for frame, line in stack:
        path = frame.f_code.co_filename
        if path.startswith(ROOT + os.sep) and ".fairmark" not in path:
            frames.append({"file": path[len(ROOT) + 1 :].replace(os.sep, "/"), "line": line or 0})
    return frames if len(frames) <= MOST_FRAMES else frames[:2] + frames[2 - MOST_FRAMES :]
