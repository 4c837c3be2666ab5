"""Comments out the cells of a notebook's script that Python cannot compile.

This stands in for the syntax check of a plain file. One broken cell then costs only what it
defines, and every later step can treat the script as ordinary Python. The arguments are the script
and the file to write. Lines keep their numbers.
"""

from __future__ import annotations

import ast
import re
import sys

HEADING = re.compile(r"^(# ---- cell \d+ ----)\n", re.MULTILINE)


def checked(heading: str, code: str) -> str:
    try:
        compile(code, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line = min(getattr(error, "lineno", None) or 1, code.count("\n"))
        reason = " ".join(str(getattr(error, "msg", error)).split())
        commented = re.sub(r"(?m)^(?=.)", "# ", code)
        return f"{heading} line {line}: {reason}\n{commented}"
    return f"{heading}\n{code}"


def main(script: str, result: str) -> None:
    with open(script, encoding="utf-8") as file:
        parts = HEADING.split(file.read())
    with open(result, "w", encoding="utf-8", newline="\n") as file:
        file.writelines(map(checked, parts[1::2], parts[2::2]))


main(*sys.argv[1:])
