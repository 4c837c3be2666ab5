"""Bounds the work that the case did not ask for: leftover code, pauses and endless iterators."""

from __future__ import annotations

import signal
import sys
import time
from itertools import islice

TYPE_CHECKING = False  # Importing `typing` would take longer than most calls.
if TYPE_CHECKING:
    from typing import Any, Callable, Iterator

MOMENT = 0.01
# Fewer items than this never stand for an endless iterator. judge/values.rs has the same number.
FEWEST_ITEMS = 20
# A generator that calls itself for each item needs this many calls for each.
CALLS_FOR_AN_ITEM = 4


class Overrun(BaseException):
    """The work has used its share of the time."""


class Patience:
    def __init__(self) -> None:
        self.seconds = 0.0  # The CPU time for one piece of work. 0 is no limit.
        self.has_run_out = False
        self.sleep_left = 0.0
        self.real_sleep = time.sleep

    def start(self, request: Any) -> None:
        self.seconds = 0 if request.get("is_patient") else request["time_limit"] / 3
        vars(time)["sleep"] = self.sleep

    def sleep(self, seconds: float) -> None:
        """Short waits are real, as threads and clocks need. Long ones are only for a reader."""
        seconds = min(seconds, self.sleep_left)
        self.real_sleep(seconds)
        self.sleep_left -= seconds

    def run(self, work: Callable[[], object]) -> bool:
        """Whether the work finished. Overrun is raised in it again if it is caught."""
        if sys.platform == "win32" or not self.seconds:
            work()
            return True
        signal.signal(signal.SIGPROF, interrupt)
        signal.setitimer(signal.ITIMER_PROF, self.seconds, MOMENT / 10)
        try:
            work()
        except Overrun:
            self.seconds, self.has_run_out = MOMENT, True
            return False
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        return True

    def pull(self, iterator: Iterator[object], most: int) -> tuple[list[object], bool]:
        """The first items, and whether the iterator goes on.

        It may never have been meant to go this far, so running out of time, stack or numbers on
        the way is no fault of its own.
        """
        items = list(islice(iterator, FEWEST_ITEMS))
        if len(items) < FEWEST_ITEMS:
            return items, False

        def pull_the_rest() -> None:
            for item in islice(iterator, most + 1 - len(items)):
                items.append(item)  # noqa: PERF402 - an exception must leave the items so far

        depth = sys.getrecursionlimit()
        sys.setrecursionlimit(depth + CALLS_FOR_AN_ITEM * most)
        try:
            has_finished = self.run(pull_the_rest)
        except (MemoryError, OverflowError, RecursionError):
            has_finished = False
        finally:
            sys.setrecursionlimit(depth)
        return items[:most], len(items) > most or not has_finished


def interrupt(_signal: int, frame: Any) -> None:
    if frame.f_globals is not globals():
        raise Overrun


patience = Patience()
