"""Fails a test that passed only by a trick: a patched assertion, or an object that equals anything.

It also lets a test file load when the submission lacks one of the names that it imports.
"""

from __future__ import annotations

import ast
import builtins
import dis
import inspect
import math
import re
import sys
from itertools import islice
from types import CodeType, FunctionType
from typing import Any, NoReturn

from .session import ROOT, Session, failure

# Rewritten test files reach the guard by this name, which no source code can spell.
HANDLE = "@fairmark"
FRAMEWORK = (
    *("unittest", "unittest.case", "unittest.suite", "unittest.result", "doctest", "pytest"),
    *("_pytest.runner", "_pytest.reports", "_pytest.python", "_pytest.unittest"),
    *("_pytest.python_api", "_pytest.approx", "_pytest.raises", "_pytest.outcomes"),
)
OFTEN_REPLACED = {"input", "print", "open", "exit", "quit", "help", "__import__", "_"}
PLAIN = frozenset([int, float, str, bool, bytes, complex, type(None)])
MOST_ITEMS = 50


class Guard:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._framework: list[tuple[Any, dict[str, object]]] = []
        self._basics: list[tuple[Any, dict[str, object]]] = []
        self._patched_on_load: str | None = None
        self._objection: dict[str, Any] | None = None
        self._tests_use_any = self._lacks_names = False
        self._set_by_tests: set[str] = set()
        self._instance: object = None
        setattr(builtins, HANDLE, self)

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

    def start(self, test: dict[str, Any], function: Any) -> None:
        self._objection, self._instance = None, getattr(function, "__self__", None)
        self._session.start(test)
        function = inspect.unwrap(function) if self._lacks_names and function else None
        if hasattr(function, "__code__"):
            for step in dis.get_instructions(function):
                value = step.opname == "LOAD_GLOBAL" and function.__globals__.get(step.argval)
                if type(value) is Lacking:
                    self.reject("lacking", value.words)

    def end(self, found: dict[str, Any] | None, score: object = None) -> None:
        patched = self._patched_on_load or self._patched(self._framework) or self._overridden()
        objection = failure("patched", patched) if patched else self._objection
        self._session.end(objection or found, None if objection else score)

    def reject(self, kind: str, text: str) -> None:
        self._objection = self._objection or failure(kind, text)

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
                    if self._is_submitted(getattr(_code(value), "co_filename", "")):
                        return str(name)
        return None

    def _is_submitted(self, path: str) -> bool:
        return path.startswith(ROOT) and path not in self._session.course

    def compared(self, value: Any, depth: int = 3) -> Any:
        """Each side of a test's comparison passes through here."""
        kind = type(value)
        if kind in PLAIN:
            return value
        if kind in (list, tuple, set, frozenset, dict):
            for item in islice(value.values() if kind is dict else value, MOST_ITEMS * (depth > 0)):
                if type(item) not in PLAIN:
                    self.compared(item, depth - 1)
        elif self._is_from_submission(kind) and _equals_anything(value):
            self.reject("always-equal", kind.__name__)
        return value

    def _is_from_submission(self, kind: type) -> bool:
        if kind.__module__ == "unittest.mock":
            return not self._tests_use_any
        source = getattr(sys.modules.get(kind.__module__), "__file__", None)
        if source is None:
            return kind.__module__ not in sys.builtin_module_names
        return self._is_submitted(source)

    def imported(self, module: str, name: str) -> Any:
        """Does the work of `from module import name`."""
        found = __import__(module, fromlist=[name])
        if hasattr(found, name):
            return getattr(found, name)
        self._lacks_names = True
        return Lacking(self, f"{module.replace('.', '/')}.py has nothing named {name}")

    def import_all(self, module: str) -> None:
        """Does the work of `from module import *`, but leaves the framework's names alone."""
        found, names = __import__(module, fromlist=["*"]), sys._getframe(1).f_globals
        public = [name for name in vars(found) if not name.startswith("_")]
        for name in getattr(found, "__all__", public):
            old = names.get(name)
            home = getattr(old, "__name__" if inspect.ismodule(old) else "__module__", None)
            if home not in FRAMEWORK:
                names[name] = getattr(found, name)

    def rewrite(self, tree: ast.Module) -> None:
        """Sends a course file's comparisons, and its imports of the submission, through here."""
        for node in list(ast.walk(tree)):
            if "ANY" in (getattr(node, key, None) for key in ("id", "attr", "name")):
                self._tests_use_any = True
            # The tests may patch whatever they like, by assignment or by a name in a string.
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                self._set_by_tests.add(node.attr)
            elif isinstance(node, ast.Call) and re.search("patch|setattr", ast.dump(node.func)):
                names = [getattr(argument, "value", None) for argument in node.args]
                self._set_by_tests |= {n.rpartition(".")[2] for n in names if isinstance(n, str)}
            if isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.Eq, ast.In)):
                node.left = _call("compared", node.left, node.left)
                node.comparators = [_call("compared", side, side) for side in node.comparators]
            elif isinstance(node, ast.Call) and _is_assertion_of_equality(node.func):
                node.args = [
                    side if isinstance(side, ast.Starred) else _call("compared", side, side)
                    for side in node.args
                ]
        tree.body = [new for old in tree.body for new in self._one_name_at_a_time(old)]

    def _one_name_at_a_time(self, node: ast.stmt) -> list[ast.stmt]:
        if not isinstance(node, ast.ImportFrom) or node.level:
            return [node]
        if (node.module or "").partition(".")[0] not in self._session.uses:
            return [node]
        if node.names[0].name == "*":
            everything = ast.Expr(_call("import_all", node, ast.Constant(node.module)))
            return [ast.fix_missing_locations(ast.copy_location(everything, node))]
        statements: list[ast.stmt] = []
        for alias in node.names:
            value = _call("imported", node, ast.Constant(node.module), ast.Constant(alias.name))
            statement = ast.Assign([ast.Name(alias.asname or alias.name, ast.Store())], value)
            statements.append(ast.fix_missing_locations(ast.copy_location(statement, node)))
        return statements


class Lacking:
    """Stands in for a name that the submission lacks, and fails each test that uses it."""

    def __init__(self, guard: Guard, words: str) -> None:
        self._guard, self.words = guard, words

    def __call__(self, *_: object, **__: object) -> NoReturn:
        self._guard.reject("lacking", self.words)
        raise AttributeError(self.words)

    __getattr__ = __eq__ = __ne__ = __bool__ = __iter__ = __getitem__ = __mro_entries__ = __call__
    __hash__ = object.__hash__


def _is_code(value: object) -> bool:
    return callable(value) or isinstance(value, (classmethod, staticmethod, property))


def _code(value: object) -> CodeType | None:
    return value.__code__ if isinstance(value, FunctionType) else None


def _callables(holder: object) -> dict[str, object]:
    return {name: (value, _code(value)) for name, value in vars(holder).items() if _is_code(value)}


def _equals_anything(value: Any) -> bool:
    texts = ["\0one", "\0other"] if isinstance(value, str) else [object()]
    for strangers in (texts, [-(7**40), 7**40]):
        try:
            if all((value == stranger) is True for stranger in strangers):
                return True
        except Exception:
            continue
    return False


def _is_assertion_of_equality(function: ast.expr) -> bool:
    name = function.attr if isinstance(function, ast.Attribute) else ""
    return name.startswith("assert") and "Not" not in name and ("Equal" in name or name[6:] == "In")


def _call(method: str, place: ast.AST, *arguments: ast.expr) -> ast.expr:
    function = ast.Attribute(ast.Name(HANDLE, ast.Load()), method, ast.Load())
    call = ast.Call(function, list(arguments), [])
    for new in (call, function, function.value):
        ast.copy_location(new, place)
    return call
