"""What `fairmark record` learns from the source of the tests and of the reference."""

from __future__ import annotations

import ast
import importlib.metadata
import importlib.util
import re
from collections.abc import Iterator

from . import imports
from .session import Session

IMPORT = re.compile(r"(?m)^\s*(?:>>> *)?(?:from +(\w+)[\w.]* +import|import +([\w., ]+))")


def describe(session: Session) -> None:
    request = session.request
    copies = [f".fairmark/copies/{path}" for path in request.all("copy")]
    tests = "\n".join(map(_text, request.all("course") + copies))
    own = imports.submitted(session)
    session.uses |= own & _imported(tests)
    for name in sorted(session.uses):
        session.send(uses=name)
    reference = "\n".join(_text(path) for path in request.all("source") if path.endswith(".py"))
    packages: dict[str, list[str]] = getattr(importlib.metadata, "packages_distributions", dict)()
    for module in sorted({request.one("framework"), *_imported(f"{tests}\n{reference}")} - own):
        spec = importlib.util.find_spec(module) if module != "__main__" else None
        if spec and re.search("(site|dist)-packages", str(spec)):
            session.send(needs={"module": module, "package": packages.get(module, [module])[0]})
    for path in request.all("course"):
        if path.endswith(".py") and path in request.all("file"):
            try:
                members = list(_members(ast.parse(_text(path)).body, ""))
            except SyntaxError:
                continue  # The framework will report it.
            for member in members:
                session.send(member={"file": path, **member})


def _text(path: str) -> str:
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return file.read()


def _imported(text: str) -> set[str]:
    names = [name for one, many in IMPORT.findall(text) for name in (one or many).split(",")]
    return {re.split(r"\W", name.strip())[0] for name in names} - {""}


def _members(body: list[ast.stmt], owner: str) -> Iterator[dict[str, object]]:
    """The functions, classes and variables of a file or a class, with their lines."""
    for node in body:
        name = getattr(node, "name", None)
        if isinstance(node, (ast.Assign, ast.AnnAssign)):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            name = getattr(target, "id", None)
        elif isinstance(node, (ast.Import, ast.ImportFrom)) and len(node.names) == 1:
            name = (node.names[0].asname or node.names[0].name).strip("*")
        if name:
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            yield {"owner": owner, "name": name, "lines": [first, node.end_lineno]}
        if isinstance(node, ast.ClassDef):
            yield from _members(node.body, node.name)
        elif isinstance(node, (ast.If, ast.Try, ast.With)):
            yield from _members(node.body, owner)
