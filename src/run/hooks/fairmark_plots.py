"""Watches the figures that a program draws, and reports on them as it ends.

Figures behave as on a desktop, where `show` closes them. A program that never imports matplotlib
pays nothing for this.
"""

from __future__ import annotations

import atexit
import os
import sys

import fairmark_figures

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

REPORT = os.path.abspath(os.environ["FAIRMARK_PLOTS"])
MOST_FIGURES = 40
WINDOWLESS = ("agg", "cairo", "pdf", "pgf", "ps", "svg", "template")


class Watch:
    def __init__(self) -> None:
        self.figures: list[Any] = []  # Closed ones too.
        self.seen: set[Any] = set()  # Those that were shown or saved as they are now.
        self.reports: list[tuple[int, dict[str, Any]]] = []  # With the number of the figure.
        self.has_windows = True

    def keep(self, figure: Any) -> None:
        self.seen.discard(figure)
        if len(self.reports) < MOST_FIGURES and (report := fairmark_figures.describe(figure)):
            self.reports.append((getattr(figure, "fairmark_number", 0), report))


WATCH = Watch()


def wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """`wrapper` is given the usual function, and then its arguments."""
    from functools import wraps

    usual = getattr(owner, name)
    setattr(owner, name, wraps(usual)(lambda *given, **named: wrapper(usual, *given, **named)))


def adapt_package(matplotlib: Any) -> None:
    def use(usual: Any, backend: str, *rest: Any, **named: Any) -> None:
        WATCH.has_windows = backend.lower() not in WINDOWLESS
        usual(backend if backend.startswith("module://") else "agg", *rest, **named)

    wrap(matplotlib, "use", use)
    # Its remarks on the machine's fonts are not the program's output.
    sys.modules["logging"].getLogger("matplotlib").setLevel("CRITICAL")


def adapt_figures(module: Any) -> None:
    def make(usual: Any, figure: Any, *given: Any, **named: Any) -> None:
        usual(figure, *given, **named)
        figure.fairmark_number = len(WATCH.figures)
        WATCH.figures.append(figure)

    def save(usual: Any, figure: Any, *given: Any, **named: Any) -> None:
        usual(figure, *given, **named)
        WATCH.seen.add(figure)

    def clear(usual: Any, axes: Any, *given: Any, **named: Any) -> Any:
        """A figure that is wiped for the next plot counts as it was, if anybody saw it."""
        figure = getattr(axes.figure, "figure", None) or axes.figure
        if figure in WATCH.seen and axes in figure.axes and axes.has_data():
            WATCH.keep(figure)
        return usual(axes, *given, **named)

    def make_legend(
        usual: Any, legend: Any, parent: Any, handles: Any, *rest: Any, **named: Any
    ) -> None:
        handles = list(handles)
        usual(legend, parent, handles, *rest, **named)
        legend.fairmark_handles = handles

    def draw_boxes(usual: Any, axes: Any, bxpstats: Any, *rest: Any, **named: Any) -> Any:
        parts = usual(axes, bxpstats, *rest, **named)
        vars(axes).setdefault("fairmark_boxes", []).append((bxpstats, parts))
        return parts

    wrap(module.Figure, "__init__", make)
    wrap(module.Figure, "savefig", save)
    wrap(module.Figure, "show", lambda _, figure, *given, **named: WATCH.seen.add(figure))
    wrap(sys.modules["matplotlib.legend"].Legend, "__init__", make_legend)
    axes = sys.modules["matplotlib.axes"].Axes
    wrap(axes, "bxp", draw_boxes)
    # matplotlib takes a subclass's own `cla` for an outdated one, so the base class is changed.
    for name in ("cla", "clear"):
        wrap(next(kind for kind in axes.__mro__ if name in vars(kind)), name, clear)


def adapt_pyplot(pyplot: Any) -> None:
    def show(usual: Any, block: bool | None = None, **named: Any) -> None:
        managers = sys.modules["matplotlib._pylab_helpers"].Gcf.get_all_fig_managers()
        WATCH.seen.update(manager.canvas.figure for manager in managers)
        if pyplot.get_backend().startswith("module://"):
            usual(block=block, **named)
        elif WATCH.has_windows and (not pyplot.isinteractive() if block is None else block):
            pyplot.close("all")

    wrap(pyplot, "show", show)


def forget() -> None:
    """A driver calls this once the file is loaded: what leftover code has drawn is no answer."""
    WATCH.reports.clear()
    for figure in WATCH.figures[:]:
        if any(axes.has_data() for axes in figure.axes):
            WATCH.figures.remove(figure)
            WATCH.seen.discard(figure)
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close(figure)


def report() -> None:
    while WATCH.figures:
        WATCH.keep(WATCH.figures.pop(0))
    if WATCH.reports:
        import json

        with open(REPORT, "a", encoding="utf-8") as file:
            for _, one in sorted(WATCH.reports, key=lambda numbered: numbered[0]):
                file.write(json.dumps(one) + "\n")


def install(after_import: Callable[[str, Callable[[Any], None]], None]) -> None:
    os.environ.update(MPLBACKEND="agg", MPL_IGNORE_SYSTEM_FONTS="1")
    after_import("matplotlib", adapt_package)
    after_import("matplotlib.figure", adapt_figures)
    after_import("matplotlib.pyplot", adapt_pyplot)
    atexit.register(report)
