"""Makes Python run a notebook's script a cell at a time, whether it is started or imported.

This is found as `sitecustomize` through PYTHONPATH. The script itself then needs no code of ours,
so a test that reads it sees only what the student wrote.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader

TYPE_CHECKING = False  # Importing `typing` would slow every case.
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

HEADING = b"# ---- cell "
compile_source = SourceFileLoader.source_to_code


def source_to_code(loader: SourceFileLoader, data: Any, path: Any, *rest: Any, **named: Any) -> Any:
    if not (isinstance(data, bytes) and data.startswith(HEADING)):
        return compile_source(loader, data, path, *rest, **named)
    start = f"__import__('fairmark_notebook').run(globals(), {os.fspath(path)!r})"
    return compile(start, "<notebook>", "exec", dont_inherit=True)


class MainLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType | None:
        return self.source_to_code(self.get_data(self.path), self.path)


class MainFinder:
    """Python offers the script that it is started on to each path hook, as it might be a zip."""

    def __init__(self, path: str) -> None:
        if not (path.endswith(".py") and os.path.isfile(path)):
            raise ImportError
        with open(path, "rb") as file:
            if file.read(len(HEADING)) != HEADING:
                raise ImportError
        self.path = os.path.abspath(path)

    def find_spec(self, name: str, target: object = None) -> ModuleSpec | None:
        spec = ModuleSpec(name, MainLoader(name, self.path), origin=self.path)
        return spec if name == "__main__" else None


def main() -> None:
    # The package is imported before its folder leaves the path, where it would hide other hooks.
    __import__("fairmark_notebook")
    sys.path.remove(os.path.dirname(__file__))
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this
    setattr(SourceFileLoader, "source_to_code", source_to_code)  # noqa: B010
    sys.path_hooks.insert(0, MainFinder)


main()
