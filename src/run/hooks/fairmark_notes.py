"""Keeps the interpreter's version and the level of isolation from moving a mark.

What Fairmark should know goes into the file that FAIRMARK_NOTES names. `mod.rs` reads it.
"""

import os
import sys
import warnings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import FrameType, ModuleType
    from typing import Any, Callable

NOTES = os.environ.get("FAIRMARK_NOTES", os.devnull)
STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
MOST_NOTES = 20
noted: "set[str]" = set()


def note(kind: str, text: str) -> None:
    line = f"{kind} {' '.join(text.split())[:300]}\n"
    if line in noted or (kind == "warning" and len(noted) >= MOST_NOTES):
        return
    noted.add(line)
    try:
        with open(NOTES, "a", encoding="utf-8", errors="replace") as file:
            file.write(line)
    except OSError:
        pass  # The program has used up its disk or its descriptors, and must go on as it would.


def is_library(path: str) -> bool:
    return path.startswith((STANDARD_LIBRARY, "<frozen ")) or f"-packages{os.sep}" in path


def set_warnings_apart() -> None:
    """A warning reaches stderr only if the program's own code gave it."""
    usual_show: Callable[..., None] = warnings.showwarning
    usual_warn: Callable[..., None] = warnings.warn
    usual_warn_explicit: Callable[..., None] = warnings.warn_explicit

    # The usual functions leave no frame, so nothing would show that the program called them.
    def warn(
        message: object, category: object = None, stacklevel: int = 1, *rest: "Any", **named: "Any"
    ) -> None:
        least = 2 if named.get("skip_file_prefixes") else 1
        usual_warn(message, category, max(stacklevel, least) + 1, *rest, **named)

    def warn_explicit(*given: "Any", **named: "Any") -> None:
        usual_warn_explicit(*given, **named)

    def is_programs_own(frame: "FrameType | None") -> bool:
        while frame and frame.f_globals.get("__name__") in ("warnings", "_py_warnings"):
            frame = frame.f_back
        if not frame or frame.f_code not in (warn.__code__, warn_explicit.__code__):
            return False
        return not frame.f_back or not is_library(frame.f_back.f_code.co_filename)

    def show(
        message: object, category: type, filename: str, lineno: int, *rest: "Any", **named: "Any"
    ) -> None:
        if is_programs_own(sys._getframe(1)):
            usual_show(message, category, filename, lineno, *rest, **named)
        else:
            name = os.path.basename(filename)
            place = "" if is_library(filename) else f" about line {lineno} of {name}"
            note("warning", f"Python warns{place}: {category.__name__}: {message}")

    vars(warnings).update(warn=warn, warn_explicit=warn_explicit, showwarning=show)


# Where multiprocessing asks the system for something that a sandbox may refuse.
NEEDS = {
    "multiprocessing.synchronize": ("SemLock", "__init__", "shared-memory"),
    "multiprocessing.heap": ("Arena", "__init__", "shared-memory"),
    "multiprocessing.shared_memory": ("SharedMemory", "__init__", "shared-memory"),
    "multiprocessing.connection": ("Listener", "__init__", "socket"),
    "multiprocessing.forkserver": ("ForkServer", "ensure_running", "socket"),
}


def is_asked_by_a_package(frame: "FrameType | None") -> bool:
    """Packages such as joblib try a lock as they load, and do without it if it is refused."""
    while frame and frame.f_code.co_filename.startswith(STANDARD_LIBRARY + "multiprocessing"):
        frame = frame.f_back
    return frame is not None and f"-packages{os.sep}" in frame.f_code.co_filename


def note_refusals(module: "ModuleType") -> None:
    owner, method, what = NEEDS[module.__name__]
    usual = getattr(vars(module).get(owner), method, None)
    if usual is None or owner not in vars(module):
        return

    def watched(*given: "Any", **named: "Any") -> "Any":
        try:
            return usual(*given, **named)
        except OSError as error:
            is_refused = isinstance(error, PermissionError) or not os.path.isdir("/dev/shm")
            if is_refused and not is_asked_by_a_package(sys._getframe(1)):
                note("refused", what)
            raise

    setattr(vars(module)[owner], method, watched)


def fork_by_default(multiprocessing: "ModuleType") -> None:
    """Keeps the default of Python 3.13 and before. The newer one needs a socket."""
    choose = multiprocessing.set_start_method
    choose("fork")
    is_default = True

    def set_start_method(method: "str | None", force: bool = False) -> None:
        nonlocal is_default
        choose(method, force or is_default)
        is_default = False

    vars(multiprocessing)["set_start_method"] = set_start_method


ADAPTERS: "dict[str, Callable[[ModuleType], None]]" = {}


def after_import(name: str, adapt: "Callable[[ModuleType], None]") -> None:
    if not ADAPTERS:
        sys.meta_path.insert(0, LibraryWatcher)
    ADAPTERS[name] = adapt


class LibraryWatcher:
    """Acts when a library is imported, as importing it in every program would be slow."""

    @staticmethod
    def find_spec(name: str, path: "Any" = None, target: object = None) -> "ModuleSpec | None":
        if name not in ADAPTERS:
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path)
        if spec and spec.loader and is_library(spec.origin or ""):
            execute = spec.loader.exec_module

            def execute_and_adapt(module: "ModuleType") -> None:
                execute(module)
                ADAPTERS[name](module)

            vars(spec.loader)["exec_module"] = execute_and_adapt
        return spec


def install() -> None:
    set_warnings_apart()
    if sys.platform == "linux":
        for name in NEEDS:
            after_import(name, note_refusals)
        if sys.version_info >= (3, 14):
            after_import("multiprocessing", fork_by_default)
    if "FAIRMARK_PLOTS" in os.environ:
        __import__("fairmark_plots").install(after_import)
