"""The magics and shell lines that change what later code sees. They print nothing of their own."""

from __future__ import annotations

import contextlib
import io
import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import time
from types import SimpleNamespace
from typing import Any

from .shell import INLINE, Shell

ALIASES = ("cat", "cp", "ls", "mkdir", "mv", "rm", "rmdir")
TIMEIT_OPTIONS = re.compile(r"^(?:-[nrp] ?\d+\s*|-[tcqo]+(?:\s+|$))*")
PYLAB = "import numpy, matplotlib\nfrom pylab import *\nfrom numpy import *\nnp = numpy"


class Lines(list):  # type: ignore[type-arg]  # Python 3.8 cannot subscript `list`.
    """What a shell line printed, with the shorthands of IPython's list."""

    s = spstr = property(" ".join)
    n = nlstr = property("\n".join)
    l = property(list)  # noqa: E741

    def grep(self, pattern: str, prune: bool = False) -> Lines:
        return Lines(line for line in self if bool(re.search(pattern, line, re.I)) != prune)

    def fields(self, *places: int) -> list[Any]:
        rows = [line.split() for line in self]
        picked = ([row[at] for at in places if -len(row) <= at < len(row)] for row in rows)
        return Lines(" ".join(row) for row in picked if row) if places else rows


class Captured:
    """What `%%capture` binds to its name."""

    def __init__(self, stdout: str, stderr: str) -> None:
        self.stdout, self.stderr = stdout, stderr
        self.outputs: list[object] = []

    def __str__(self) -> str:
        return self.stdout

    def show(self) -> None:
        sys.stdout.write(self.stdout)
        sys.stderr.write(self.stderr)

    __call__ = show


class Magics:
    """`%name` is the method `line_name`, and `%%name` is `cell_name`. magics.rs lists them too."""

    def __init__(self, shell: Shell, visible: dict[str, Any]) -> None:
        self.shell, self.names, self.visible = shell, shell.user_ns, visible

    def carry_out(self, line: str, body: str) -> object:
        if line.startswith("!"):
            printed = self.line_sx(line.lstrip("!"))
            return printed if line.startswith("!!") else None
        name, _, rest = line.lstrip("%").partition(" ")
        if name in ALIASES:
            return self.carry_out(f"!{name} {rest}", "")
        if line.startswith("%%"):
            return getattr(self, f"cell_{name}", lambda *_: None)(rest.strip(), body)
        return getattr(self, f"line_{name}", lambda _: None)(rest.strip())

    def expand(self, text: str) -> str:
        """Fills in `{expression}` and `$name`. If one is unknown, all are left for the shell."""

        def value(found: re.Match[str]) -> str:
            if found[0] in ("{{", "}}", "$$"):
                return found[0][0]
            if found[0].startswith("'"):
                return "'" + re.sub(braces, value, found[0][1:-1]) + "'"
            code, _, form = found[0].strip("${}").partition(":")
            return format(eval(code, self.visible), form)

        braces = r"\{\{|\}\}|\{[^{}]*\}"
        try:
            return re.sub(rf"{braces}|\$\$|\$[A-Za-z_][\w.]*|'[^']*'", value, text)
        except Exception:
            return text

    def words(self, text: str) -> list[str]:
        return shlex.split(self.expand(text))

    def line_sx(self, command: str) -> Lines:
        done = subprocess.run(
            self.expand(command),
            shell=True,
            executable=shutil.which("bash") if os.name == "posix" else None,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self.names["_exit_code"] = done.returncode
        return Lines(done.stdout.decode(errors="replace").splitlines())

    line_system = line_sx

    def line_cd(self, line: str) -> None:
        folder = re.sub(r"^-q\s+", "", self.expand(line)).strip("'\"").replace("\\ ", " ")
        history = self.names.setdefault("_dh", [os.getcwd()])
        # Jupyter only prints a complaint about a folder that is not there.
        with contextlib.suppress(OSError, IndexError):
            os.chdir(history[-2] if folder == "-" else os.path.expanduser(folder or "~"))
            history.append(os.getcwd())

    def line_pushd(self, line: str) -> None:
        self.shell.pushed_folders.append(os.getcwd())
        self.line_cd(line)

    def line_popd(self, line: str) -> None:
        os.chdir(self.shell.pushed_folders.pop())

    def line_pwd(self, line: str) -> str:
        return os.getcwd()

    def line_env(self, line: str) -> object:
        name, *value = re.split(
            r"\s*=\s*" if "=" in line else r"\s+", self.expand(line), maxsplit=1
        )
        if value:
            os.environ[name] = value[0]
            return None
        return os.environ.get(name) if name else dict(os.environ)

    line_set_env = line_env

    def line_run(self, line: str) -> None:
        words, options = self.words(line), []
        while words[0].startswith("-"):
            options.append(words.pop(0))
        path = words[0] if os.path.isfile(words[0]) else f"{words[0]}.py"
        if path.endswith(".ipynb"):
            self.run_notebook(path)
            return
        before, sys.argv = sys.argv, words
        given = self.names if "-i" in options else None
        try:
            if "-m" in options:
                made = runpy.run_module(words[0], given, "__main__")
            else:
                made = runpy.run_path(path, given, "module" if "-n" in options else "__main__")
            self.names.update((k, value) for k, value in made.items() if not k.startswith("__"))
        except SystemExit:
            pass
        finally:
            sys.argv = before

    def run_notebook(self, path: str) -> None:
        with open(path, encoding="utf-8-sig") as file:
            cells = json.load(file)["cells"]
        for source in ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"):
            exec(compile(re.sub(r"(?m)^[%!].*", "", source), path, "exec"), self.names)

    def line_timeit(self, line: str) -> object:
        """Only a timing that is kept is taken, and from one run."""
        code = TIMEIT_OPTIONS.sub("", line)
        if "o" not in line[: len(line) - len(code)]:
            return None
        start = time.perf_counter()
        exec(code, self.visible)
        taken = time.perf_counter() - start
        figures = dict.fromkeys(("average", "best", "worst"), taken)
        runs = dict.fromkeys(("timings", "all_runs"), [taken])
        return SimpleNamespace(**figures, **runs, stdev=0.0, loops=1, repeat=1)

    def line_reset(self, line: str) -> None:
        if "f" in line:
            for name in [name for name in self.names if not name.startswith("__")]:
                del self.names[name]

    def line_reset_selective(self, line: str) -> None:
        *options, wanted = line.split()
        for name in [name for name in self.names if options and re.search(wanted, name)]:
            if not name.startswith("__"):
                del self.names[name]

    def line_xdel(self, line: str) -> None:
        self.names.pop(line, None)

    def line_matplotlib(self, line: str) -> None:
        self.shell.use_backend(INLINE if line in ("", "inline") else "agg")

    def line_pylab(self, line: str) -> None:
        self.line_matplotlib(line)
        exec(PYLAB, self.names)

    def line_config(self, line: str) -> None:
        if "InlineBackend.close_figures" in line:
            self.shell.closes_figures = "True" in line

    def cell_capture(self, line: str, body: str) -> None:
        stdout, stderr, redirections = io.StringIO(), io.StringIO(), contextlib.ExitStack()
        if "--no-stdout" not in line:
            redirections.enter_context(contextlib.redirect_stdout(stdout))
        if "--no-stderr" not in line:
            redirections.enter_context(contextlib.redirect_stderr(stderr))

        def end() -> None:
            redirections.close()
            for name in (word for word in line.split() if word.isidentifier()):
                self.names[name] = Captured(stdout.getvalue(), stderr.getvalue())

        self.shell.endings.append(end)

    def cell_timeit(self, line: str, body: str) -> None:
        """Jupyter times the cell as a function, so its names do not outlive it."""
        before = dict(self.names)
        self.shell.endings += [lambda: self.names.update(before), self.names.clear]
        exec(TIMEIT_OPTIONS.sub("", line), self.names)

    def cell_writefile(self, line: str, body: str) -> None:
        *options, path = self.words(line)
        with open(os.path.expanduser(path), "a" if options else "w", encoding="utf-8") as file:
            file.write(body)

    cell_file = cell_writefile

    def cell_script(self, line: str, body: str) -> None:
        words, targets = self.words(line), {}
        for option in ("--out", "--err"):
            if option in words:
                targets[option] = words.pop(words.index(option) + 1)
        command = [word for word in words if word not in (*targets, "--no-raise-error")]
        done = subprocess.run(command, input=body, capture_output=True, text=True)
        for option, name in targets.items():
            self.names[name] = done.stdout if option == "--out" else done.stderr
        if "--no-raise-error" not in words:
            done.check_returncode()

    def cell_bash(self, line: str, body: str) -> None:
        self.cell_script(f"bash {line}", body)

    def cell_sh(self, line: str, body: str) -> None:
        self.cell_script(f"sh {line}", body)

    def cell_python(self, line: str, body: str) -> None:
        self.cell_script(f"{shlex.quote(sys.executable)} {line}", body)

    cell_python3 = cell_python
