"""Sends a course file's comparisons, definitions and imports through the guard."""

from __future__ import annotations

import ast
import re

# Rewritten files reach the guard by this name, which no source code can spell.
HANDLE = "@fairmark"
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
# A framework uses these with no test naming them, so without one a test might check too little.
IMPLICIT = re.compile(r"(?i)set_?up|tear_?down|pytest|load_tests|__")


def rewrite(tree: ast.Module, path: str, modules: set[str]) -> None:
    """`path` starts the ids of the file's tests, and `modules` are the submission's."""
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.Eq, ast.In)):
            node.left = _call("compared", node.left, node.left)
            node.comparators = [_call("compared", side, side) for side in node.comparators]
        elif isinstance(node, ast.Call) and _is_assertion_of_equality(node.func):
            node.args = [
                side if isinstance(side, ast.Starred) else _call("compared", side, side)
                for side in node.args
            ]
    body = [_surrounded(node, path, is_top=True) for node in tree.body]
    tree.body = [new for old in body for new in _one_name_at_a_time(old, modules)]


def names_set_by(tree: ast.Module) -> set[str]:
    """The attributes that a file patches, by assignment or by a name in a string."""
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            names.add(node.attr)
        elif isinstance(node, ast.Call) and re.search("patch|setattr", ast.dump(node.func)):
            texts = [getattr(argument, "value", None) for argument in node.args]
            names |= {text.rpartition(".")[2] for text in texts if isinstance(text, str)}
    return names


def mentions(tree: ast.Module, name: str) -> bool:
    keys = ("id", "attr", "name")
    return any(getattr(node, key, None) == name for node in ast.walk(tree) for key in keys)


def _surrounded(node: ast.stmt, holder: str, is_top: bool) -> ast.stmt:
    """A definition, in the `with` block that keeps a lacking name from costing the whole file."""
    scope, names = "", []
    if isinstance(node, DEFINITIONS):
        if isinstance(node, ast.ClassDef):
            node.body = [_surrounded(it, f"{holder}::{node.name}", False) for it in node.body]
        is_test = node.name.lower().startswith("test")
        is_automatic = any("autouse" in ast.dump(mark) for mark in node.decorator_list)
        if is_automatic or not (is_top or is_test):
            return node
        scope, names = f"{holder}::{node.name}", [] if is_test else [node.name]
    elif is_top and isinstance(node, (ast.Assign, ast.AnnAssign)):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        parts = [part for target in targets for part in ast.walk(target)]
        if not any(isinstance(part, (ast.Attribute, ast.Subscript)) for part in parts):
            names = [part.id for part in parts if isinstance(part, ast.Name)]
    if not (scope or names) or any(map(IMPLICIT.match, names)):
        return node
    guard = _call("defining", node, *map(ast.Constant, [scope, *names]))
    block = ast.With([ast.withitem(guard, None)], [node])
    return ast.fix_missing_locations(ast.copy_location(block, node))


def _one_name_at_a_time(node: ast.stmt, modules: set[str]) -> list[ast.stmt]:
    if not isinstance(node, ast.ImportFrom) or node.level:
        return [node]
    if (node.module or "").partition(".")[0] not in modules:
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


def _is_assertion_of_equality(function: ast.expr) -> bool:
    name = function.attr if isinstance(function, ast.Attribute) else ""
    return name.startswith("assert") and "Not" not in name and ("Equal" in name or name[6:] == "In")


def _call(method: str, place: ast.AST, *arguments: ast.expr) -> ast.expr:
    function = ast.Attribute(ast.Name(HANDLE, ast.Load()), method, ast.Load())
    call = ast.Call(function, list(arguments), [])
    for new in (call, function, function.value):
        ast.copy_location(new, place)
    return call
