"""Finds the objects that passed a test's comparison only because they equal anything.

Asking such an object runs the submission's code on values that no test gives it, which may hang,
print or change its state. So objects are only noted during the tests, and asked after the last.
"""

from __future__ import annotations

import sys
from itertools import islice
from types import FrameType
from typing import Any

from .session import Session

PLAIN = frozenset([int, float, str, bool, bytes, complex, type(None)])
MOST_ITEMS = 50
SAMPLES_OF_A_CLASS = 4
MOST_STEPS = 2000


class TooLong(BaseException):
    """Stops an `__eq__` that is still working on a stranger."""


class Equality:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._samples: dict[tuple[str, type], list[object]] = {}
        self.test = ""
        self.tests_use_any = False
        session.last_words = self._report

    def note(self, value: Any, depth: int = 3) -> None:
        kind = type(value)
        if kind in (list, tuple, set, frozenset, dict):
            for item in islice(value.values() if kind is dict else value, MOST_ITEMS * (depth > 0)):
                if type(item) not in PLAIN:
                    self.note(item, depth - 1)
        elif kind not in PLAIN and self._is_suspect(kind):
            samples = self._samples.setdefault((self.test, kind), [])
            if len(samples) < SAMPLES_OF_A_CLASS:
                samples.append(_stand_in(value))

    def _is_suspect(self, kind: type) -> bool:
        equals: object = kind.__eq__
        if equals is object.__eq__:
            return False
        if kind.__module__ == "unittest.mock":
            return not self.tests_use_any
        source = getattr(sys.modules.get(kind.__module__), "__file__", None)
        if source is None:
            return kind.__module__ not in sys.builtin_module_names
        return self._session.is_submitted(source)

    def _report(self) -> None:
        for (test, kind), samples in list(self._samples.items()):
            if any(map(_equals_anything, samples)):
                self._session.send(equal={"test": test, "class": kind.__name__})


def _stand_in(value: object) -> object:
    """A copy, made without the submission's code, so that the object's own life is not changed."""
    try:
        state = object.__getattribute__(value, "__dict__")
        if any(vars(kind).get("__slots__") for kind in type(value).__mro__):
            return value
        copy = object.__new__(type(value))
        object.__getattribute__(copy, "__dict__").update(state)
        return copy
    except (AttributeError, TypeError):
        return value


def _equals_anything(value: Any) -> bool:
    texts = ["\0one", "\0other"] if issubclass(type(value), str) else [object()]
    # Work on a number can take as long as the number is large, so the small ones go first.
    numbers = [-7919.5, 7919, -(7**40), 7**40]
    return any(all(_equals(value, it) for it in strangers) for strangers in (texts, numbers))


def _equals(value: Any, stranger: object) -> bool:
    steps = 0

    def count(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal steps
        steps += 1
        if steps > MOST_STEPS:
            raise TooLong
        return count

    sys.settrace(count)
    try:
        return (value == stranger) is True
    except BaseException:
        return False
    finally:
        sys.settrace(None)
