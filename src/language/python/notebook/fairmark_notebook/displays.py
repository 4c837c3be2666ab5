"""Stands in for what a notebook imports from IPython. What is displayed is not printed output."""

from __future__ import annotations

import builtins

USUAL_NAMES = (
    *("display", "display_html", "display_markdown", "clear_output", "update_display"),
    *("HTML", "Markdown", "Latex", "Math", "JSON", "Code", "Pretty", "Javascript", "IFrame"),
    *("Image", "SVG", "Audio", "Video", "YouTubeVideo", "FileLink"),
)


class Unseen:
    """A module, function, class or object of IPython's. Whatever is asked of it shows nothing."""

    def __init__(self, name: str = "", data: object = None) -> None:
        self._name, self.data = name, data

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return stand_in(name)

    def __call__(self, data: object = None, *rest: object, **named: object) -> Unseen | None:
        is_action = self._name.startswith(("display", "update", "clear_output"))
        return None if is_action and not named.get("display_id") else Unseen(self._name, data)

    def __contains__(self, key: object) -> bool:
        return False

    def __mro_entries__(self, bases: object) -> tuple[type]:
        return (Unseen,)

    def __repr__(self) -> str:
        return f"<IPython.core.display.{self._name} object>"


def stand_in(name: str) -> object:
    return vars(builtins)[name] if name == "get_ipython" else Unseen(name)
