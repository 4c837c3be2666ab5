"""Checks Python files against source rules, from their syntax trees alone.

The arguments are the rules, as JSON, and the files. It prints `FILE:LINE: finding`
for each offence, as a linter would.
"""

from __future__ import annotations

import ast
import json
import sys
from collections.abc import Iterator
from typing import Any

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Spelled(ast.NodeTransformer):
    """Makes code of the literal strings that stand for code, as in `eval("print(1)")`."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name, texts = getattr(node.func, "id", ""), [literal(a) for a in node.args]
        if name == "getattr" and len(texts) > 1 and texts[1]:
            return ast.copy_location(ast.Attribute(node.args[0], texts[1], ast.Load()), node)
        if name in ("eval", "exec") and texts:
            try:
                code: Any = ast.parse(texts[0].strip())
            except (SyntaxError, ValueError):
                return node
            for inner in ast.walk(code):
                ast.copy_location(inner, node)
            node.args[0] = self.visit(code)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if getattr(node.value, "id", "") == "__builtins__":
            key = literal(node.slice)
            return ast.copy_location(ast.Attribute(node.value, key, ast.Load()), node)
        return self.generic_visit(node)


def literal(node: ast.AST) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def variables(statement: ast.stmt) -> set[str]:
    nodes = list(ast.walk(statement))
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return stored | {n.arg for n in nodes if isinstance(n, ast.arg)}


class Source:
    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            self.tree = Spelled().visit(ast.parse(file.read(), path))
        self.nodes = list(ast.walk(self.tree))
        self.functions = {n.name for n in self.tree.body if isinstance(n, FUNCTIONS)}
        self.aliases: dict[str, str] = {"__builtins__": "builtins"}
        self.starred: list[str] = []
        for node in self.nodes:
            if isinstance(node, ast.Import):
                self.aliases.update((a.asname, a.name) for a in node.names if a.asname)
            elif isinstance(node, ast.ImportFrom):
                for a in node.names:
                    self.aliases[a.asname or a.name] = f"{node.module}.{a.name}"
                    if a.name == "*":
                        self.starred.append(f"{node.module}.")

    def meanings(self, node: ast.AST) -> set[str]:
        """The full names that an expression may stand for, seen past import aliases."""
        names = set()
        if isinstance(node, ast.Name) and node.id not in self.functions:
            names = {self.aliases.get(node.id, node.id)}
            names |= {module + node.id for module in self.starred}
        elif isinstance(node, ast.Attribute):
            names = {f"{o}.{node.attr}" for o in self.meanings(node.value) | {""}}
        return {n.replace("builtins.", "", 1) for n in names}

    def calls(self, forbidden: set[str]) -> Iterator[tuple[int, str]]:
        """Passing a function on counts too, unless a variable there has its name."""
        called = {node.func for node in self.nodes if isinstance(node, ast.Call)}
        body = self.tree.body
        shared = {name for s in body if not isinstance(s, FUNCTIONS) for name in variables(s)}
        for statement in body:
            shadowed = shared | variables(statement)
            for node in ast.walk(statement):
                if not isinstance(node, (ast.Name, ast.Attribute)):
                    continue
                for name in self.meanings(node) & forbidden:
                    if node in called:
                        yield node.lineno, f"calls {name}, which is not allowed"
                    elif name not in shadowed and isinstance(node.ctx, ast.Load):
                        yield node.lineno, f"uses {name}, which is not allowed"

    def imports(self) -> Iterator[tuple[int, str]]:
        for node in self.nodes:
            if isinstance(node, ast.Import):
                yield from ((node.lineno, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((node.lineno, f"{node.module or ''}.{a.name}") for a in node.names)
            elif isinstance(node, ast.Call) and node.args:
                if self.meanings(node.func) & {"__import__", "importlib.import_module"}:
                    first = node.args[0]
                    known = isinstance(first, ast.Constant)
                    yield node.lineno, str(getattr(first, "value", "") if known else "a module")

    def kind(self, statement: ast.stmt) -> str:
        """A top-level statement's kind, as the rules name it."""
        if isinstance(statement, FUNCTIONS):
            return "function"
        if isinstance(statement, ast.ClassDef):
            return "class"
        if isinstance(statement, (ast.Import, ast.ImportFrom)):
            return "import"
        if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
            return "docstring"
        if isinstance(statement, ast.If) and "'__main__'" in ast.dump(statement.test):
            return "main-guard"
        if isinstance(statement, (ast.Assign, ast.AnnAssign)):
            calls = (n for n in ast.walk(statement) if isinstance(n, ast.Call))
            called = {getattr(n, "id", "") for c in calls for n in (c.func, *c.args)}
            if not called & {*self.functions, "print", "input"}:
                return "constant"
        return "code"

    def findings(self, rules: dict[str, Any]) -> Iterator[tuple[int, str]]:
        yield from self.calls(set(rules["forbidden_calls"]))
        allowed = rules["allowed_imports"]
        for line, name in self.imports():
            unlisted = allowed is not None and not is_among(name, allowed)
            if unlisted or is_among(name, rules["forbidden_imports"]):
                yield line, f"imports {name}, which is not allowed"
        for statement in self.tree.body if rules["top_level"] is not None else []:
            kind = self.kind(statement)
            if kind not in [*rules["top_level"], "import"]:
                what = "code" if kind == "code" else "a " + kind.replace("-", " ")
                yield statement.lineno, f"has {what} at the top level, which is not allowed"


def is_among(name: str, modules: list[str]) -> bool:
    return any(f"{name}.".startswith(f"{module}.") for module in modules)


def main(rules: str, *paths: str) -> None:
    sys.setrecursionlimit(10_000)  # A long chain of `elif` is a deep tree.
    for path in paths:
        for line, finding in sorted(Source(path).findings(json.loads(rules))):
            print(f"{path}:{line}: {finding}")


main(*sys.argv[1:])
