"""Prints what CPython's own parser finds in some of its library's files, for twin.rs."""

from __future__ import annotations

import ast
import importlib.util
import json
import sys
from collections import Counter

KINDS: dict[str, tuple[type[ast.AST], ...]] = {
    "loop": (ast.For, ast.AsyncFor, ast.While, ast.comprehension),
    "comprehension": (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp),
    "lambda": (ast.Lambda,),
    "break": (ast.Break,),
    "global": (ast.Global,),
    "call": (ast.Call,),
    "class": (ast.ClassDef,),
}


def operators(node: ast.AST) -> int:
    if isinstance(node, ast.BoolOp):
        return len(node.values) - 1
    if isinstance(node, ast.Compare):
        return len(node.ops)
    return int(isinstance(node, (ast.BinOp, ast.UnaryOp, ast.AugAssign)))


def describe(path: str) -> dict[str, object]:
    with open(path, "rb") as file:
        nodes = list(ast.walk(ast.parse(file.read())))
    counts = Counter({kind: 0 for kind in KINDS})
    counts.update(kind for kind, types in KINDS.items() for n in nodes if isinstance(n, types))
    counts["operator"] = sum(map(operators, nodes))
    functions = (ast.FunctionDef, ast.AsyncFunctionDef)
    imports = [a.name for n in nodes if isinstance(n, ast.Import) for a in n.names] + [
        f"{'.' * n.level}{n.module or ''}".rstrip(".") + f".{a.name}"
        for n in nodes
        if isinstance(n, ast.ImportFrom) and n.module != "__future__"
        for a in n.names
    ]
    return {
        "path": path,
        "counts": counts,
        "functions": sorted((n.lineno, n.name) for n in nodes if isinstance(n, functions)),
        "imports": sorted(imports),
    }


specs = map(importlib.util.find_spec, sys.argv[1:])
print(json.dumps([describe(spec.origin) for spec in specs if spec and spec.origin]))
