"""Fails a test that passed only by a trick: a patched assertion, or an object that equals anything.

Test files are rewritten to call it, which also lets them load when the submission lacks a name.
"""

from __future__ import annotations

import ast
import builtins
import inspect
import math
import os
import sys
from collections.abc import Iterable
from types import CodeType, FunctionType
from typing import Any

from . import rewrite
from .equality import Equality
from .lacking import Defining, Lacks
from .session import ROOT, Session

FRAMEWORK = (
    *("unittest", "unittest.case", "unittest.suite", "unittest.result", "doctest", "pytest"),
    *("_pytest.runner", "_pytest.reports", "_pytest.python", "_pytest.unittest"),
    *("_pytest.python_api", "_pytest.approx", "_pytest.raises", "_pytest.outcomes"),
)
OFTEN_REPLACED = {"input", "print", "open", "exit", "quit", "help", "__import__", "_"}


class Guard:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._framework: list[tuple[Any, dict[str, object]]] = []
        self._basics: list[tuple[Any, dict[str, object]]] = []
        self._patched_on_load: str | None = None
        self._equality, self._lacks = Equality(session), Lacks(session)
        self._set_by_tests: set[str] = set()
        self._instance: object = None
        setattr(builtins, rewrite.HANDLE, self)

    def remember(self) -> None:
        """Notes the functions that tests rely on, before the submission can change them."""
        modules = [sys.modules[name] for name in FRAMEWORK if name in sys.modules]
        classes = {
            value
            for module in modules
            for value in vars(module).values()
            if isinstance(value, type) and value.__module__ in FRAMEWORK
        }
        self._framework = [(holder, _callables(holder)) for holder in [*modules, *classes]]
        self._basics = [(holder, _callables(holder)) for holder in (builtins, math)]

    def loaded(self) -> None:
        # Tests may mock a built-in function while they run, so those are looked at only now.
        self._patched_on_load = self._patched(self._framework + self._basics)
        self._session.loaded()

    def start(
        self,
        test: dict[str, Any],
        function: Any,
        fixtures: Iterable[str] = (),
        parameters: Iterable[object] = (),
    ) -> None:
        self._equality.test, self._instance = test["id"], getattr(function, "__self__", None)
        self._session.start(test)
        self._lacks.start(function, fixtures, parameters)

    def end(self, found: dict[str, Any] | None, score: object = None) -> None:
        patched = self._patched_on_load or self._patched(self._framework) or self._overridden()
        objection = {"kind": "patched", "name": patched} if patched else self._lacks.used
        self._equality.test = ""
        self._session.end(objection or found, None if objection else score)

    def _patched(self, watched: list[tuple[Any, dict[str, Any]]]) -> str | None:
        for holder, before in watched:
            now = vars(holder)
            changed = [
                name
                for name, (value, code) in before.items()
                if now.get(name) is not value or (code and value.__code__ is not code)
            ]
            # A new method of a class can hide an inherited one, or hook its subclasses.
            if isinstance(holder, type):
                changed += [name for name in now.keys() - before.keys() if _is_code(now[name])]
            for name in sorted(set(changed) - self._set_by_tests - OFTEN_REPLACED):
                return f"{holder.__name__}.{name}"
        return None

    def _overridden(self) -> str | None:
        """An assertion of the submission's, set on the running test or on one of its classes."""
        for holder in (self._instance, *type(self._instance).__mro__):
            for name, value in getattr(holder, "__dict__", {}).items():
                if name.startswith("assert") and name not in self._set_by_tests:
                    if self._session.is_submitted(getattr(_code(value), "co_filename", "")):
                        return str(name)
        return None

    def compared(self, value: Any) -> Any:
        """Each side of a test's comparison passes through here."""
        self._equality.note(value)
        return value

    def imported(self, module: str, name: str) -> Any:
        return self._lacks.imported(module, name)

    def defining(self, scope: str, *names: str) -> Defining:
        return Defining(self._lacks, self._session, scope, names)

    def import_all(self, module: str) -> None:
        """Does the work of `from module import *`, but leaves the framework's names alone."""
        found, names = __import__(module, fromlist=["*"]), sys._getframe(1).f_globals
        self._lacks.imported_whole = module
        public = [name for name in vars(found) if not name.startswith("_")]
        for name in getattr(found, "__all__", public):
            old = names.get(name)
            home = getattr(old, "__name__" if inspect.ismodule(old) else "__module__", None)
            if home not in FRAMEWORK:
                names[name] = getattr(found, name)

    def rewrite(self, tree: ast.Module, path: str) -> None:
        self._equality.tests_use_any |= rewrite.mentions(tree, "ANY")
        # The tests may patch whatever they like.
        self._set_by_tests |= rewrite.names_set_by(tree)
        own_path = os.path.relpath(path, ROOT).replace(os.sep, "/")
        rewrite.rewrite(tree, own_path, self._session.uses)


def _is_code(value: object) -> bool:
    return callable(value) or isinstance(value, (classmethod, staticmethod, property))


def _code(value: object) -> CodeType | None:
    return value.__code__ if isinstance(value, FunctionType) else None


def _callables(holder: object) -> dict[str, object]:
    return {name: (value, _code(value)) for name, value in vars(holder).items() if _is_code(value)}
