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

    _name = ""

    def __init__(self, data: object = None, *rest: object, **named: object) -> None:
        self.data = data

    def named(self, name: str) -> Unseen:
        self._name = name
        return self

    def __getattr__(self, name: str) -> object:
        if name == f"_repr_{self._name.lower()}_":
            return lambda: self.data
        if name.startswith("_"):
            raise AttributeError(name)
        return stand_in(name)

    def __call__(self, data: object = None, *rest: object, **named: object) -> Unseen | None:
        is_action = self._name.startswith(("display", "update", "clear_output"))
        return None if is_action and not named.get("display_id") else Unseen(data).named(self._name)

    def __instancecheck__(self, value: object) -> bool:
        return isinstance(value, Unseen) and value._name == self._name

    def __contains__(self, key: object) -> bool:
        return False

    def __mro_entries__(self, bases: object) -> tuple[type]:
        return (type(self._name, (Unseen,), {"_name": self._name}),)

    def __repr__(self) -> str:
        return f"<IPython.core.display.{self._name} object>"


def stand_in(name: str) -> object:
    return vars(builtins)[name] if name == "get_ipython" else Unseen().named(name)
