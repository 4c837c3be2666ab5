"""Turns Python values into the call protocol's JSON and back.

A value is only described here. It is compared outside the student's process, so an `__eq__` or a
`__repr__` of the student's has no say in the mark.
"""

from __future__ import annotations

from own_modules import own_modules

TYPE_CHECKING = False  # Importing `typing` would take longer than most calls.
if TYPE_CHECKING:
    from typing import Any

DEEPEST = 250
# Python's stack and a JSON reader's are short, so a deeper value travels in several parts.
DEEPEST_PART = 32
MOST_OBJECTS = 200_000


def decode(tagged: dict[str, Any]) -> Any:
    """The `object_hook` that reads a request's arguments."""
    kinds = {"int": int, "float": float, "tuple": tuple, "set": set, "dict": dict}
    tag = next(iter(tagged))
    if tag == "bytes":
        return tagged[tag].encode("latin-1")
    return kinds[tag](tagged[tag]) if tag in kinds else tagged


def encode(value: object, reads_iterators: bool = True) -> object:
    """Reading an iterator runs the student's code, so this can raise whatever that code raises."""
    encoder = Encoder(reads_iterators)
    parts = [encoder.encode(value)]
    for item, enclosing in encoder.put_off:  # The list grows while it is read.
        encoder.enclosing, encoder.top = enclosing, len(enclosing)
        parts.append(encoder.encode(item))
    return {"parts": parts} if encoder.put_off else parts[0]


def valid(text: str) -> str:
    """Half of a surrogate pair is not text to a JSON reader."""
    return text.encode("utf-8", "backslashreplace").decode()


class Encoder:
    def __init__(self, reads_iterators: bool) -> None:
        self.reads_iterators = reads_iterators
        self.rich_values: Any = None
        # Holding each object keeps its id from passing to another.
        self.enclosing: dict[int, object] = {}
        self.put_off: list[tuple[object, dict[int, object]]] = []
        self.top = 0
        self.objects = 0

    def encode(self, value: object) -> object:
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, int):
            return {"int": int.__repr__(value)}
        if isinstance(value, float):
            return {"float": float.__repr__(value)}
        if isinstance(value, str):
            return valid(value)
        if id(value) in self.enclosing:
            # A link back, as in a doubly linked list, is described by how far out it points.
            levels = list(reversed(self.enclosing)).index(id(value)) + 1
            return self.instance("enclosing", [levels], {})
        if len(self.enclosing) > DEEPEST:
            return {"object": "too deeply nested"}
        if len(self.enclosing) - self.top > DEEPEST_PART:
            self.put_off.append((value, dict(self.enclosing)))
            return {"object": f"part {len(self.put_off)}"}
        self.enclosing[id(value)] = value
        try:
            return self.compound(value)
        finally:
            self.enclosing.popitem()

    def compound(self, value: object) -> object:
        if isinstance(value, list):
            return self.each(value)
        if isinstance(value, tuple):
            return {"tuple": self.each(value)}
        if isinstance(value, (set, frozenset)):
            return {"set": self.each(value)}
        if isinstance(value, (bytes, bytearray, memoryview)):
            return {"bytes": bytes(value).decode("latin-1")}
        if isinstance(value, dict) and not hasattr(value, "move_to_end"):
            return {"dict": [self.each(pair) for pair in value.items()]}
        return self.other(value)

    def other(self, value: object) -> object:
        if self.rich_values is None:
            # Most calls return plain values, and are spared the time that this import takes.
            with own_modules:
                self.rich_values = __import__("rich_values")
        rich_values = self.rich_values

        self.objects += 1
        if self.objects > MOST_OBJECTS:
            return {"object": "too large"}
        described = rich_values.describe(value, self.reads_iterators)
        if described is None:
            return {"object": type(value).__name__}
        if isinstance(described, rich_values.Same):
            return self.encode(described.value)
        if isinstance(described, rich_values.Members):
            return {"set": self.each(described.items)}
        return self.instance(described.name, described.items, described.fields)

    def instance(self, name: str, items: Any, fields: dict[str, Any]) -> object:
        named = {valid(str(field)): self.encode(item) for field, item in fields.items()}
        return {"instance": {"class": name, "items": self.each(items), "fields": named}}

    def each(self, items: Any) -> list[object]:
        return [self.encode(item) for item in items]
