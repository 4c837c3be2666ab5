"""Diverts the standard streams underneath `sys.stdin`, `sys.stdout` and `sys.stderr`.

Those objects stay the same, so a name that is bound to one while the file loads still works later.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False  # Importing `typing` would take longer than most calls.
if TYPE_CHECKING:
    from typing import Any

LONGEST_KEPT = 2000
# A stream that the student's code has wrapped around ours would close ours if it were freed.
HELD: list[object] = []


def flush(*streams: Any) -> None:
    for stream in streams:
        try:
            stream.flush()
        except Exception:
            continue  # The student's code has closed it, or put something else in its place.


def flush_output() -> None:
    flush(sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__)


def flush_files() -> None:
    """Does for the files that are still open what Python's own exit would."""
    import gc
    import io

    kinds = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)
    flush(*(thing for thing in gc.get_objects() if type(thing) in kinds))


class Captured:
    """Inside `with`, only the start of the output is kept, so that no flood can fail a case."""

    def __enter__(self) -> Captured:
        flush_output()
        self.kept = bytearray()
        streams: list[Any] = [sys.__stdout__, sys.__stderr__]
        self.files = [getattr(stream.buffer, "raw", stream.buffer) for stream in streams]
        for file in self.files:
            file.write = self.write
        return self

    def __exit__(self, *_: object) -> None:
        flush_output()
        for file in self.files:
            del file.write

    def write(self, data: bytes) -> int:
        self.kept += data[: LONGEST_KEPT - len(self.kept)]
        return len(data)


class NoInput:
    """Inside `with`, stdin is at its end."""

    def __enter__(self) -> None:
        self.real = os.dup(0)
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)

    def __exit__(self, *_: object) -> None:
        os.dup2(self.real, 0)
        os.close(self.real)


class KeptOpen:
    """What the code inside `with` closes or replaces is back after it. `exit()` closes stdin."""

    def __enter__(self) -> None:
        self.streams: list[Any] = [sys.stdin, sys.stdout, sys.stderr]
        for stream in self.streams:
            stream.close = stream.flush
            stream.detach = lambda buffer=stream.buffer: buffer

    def __exit__(self, *_: object) -> None:
        flush_output()
        HELD.extend([sys.stdin, sys.stdout, sys.stderr])
        sys.stdin, sys.stdout, sys.stderr = self.streams
