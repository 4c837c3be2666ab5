"""Keeps the driver's imports apart from the student's.

A student's `json.py` must be what the student's code imports, and never what the driver does.
"""

from __future__ import annotations

import os
import sys
from types import ModuleType

FOLDER = os.path.dirname(os.path.abspath(__file__))
# Python has these before it runs any file, so no file of a student's can take their place.
AT_START = {"__main__", "abc", "codecs", "encodings", "io", "os", "site", "stat"}


class OwnModules:
    """Inside `with`, imports find what they would if the student's files were not there."""

    def __init__(self) -> None:
        self.path = [FOLDER, *sys.path]
        self.contested: set[str] = set()
        self.set_aside: dict[str, ModuleType] = {}

    def give_way_to(self, folder: str) -> None:
        """Makes imports behave as they do for a program in that folder."""
        names = modules_in(folder) | modules_in(FOLDER)
        self.contested = names - AT_START - set(sys.builtin_module_names)
        self.path = [folder, *sys.path[1:]]
        self.swap()

    def swap(self, *_: object) -> None:
        names = [name for name in sys.modules if name.partition(".")[0] in self.contested]
        taken = {name: sys.modules.pop(name) for name in names}
        sys.modules.update(self.set_aside)
        self.set_aside = taken
        self.path, sys.path[:] = sys.path[:], self.path

    __enter__ = __exit__ = swap


def modules_in(folder: str) -> set[str]:
    def is_module(name: str) -> bool:
        return name.endswith((".py", ".pyc")) or os.path.isfile(f"{folder}/{name}/__init__.py")

    return {name.partition(".")[0] for name in os.listdir(folder) if is_module(name)}


own_modules = OwnModules()
