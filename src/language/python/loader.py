"""What every Python driver does: read the request, load the student's file and write the answer.

The file is executed a statement at a time, so that leftover test code which fails, exits, reads or
never ends cannot hide the definitions after it.
"""

from __future__ import annotations

import ast
import builtins
import json
import os
import sys
from types import ModuleType

from own_modules import own_modules
from patience import patience
from streams import Captured, KeptOpen, NoInput, flush_files
from values import decode, valid

TYPE_CHECKING = False  # Importing `typing` would take longer than most calls.
if TYPE_CHECKING:
    from typing import Any, NoReturn

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
READERS = {"input", "stdin", "open"}
# The driver's own calls must not count against the depth to which the student's may go.
OWN_DEPTH = 10
# The student's code may change the working folder.
ANSWER = os.path.abspath(os.environ["FAIRMARK_ANSWER"])
# The start-up hook that watches figures, in a case that compares them.
PLOTS = sys.modules.get("fairmark_plots")


class Loaded:
    """The student's file, after its top-level statements have run."""

    def __init__(self, path: str, names: dict[str, Any]) -> None:
        self.path, self.names = path, names
        notebook = sys.modules.get("fairmark_notebook")
        self.tree: ast.Module = (
            notebook.statements(path, names) if notebook else ast.parse(read_source(path), path)
        )
        self.failures: list[str] = []  # A sentence on each statement that failed.
        self.defined: dict[str, Any] = {}  # What each `def`, `class` and `import` made.

    def run_statements(self, is_main: bool) -> None:
        futures = [s for s in self.tree.body if getattr(s, "module", "") == "__future__"]
        self.names["__doc__"] = ast.get_docstring(self.tree, clean=False)
        for statement in self.tree.body:
            if is_text(statement) or (is_only_a_test(statement) and not is_main):
                continue
            code = compile(ast.Module([*futures, statement], []), self.path, "exec", 0, True)
            if is_main or (not READERS.isdisjoint(code.co_names) and self.is_needed(statement)):
                self.run(statement, code)
            else:
                with NoInput():
                    self.run(statement, code)

    def run(self, statement: ast.stmt, code: Any) -> None:
        try:
            if isinstance(statement, DEFINITIONS + IMPORTS):
                exec(code, self.names)
            elif not patience.run(lambda: exec(code, self.names)):
                self.failures.append(f"Line {statement.lineno} ran too long, and was stopped.")
        except BaseException as error:
            reason = f"{type(error).__name__}: {describe(error)}"
            self.failures.append(f"Line {statement.lineno} stopped with {reason}")
        self.defined.update((n, self.names[n]) for n in made_by(statement) if n in self.names)

    def is_needed(self, statement: ast.stmt) -> bool:
        """Whether it sets a variable that a function uses, as `words = sys.stdin.read()` may."""
        if not isinstance(statement, (ast.Assign, ast.AnnAssign)):
            return False
        with own_modules:
            import leftovers

            return leftovers.assigns_what_is_needed(statement, self.tree)

    def hides_something(self, name: str) -> bool:
        if name in self.defined:
            return self.names[name] is not self.defined[name]
        return hasattr(builtins, name)

    def take_back_leftovers(self, request: Any) -> None:
        variables = (name for name, value in self.names.items() if not callable(value))
        own = (name for name in variables if not name.startswith("_"))
        if not any(map(self.hides_something, own)):
            return
        lines = request.get("lines") or [request["name"] + "()" * is_function(request)]
        with own_modules:
            import leftovers

            try:
                asked = [ast.parse(line) for line in lines]
            except SyntaxError:
                return  # The line is reported when its turn comes.
            leftovers.take_back(self.names, self.defined, self.tree, asked)

    def report(self) -> dict[str, object]:
        return {"notes": self.failures[:3], "was_cut_short": patience.has_run_out}


def made_by(statement: ast.stmt) -> list[str]:
    if isinstance(statement, IMPORTS):
        return [alias.asname or alias.name.partition(".")[0] for alias in statement.names]
    return [statement.name] if isinstance(statement, DEFINITIONS) else []


def is_function(request: Any) -> bool:
    return request["arguments"] is not None or bool(request["defines"])


def read_request() -> Any:
    getattr(sys, "set_int_max_str_digits", id)(0)
    with open(os.environ["FAIRMARK_CALL"], encoding="utf-8") as file:
        return json.load(file, object_hook=decode)


def open_module(request: Any) -> Loaded:
    """Loads the file as an import would, or as the main program with `after_main`."""
    sys.argv = [request["file"]]
    path = os.path.abspath(request["file"])
    own_modules.give_way_to(os.path.dirname(path))
    sys.setrecursionlimit(sys.getrecursionlimit() + OWN_DEPTH)
    # `pickle` looks for a class in the module that it names, and `multiprocessing` runs the file
    # of `__main__` in each new process. Neither may find the driver there.
    module = sys.modules["__main__"] = ModuleType("__main__")
    is_main = bool(request.get("after_main"))
    if not is_main:
        module = ModuleType(os.path.splitext(os.path.basename(path))[0])
        sys.modules.setdefault(module.__name__, module)
    module.__file__ = path

    patience.start(request)
    with Captured(), KeptOpen():
        loaded = Loaded(path, vars(module))
        loaded.run_statements(is_main)
    if PLOTS and not is_main:
        PLOTS.forget()
    patience.sleep_left = request["time_limit"]
    loaded.take_back_leftovers(request)
    return loaded


def read_source(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def is_text(statement: ast.stmt) -> bool:
    """Compiled by itself, any string would pass for the file's docstring."""
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def is_only_a_test(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
        return getattr(statement.value.func, "id", "") == "print"
    return isinstance(statement, ast.Assert)


def describe(error: BaseException) -> str:
    return valid(str(error)[:300])


def raised(error: BaseException, path: str) -> dict[str, object]:
    """The exception, and the innermost of the student's lines that it passed."""
    kinds = [kind.__name__ for kind in type(error).__mro__]
    answer: dict[str, object] = {"raised": kinds[0], "bases": kinds[1:]}
    answer["message"] = describe(error)
    step = error.__traceback__
    while step:
        file = step.tb_frame.f_code.co_filename
        if os.path.dirname(file) == os.path.dirname(path):
            answer.update(file=os.path.basename(file), line=step.tb_lineno)
        step = step.tb_next
    return answer


def write_answer(text: str) -> None:
    with open(ANSWER, "w", encoding="utf-8") as file:
        file.write(text)


def finish(request: Any) -> NoReturn:
    if PLOTS:
        PLOTS.report()
    if request.get("writes_files"):
        with own_modules:
            flush_files()
    os._exit(0)  # Neither the student's threads nor their exit handlers matter now.
