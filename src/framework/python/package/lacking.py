"""Lets a test file load when the submission lacks a name. Only the tests that use it fail."""

from __future__ import annotations

import dis
import inspect
import sys
from collections.abc import Iterable
from traceback import walk_tb
from types import CodeType, TracebackType
from typing import Any, NoReturn

from .session import ROOT, Session


class LackError(AttributeError):
    def __init__(self, failure: dict[str, Any]) -> None:
        super().__init__("{owner} has nothing named {name}".format(**failure["lack"]))
        self.failure = failure


class Lacking:
    """Stands in for a name that the submission lacks, and fails each test that uses it."""

    def __init__(self, lacks: Lacks, failure: dict[str, Any]) -> None:
        self._lacks, self._failure = lacks, failure

    def __call__(self, *_: object, **__: object) -> NoReturn:
        self._lacks.used = self._lacks.used or self._failure
        raise LackError(self._failure)

    __getattr__ = __eq__ = __ne__ = __bool__ = __iter__ = __getitem__ = __mro_entries__ = __call__
    __len__ = __index__ = __lt__ = __gt__ = __add__ = __radd__ = __sub__ = __rsub__ = __call__
    __mul__ = __rmul__ = __neg__ = __or__ = __ror__ = __call__
    __hash__ = object.__hash__


class Lacks:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._has_any = False
        self.imported_whole = ""
        # The failure of the running test, if it has used a stand-in, even one that it caught.
        self.used: dict[str, Any] | None = None

    def imported(self, module: str, name: str) -> Any:
        """Does the work of `from module import name`."""
        found = __import__(module, fromlist=[name])
        if hasattr(found, name):
            return getattr(found, name)
        return self.stand_in(_failure(f"{module.replace('.', '/')}.py", name))

    def stand_in(self, failure: dict[str, Any]) -> Lacking:
        self._has_any = True
        return Lacking(self, failure)

    def cause(self, error: BaseException | None, is_in_tests: bool) -> dict[str, Any] | None:
        """The failure, if an error comes of something that the submission lacks."""
        if isinstance(error, LackError):
            return error.failure
        # From 3.10 on, Python names the variable, or the object and its attribute. A variable is
        # the submission's to define in a file that imports everything from it.
        name, holder = getattr(error, "name", None), getattr(error, "obj", None)
        if isinstance(error, NameError) and name and self.imported_whole and is_in_tests:
            return _failure(f"{self.imported_whole.replace('.', '/')}.py", name)
        if not (isinstance(error, AttributeError) and name and is_in_tests):
            return None
        kind = holder if isinstance(holder, type) else type(holder)
        module = holder if inspect.ismodule(holder) else sys.modules.get(kind.__module__)
        path = getattr(module, "__file__", None) or ""
        if not self._session.is_submitted(path):
            return None
        return _failure(path[len(ROOT) + 1 :] if module is holder else kind.__name__, name)

    def start(self, function: Any, fixtures: Iterable[str], parameters: Iterable[object]) -> None:
        """A test that is given a stand-in fails, even if all that it does with one goes well."""
        self.used = None
        function = inspect.unwrap(function) if self._has_any and function else None
        if hasattr(function, "__code__"):
            names = [*_globals_of(function.__code__), *fixtures]
            for value in [*map(function.__globals__.get, names), *parameters]:
                if type(value) is Lacking:
                    self.used = self.used or value._failure


class Defining:
    """Surrounds one definition in a test file. If it needs what is lacking, it alone is lost."""

    def __init__(self, lacks: Lacks, session: Session, scope: str, names: tuple[str, ...]) -> None:
        self._lacks, self._session, self._scope, self._names = lacks, session, scope, names

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, trace: TracebackType | None) -> bool:
        calls = [frame.f_code.co_filename for frame, _ in walk_tb(trace)]
        failure = self._lacks.cause(error, not any(map(self._session.is_submitted, calls)))
        if not (failure and trace):
            return False
        if self._scope:
            self._session.broken(self._scope, {**failure, "stage": "test"})
        trace.tb_frame.f_globals.update(
            {name: self._lacks.stand_in(failure) for name in self._names}
        )
        return True


def _failure(owner: str, name: str) -> dict[str, Any]:
    return {"kind": "lacking", "lack": {"owner": owner, "name": name}}


def _globals_of(code: CodeType) -> list[str]:
    return [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]
