"""Tells the variables that a file's functions need from those that its test code left behind."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterator
from typing import Any

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
# The place of the argument that is a function or a class, for the built-ins that take one.
TAKES_A_CALLABLE = {"isinstance": 1, "issubclass": 1, "map": 0, "filter": 0, "defaultdict": 0}


def assigns_what_is_needed(statement: ast.stmt, tree: ast.Module) -> bool:
    needed = {use.id for use in uses_in_functions(tree)}
    return not needed.isdisjoint(bound_in(statement))


def take_back(
    names: dict[str, Any], defined: dict[str, Any], tree: ast.Module, asked: list[ast.Module]
) -> None:
    """Undoes an assignment such as `sum = total(items)`, `area = area(3)` or `time = time.time()`.

    That is done only if the functions and the lines that are `asked` use the name as nothing but a
    function, a class or a module, so it cannot break work that the variable is part of.
    """
    uses = list(uses_in_functions(tree))
    for line in asked:
        uses += free_names(line)
    nodes = [node for part in [tree, *asked] for node in ast.walk(part)]
    meant = {use for node in nodes for use in callables(node)}
    for node in nodes:
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            name = node.value.id
            if hasattr(defined.get(name), node.attr) and not hasattr(names.get(name), node.attr):
                meant.add(node.value)
    variables = {use.id for use in uses if use not in meant}
    for name in {use.id for use in uses} - variables:
        if name in names and not callable(names[name]):
            if name in defined:
                names[name] = defined[name]
            elif hasattr(builtins, name):
                del names[name]


def uses_in_functions(tree: ast.AST) -> Iterator[ast.Name]:
    for node in ast.iter_child_nodes(tree):
        yield from free_names(node) if isinstance(node, FUNCTIONS) else uses_in_functions(node)


def free_names(code: ast.AST) -> Iterator[ast.Name]:
    """Each use of a name that the code does not bind for itself. Annotations are no uses."""
    nodes = list(ast.walk(code))
    declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    own = bound_in(code) - declared
    hints = (getattr(node, field, None) for node in nodes for field in ("annotation", "returns"))
    in_hints = {node for hint in hints if hint for node in ast.walk(hint)}
    for node in nodes:
        if isinstance(node, ast.Name) and node.id not in own and node not in in_hints:
            yield node


def bound_in(code: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(code):
        if isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
    return names


def callables(node: ast.AST) -> Iterator[ast.AST]:
    """The parts of an expression that only a function or a class can be."""
    if isinstance(node, ast.Call):
        yield node.func
        yield from (keyword.value for keyword in node.keywords if keyword.arg == "key")
        place = TAKES_A_CALLABLE.get(getattr(node.func, "id", ""), len(node.args))
        for argument in node.args[place : place + 1]:
            yield from getattr(argument, "elts", [argument])
    elif isinstance(node, ast.Compare) and isinstance(node.left, ast.Call):
        if getattr(node.left.func, "id", "") == "type":
            yield from node.comparators
