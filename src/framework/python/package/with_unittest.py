"""Runs unittest's test cases, with a result object that reports each one."""

from __future__ import annotations

import sys
import unittest
from collections.abc import Callable, Iterator
from typing import Any

from . import imports
from .guard import Guard
from .session import Session, about, failure, failure_from


def run(session: Session, guard: Guard, admit_submission: Callable[[], None]) -> None:
    admit_submission()
    found: list[tuple[str, unittest.TestCase]] = []
    home: dict[tuple[type, str], str] = {}
    for path in session.request.all("file"):
        if not path.endswith(".py") or path.endswith("__init__.py"):
            continue
        try:
            suite = unittest.TestLoader().loadTestsFromModule(imports.load(path))
        except BaseException as error:
            session.broken(path, failure_from(error))
            continue
        # A class that one test file imports from another is run only once.
        found += [
            (f"{path}::{type(test).__name__}::{_method_name(test)}", test)
            for test in _flattened(suite)
            if home.setdefault((type(test), test.id()), path) == path
        ]
    # `import *` may bring in classes of the submission's, which must not take a test's name.
    found.sort(key=lambda pair: session.defines(type(pair[1])))
    wanted: dict[str, unittest.TestCase] = {}
    for name, test in found:
        while name in wanted:
            name += "+"
        if not (session.request.is_survey and session.defines(type(test))):
            wanted[name] = test
    own = [name for name, test in wanted.items() if not session.defines(type(test))]
    recorded = session.request.pair_off(own)
    wanted = {recorded.get(name, name): test for name, test in wanted.items()}
    wanted = {name: test for name, test in wanted.items() if session.request.wants(name)}
    guard.loaded()
    unittest.TestSuite(wanted.values()).run(Reporter(session, guard, wanted))


def _flattened(suite: Any) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from _flattened(test) if isinstance(test, unittest.TestSuite) else [test]


def _method_name(test: unittest.TestCase) -> str:
    return test.id().rpartition(".")[2]


class Reporter(unittest.TestResult):
    def __init__(self, session: Session, guard: Guard, tests: dict[str, unittest.TestCase]) -> None:
        super().__init__()
        self._session, self._guard, self._tests = session, guard, tests
        self._names: dict[int, list[str]] = {}
        for name, test in tests.items():
            self._names.setdefault(id(test), []).append(name)
        self._method: object = None
        self._failure: dict[str, Any] | None = None
        self._has_passed = False

    def startTest(self, test: unittest.TestCase) -> None:
        self._method = getattr(test, _method_name(test), None)
        self._failure, self._has_passed = None, False
        identity = {"id": self._names[id(test)].pop(0)}
        described = about(identity, self._method, _method_name(test), type(test))
        self._guard.start(described, self._method)

    def stopTest(self, test: unittest.TestCase) -> None:
        # An interrupt is the one exception that unittest lets through.
        interrupt = sys.exc_info()[1]
        unfinished = failure_from(interrupt) if interrupt else failure("skipped")
        found = self._failure or (None if self._has_passed else unfinished)
        self._guard.end(found, getattr(self._method, "__score__", None))

    def addSuccess(self, test: unittest.TestCase) -> None:
        self._has_passed = True

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        self._fail(test, failure_from(err[1]))

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err:
            found = failure_from(err[1])
            found["text"] += f"\nin the subtest{subtest.id()[len(test.id()) :][:200]}"
            self._fail(test, found)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self._fail(test, failure("skipped", reason))

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self._fail(test, failure("skipped", "it is expected to fail"))

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self._fail(test, failure("asserted", "it passed, but it is expected to fail"))

    def _fail(self, test: Any, found: dict[str, Any]) -> None:
        if isinstance(test, unittest.TestCase):
            self._failure = self._failure or found
            return
        # What failed is a shared fixture, whose id reads "tearDownClass (module.Class)".
        owner = test.id().partition("(")[2].rstrip(")")
        for name, other in self._tests.items():
            if owner in (
                type(other).__module__,
                f"{type(other).__module__}.{type(other).__qualname__}",
            ):
                self._session.broken(name, found)
