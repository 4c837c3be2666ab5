"""A matplotlib backend that, like Jupyter's, closes the figures that a cell shows."""

from __future__ import annotations

import sys

from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg

from .shell import SHELL

FigureCanvas, FigureManager = FigureCanvasAgg, FigureManagerBase


def show(*rest: object, **named: object) -> None:
    """A test that calls a function which shows a figure can still look at it, as in a script."""
    frame = sys._getframe()
    while frame.f_back:
        frame = frame.f_back
        if frame.f_globals is SHELL.user_ns and frame.f_code.co_name == "<module>":
            SHELL.close_figures()
            return
