"""Runs doctests. A text file is one test, and so is each docstring of a Python file."""

from __future__ import annotations

import ast
import doctest
import importlib
import os
import re
from collections.abc import Callable, Iterator
from typing import Any

from . import imports
from .guard import Guard
from .session import Session, failure, failure_from

TEXT = (".txt", ".rst", ".md", ".doctest", ".test")
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def run(session: Session, guard: Guard, admit_submission: Callable[[], None]) -> None:
    admit_submission()
    tests = []
    for path in session.request.all("file"):
        try:
            tests += [(path, test) for test in _tests_in(path, session) if test.examples]
        except BaseException as error:
            session.broken(_label(path, session), failure_from(error))
    guard.loaded()
    names = [f"{_label(path, session)}::{test.name}" for path, test in tests]
    for (path, test), identity in zip(tests, session.request.identify(names)):
        if session.request.wants(identity["id"]):
            guard.start({**identity, "file": path}, None)
            guard.end(_first_failure(test))


def _label(path: str, session: Session) -> str:
    """An export moves the course's copy of a submitted file, so ids leave its folder out."""
    return os.path.basename(path) if path in session.request.all("copy") else path


def _tests_in(path: str, session: Session) -> Iterator[doctest.DocTest]:
    stem, extension = os.path.splitext(os.path.basename(path))
    parser = doctest.DocTestParser()
    if path in session.request.all("copy"):
        # The course's copy of the submitted file gives the examples, and is never run.
        tree = ast.parse(_read(f".fairmark/copies/{path}"))
        names = vars(importlib.import_module(stem))
        for name, docstring in _docstrings(tree, stem):
            yield parser.get_doctest(docstring, names, name, path, None)
        if session.request.is_survey:
            for first, last in _code(tree):
                session.send(cut={"file": path, "lines": [first, last]})
    elif extension == ".py":
        yield from doctest.DocTestFinder().find(imports.load(path))
    elif extension in TEXT and ">>>" in _read(path):
        text, main = _read(path), session.request.all("source")[0][: -len(".py")]
        imports_it = re.search(rf"\b(from|import) .*\b{re.escape(main)}\b", text)
        names = {} if imports_it else vars(importlib.import_module(main.replace("/", ".")))
        # Without this, the fence that ends a block of Markdown would be expected as output.
        text = re.sub(r"(?m)^\s*```.*$", "", text) if extension == ".md" else text
        yield parser.get_doctest(text, {**names, "__name__": "__main__"}, stem, path, 0)


def _read(path: str) -> str:
    with open(path, encoding="utf-8-sig") as file:
        return file.read()


def _docstrings(node: Any, name: str) -> Iterator[tuple[str, str]]:
    yield name, ast.get_docstring(node, clean=False) or ""
    for child in node.body:
        if isinstance(child, DEFINITIONS):
            yield from _docstrings(child, f"{name}.{child.name}")


def _code(node: Any) -> Iterator[tuple[int, int]]:
    """The ranges of lines that hold neither a docstring with examples nor a heading of one."""
    has_docstring = ast.get_docstring(node) is not None
    after = node.body[0].end_lineno if has_docstring else getattr(node, "lineno", 0)
    for child in node.body[has_docstring:]:
        if isinstance(child, DEFINITIONS) and any(">>>" in d for _, d in _docstrings(child, "")):
            yield from _code(child)
        else:
            is_first = child is node.body[0] and hasattr(node, "lineno")
            decorators = getattr(child, "decorator_list", [])
            first = min(part.lineno for part in [child, *decorators]) if is_first else after + 1
            yield first, child.end_lineno
        after = child.end_lineno


def _first_failure(test: doctest.DocTest) -> dict[str, Any] | None:
    try:
        doctest.DebugRunner(verbose=False).run(test)
    except doctest.DocTestFailure as wrong:
        source = wrong.example.source.strip()
        expected, got = wrong.example.want.rstrip(), wrong.got.rstrip()
        shown = [_as_typed(test, wrong.example), "expected:", _indented(expected)]
        shown += ["but got:", _indented(got)]
        summary = f"{source.splitlines()[0]} does not give what the example shows"
        return failure("asserted", "\n".join([summary, *shown]))
    except doctest.UnexpectedException as raised:
        found = failure_from(raised.exc_info[1])
        found["text"] += "\n" + _as_typed(test, raised.example)
        return found
    return None


def _as_typed(test: doctest.DocTest, last: doctest.Example) -> str:
    """The example that failed, after the few that led up to it."""
    index = next(n for n, example in enumerate(test.examples) if example is last)
    examples = test.examples[max(index - 4, 0) : index + 1]
    return "\n".join(">>> " + e.source.rstrip().replace("\n", "\n... ") for e in examples)


def _indented(text: str) -> str:
    return "\n".join(f"    {line}" for line in (text or "(nothing)").splitlines()[:8])
