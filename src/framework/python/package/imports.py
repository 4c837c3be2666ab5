"""Decides whose module an import gets, when the submission and a library have one of that name.

The tests get the submission's only if it is one that they are meant to test: an exercise may well
ask for queue.py. Any other, such as a student's own random.py, is seen only by the submission.
"""

from __future__ import annotations

import ast
import builtins
import importlib.util
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

from .guard import Guard
from .session import ROOT, Session


def submitted(session: Session) -> set[str]:
    """The submission's top-level modules and packages."""
    paths = [path for path in session.request.all("source") if path.endswith(".py")]
    return {path[: -len(".py")].partition("/")[0] for path in paths}


def arrange(session: Session, guard: Guard) -> None:
    libraries = list(sys.path)
    others = {name for name in submitted(session) - session.uses if name.isidentifier()}
    clashing = {name for name in others if name in sys.modules or importlib.util.find_spec(name)}

    class Rewriter(SourceFileLoader):
        def get_code(self, fullname: str) -> CodeType:
            tree = ast.parse(self.get_data(self.path), self.path)
            guard.rewrite(tree, self.path)
            return compile(tree, self.path, "exec", dont_inherit=True)

    class Finder:
        @staticmethod
        def find_spec(
            name: str, path: Sequence[str] | None, target: ModuleType | None = None
        ) -> ModuleSpec | None:
            if name in session.uses:
                # A library of the same name must never be tested in place of a missing file.
                spec = PathFinder.find_spec(name, [ROOT])
                if spec is None:
                    raise ModuleNotFoundError(f"No module named {name!r}", name=name)
                return spec
            spec = PathFinder.find_spec(name, libraries if name in clashing else path)
            if spec and spec.origin and spec.origin in session.course:
                spec.loader = Rewriter(name, spec.origin)
                return spec
            return spec if name in clashing else None

    for name in [name for name in sys.modules if name.partition(".")[0] in session.uses]:
        del sys.modules[name]
    # pytest's own finder stays first, since it rewrites the tests' assertions.
    sys.meta_path.insert(sys.meta_path.index(importlib.machinery.BuiltinImporter), Finder)
    folders = sorted({os.path.dirname(path) for path in session.course if path.endswith(".py")})
    sys.path[:0] = [*folders, ROOT]
    if clashing:
        _keep_for_submission(clashing, session)


def _keep_for_submission(names: set[str], session: Session) -> None:
    usual = builtins.__import__

    def choose(name: str, globals: Any = None, *rest: Any, **named: Any) -> ModuleType:
        importer = (globals or {}).get("__file__") or ""
        path = os.path.join(ROOT, f"{name}.py")
        is_own = importer.startswith(ROOT) and importer not in session.course
        if not (is_own and name in names and os.path.exists(path)):
            return usual(name, globals, *rest, **named)
        alias = f"submitted_{name}"
        if alias not in sys.modules:
            loader = SourceFileLoader(alias, path)
            spec = importlib.util.spec_from_file_location(alias, path, loader=loader)
            sys.modules[alias] = importlib.util.module_from_spec(spec or ModuleSpec(alias, loader))
            loader.exec_module(sys.modules[alias])
        return sys.modules[alias]

    vars(builtins)["__import__"] = choose


def load(path: str) -> ModuleType:
    """Imports one of the course's files, as part of its package if it is in one."""
    *folders, name = path[: -len(".py")].split("/")
    while folders and os.path.exists(os.path.join(ROOT, *folders, "__init__.py")):
        name = f"{folders.pop()}.{name}"
    sys.path.insert(0, os.path.join(ROOT, *folders))
    # Another folder's test file may have the same name.
    if getattr(sys.modules.get(name), "__file__", "") != os.path.join(ROOT, *path.split("/")):
        sys.modules.pop(name, None)
    return importlib.import_module(name)
