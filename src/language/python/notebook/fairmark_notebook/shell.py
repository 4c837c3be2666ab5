"""The state that a kernel keeps from cell to cell. It is what `get_ipython()` returns."""

from __future__ import annotations

import builtins
import os
import sys

from .displays import Unseen, stand_in
from .script import SHELL_NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import AbstractEventLoop
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

INLINE = "module://fairmark_notebook.inline"


class Shell:
    def __init__(self) -> None:
        self.user_ns: dict[str, Any] = {}
        self.execution_count = 1
        self.results: dict[int, object] = {}
        self.deferred: list[CodeType] = []
        # What a cell magic leaves to be done when its cell ends.
        self.endings: list[Callable[[], object]] = []
        self.loop: AbstractEventLoop | None = None
        self.closes_figures = True
        self.pushed_folders: list[str] = []
        self.config, self.events = Unseen(), Unseen()

    stand_in = staticmethod(stand_in)

    def start(self, names: dict[str, Any]) -> None:
        self.user_ns, self.execution_count = names, 1
        # As builtins, these give way to the student's own names and are no part of the module.
        vars(builtins).update({SHELL_NAME: self, "Out": self.results})
        vars(builtins).update(display=stand_in("display"), get_ipython=lambda: self)
        self.use_backend(INLINE)
        # A kernel imports from whichever folder is the working one at the time.
        if "" not in sys.path:
            sys.path.append("")

    def end_cell(self) -> None:
        self.execution_count += 1
        while self.endings:
            self.endings.pop()()
        self.close_figures()

    def keep_result(self, value: object) -> None:
        if value is not None:
            names = vars(builtins)
            names["___"], names["__"] = names.get("__", ""), names.get("_", "")
            names["_"] = names[f"_{self.execution_count}"] = value
            self.results[self.execution_count] = value

    def use_backend(self, backend: str) -> None:
        os.environ["MPLBACKEND"] = backend
        if "matplotlib" in sys.modules:
            sys.modules["matplotlib"].use(backend)

    def close_figures(self) -> None:
        """Jupyter closes each figure that it has shown, so the next plot starts a new one."""
        pyplot = sys.modules.get("matplotlib.pyplot")
        if pyplot and self.closes_figures and pyplot.get_backend() == INLINE:
            pyplot.close("all")

    def run_in_loop(self, code: CodeType) -> None:
        """Runs code that may await, in an event loop that lasts as long as the notebook."""
        import asyncio

        async def run() -> None:
            awaitable = eval(code, self.user_ns)
            if awaitable is not None:
                await awaitable

        self.loop = self.loop or asyncio.new_event_loop()
        asyncio.set_event_loop(self.loop)
        self.loop.run_until_complete(run())

    def run_deferred(self, index: int) -> None:
        self.run_in_loop(self.deferred[index])

    def magic(self, line: str, body: str = "") -> object:
        from .magics import Magics

        caller = sys._getframe(1)
        while caller.f_globals is globals() and caller.f_back:
            caller = caller.f_back
        return Magics(self, {**self.user_ns, **caller.f_locals}).carry_out(line, body)

    # A notebook that was once exported as a script calls these.

    def system(self, command: str) -> object:
        return self.magic(f"!{command}")

    def getoutput(self, command: str) -> object:
        return self.magic(f"!!{command}")

    def run_line_magic(self, name: str, line: str) -> object:
        return self.magic(f"%{name} {line}")

    def run_cell_magic(self, name: str, line: str, body: str) -> object:
        return self.magic(f"%%{name} {line}", body)


# Code asks for this name to learn whether it is in a notebook.
Shell.__name__ = "ZMQInteractiveShell"
SHELL = Shell()
