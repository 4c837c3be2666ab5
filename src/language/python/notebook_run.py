"""Runs a notebook's cells in order. A cell that fails does not stop the later ones.

This text is appended to the notebook's script, whose own lines are commented out, so the file
behaves the same whether it is run or imported.
"""

import ast
import builtins
import linecache
import sys
from bisect import bisect


def run_cells(names: "dict[str, object]") -> None:
    path, is_main = str(names["__file__"]), names["__name__"] == "__main__"
    with open(path, encoding="utf-8") as file:
        lines = [line[3:] for line in file if line.startswith("#| ")]
    # Tracebacks and `inspect` then show the code, and not the comments that hold it.
    linecache.cache[path] = (0, None, lines, path)
    vars(builtins).setdefault("display", lambda *values, **options: None)
    headings = [n for n, line in enumerate(lines, 1) if line.startswith("# ---- cell ")]
    futures: list[ast.stmt] = []
    cells: dict[int, list[ast.stmt]] = {}
    for statement in ast.parse("".join(lines), path).body:
        if getattr(statement, "module", "") == "__future__":
            futures.append(statement)
        else:
            # Tests that import it need only the definitions, so there each statement stands alone.
            unit = bisect(headings, statement.lineno) if is_main else len(cells)
            cells.setdefault(unit, []).append(statement)
    failures = []
    for cell in cells.values():
        try:
            exec(compile(ast.Module([*futures, *cell], []), path, "exec"), names)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            if is_main and isinstance(error, SystemExit):
                raise
            failures.append(error)
    if failures and is_main:
        # Later failures often only follow from the first.
        import traceback

        first = failures[0]
        frames = first.__traceback__ and first.__traceback__.tb_next
        traceback.print_exception(type(first), first, frames, chain=False)
        sys.exit(1)
