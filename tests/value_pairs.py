"""Prints seeded pairs of encoded values, each with the verdict that Fairmark must give.

The verdict is Python's own `==`, or the library's own test where `==` gives no single answer. The
documented exceptions are listed at the end. Each value is drawn from so few that equal pairs in
different spellings are common.
"""

import array
import collections
import dataclasses
import datetime as dt
import enum
import json
import os
import random
import sys
import types
import uuid
from decimal import Decimal
from fractions import Fraction
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1] / "src/language/python"))
import rich_values  # noqa: E402
from values import encode  # noqa: E402

rich_values.WORKING_FOLDER = os.path.dirname(os.path.realpath(__file__))
rng = random.Random(12)
Pair = collections.namedtuple("Pair", "left right")
Colour = enum.Enum("Colour", {"RED": 1, "GREEN": 2, "CRIMSON": 1})
Mode = enum.Flag("Mode", "READ WRITE")
One = enum.IntEnum("One", "ONE")


@dataclasses.dataclass
class Card:
    face: object
    seen: int = dataclasses.field(compare=False)


class Box:
    def __init__(self, **fields):
        vars(self).update(fields)

    def __eq__(self, other):
        return type(other) is Box and vars(self) == vars(other)


class Slotted:
    __slots__ = ("__item",)

    def __init__(self, item):
        self.__item = item

    def __eq__(self, other):
        return type(other) is Slotted and self.__item == other.__item


def pick(*choices):
    return rng.choice(choices)


def zone():
    return pick(None, *(dt.timezone(dt.timedelta(hours=hours)) for hours in (0, 1)))


def shuffled(items):
    return rng.sample(list(items), len(items))


# No value here equals one from another line, which would be the exception that types count.
HASHABLE = [
    lambda: pick(None, False),
    lambda: pick(1, One.ONE, np.int8(1), 10**30),
    lambda: pick(0.5, np.float32(0.5), 0.1 + 0.2, 0.3, float("inf")),
    lambda: pick("a", np.str_("a"), collections.UserString("a"), "'\\\n", "é"),
    lambda: pick(b"a", b"\xff\0", b""),
    lambda: pick(Fraction(1, 3), Fraction(2, 6), Fraction(-1, 3)),
    lambda: Decimal(pick("1.1", "1.10", "11E-1", "1.1" + "0" * 40 + "1", "1E+200", "10E+199")),
    lambda: pick(2j, complex(-0.0, 2), np.complex64(2j), 1 + 2j),
    lambda: range(pick(0, 1), pick(0, 2, 3), pick(1, 2, -1)),
    lambda: pick(Colour.RED, Colour.CRIMSON, Colour.GREEN),
    lambda: pick(Mode.READ, Mode.READ | Mode.WRITE, ~Mode.WRITE, Mode(0)),
    lambda: dt.date(pick(2020, 2021), 1, 2),
    lambda: pick(dt.datetime, pd.Timestamp)(2020, 1, 2, pick(3, 4), tzinfo=zone()),
    lambda: dt.time(pick(3, 4), tzinfo=zone()),
    lambda: pick(dt.timedelta(1), dt.timedelta(hours=24), pd.Timedelta(days=1), dt.timedelta(-1)),
    lambda: pick(PurePosixPath("a/b"), PurePosixPath("a/./b"), PurePosixPath("a")),
    lambda: uuid.UUID(int=pick(1, 2)),
]


def maker(depth):
    """A function that draws values of one shape."""
    if depth == 0:
        return pick(*HASHABLE)
    key, item, size = pick(*HASHABLE), maker(rng.randrange(depth)), rng.randrange(3)
    keys = [key() for _ in range(size)]

    def items():
        return [item() for _ in range(size if rng.random() < 0.9 else 1)]

    def mapping():
        entries = shuffled(dict(zip(keys, items(), strict=False)).items())
        kinds = dict, collections.OrderedDict, collections.UserDict, collections.ChainMap
        return pick(*kinds, lambda d: collections.defaultdict(list, d))(dict(entries))

    return pick(
        lambda: pick(list, collections.UserList)(items()),
        lambda: pick(tuple, Pair._make)([item(), item()]),
        lambda: pick(set, frozenset, lambda k: dict.fromkeys(k).keys())([*shuffled(keys), key()]),
        mapping,
        lambda: collections.OrderedDict.fromkeys(shuffled(keys)),
        lambda: pick(collections.Counter, dict)({key(): pick(1, 2)}),
        lambda: collections.deque(items(), pick(None, 5)),
        lambda: pick(bytes, bytearray)(pick(b"a", b"b")),
        lambda: array.array(pick("i", "d"), [pick(1, 2)]),
        lambda: Card(item(), pick(1, 2)),
        lambda: Box(**dict(shuffled([("x", item()), (pick("y", "y", "a b"), 1)]))),
        lambda: Slotted(item()),
        lambda: types.SimpleNamespace(x=item()),
    )


def numbers(dtype=None):
    values = np.array([pick(1, 1, 1, 2) for _ in range(2)], dtype or pick(int, float, np.uint8))
    return values if rng.random() < 0.8 else np.array([1, np.nan])


def table():
    frame = pd.DataFrame({"n": numbers(), "name": ["a", pick("b", "b", None)]})
    return pick(frame, frame.convert_dtypes(), frame[::-1], frame[["name", "n"]])


def is_same_table(a, b):
    a, b = (pd.DataFrame(x).astype(object).fillna("gap") for x in (a, b))
    return a.index.equals(b.index) and a.columns.equals(b.columns) and (a == b).all(axis=None)


def show(a, b, is_equal):
    print(json.dumps([encode(a), encode(b), bool(is_equal)]))


for _ in range(5000):
    make = maker(rng.randrange(4))
    a, b = make(), make()
    show(a, b, a == b)

for _ in range(500):
    a, b = pick(*HASHABLE)(), pick(*HASHABLE)()
    show(a, b, len({a, b}) == 1)

for _ in range(200):
    a, b = ([pick(1, 2) for _ in range(pick(1, 2))] for _ in "ab")
    show(iter(a), pick(map(int, b), (n for n in b), reversed(b[::-1])), a == b)
    a, b = (numbers().reshape(pick(2, 2, (1, 2))) for _ in "ab")
    show(a, b, np.array_equal(a, b, equal_nan=True))
    a, b = (pd.Series(numbers(), pick(None, [0, 1], ["x", "y"])) for _ in "ab")
    show(a, b, is_same_table(a, b))
    a, b = table(), table()
    show(a, b, is_same_table(a, b))

# The exceptions that docs/writing/functions.md lists.
for a, b in [
    (1, True),
    (1, 1.0),
    (Fraction(1, 2), 0.5),
    (Decimal(2), 2),
    (2 + 0j, 2),
    ({1: "a"}, {1.0: "a"}),
    (collections.Counter(a=0), collections.Counter()),
]:
    assert a == b or sys.version_info < (3, 10)
    show(a, b, False)
show(float("nan"), float("nan"), True)
show(np.array([1]), [1], False)
