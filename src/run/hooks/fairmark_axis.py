"""Reads positions as an axis shows them: as numbers, dates or categories.

pyplot and pandas put the same data at different positions, and differ in how they label them.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Union

    Datum = Union[float, str, None]

# A bar belongs to a tick that is nearer than this, as those of a group do.
BESIDE = 0.49
EXACTLY = 1e-9


def tidy(text: object) -> str:
    return " ".join(str(text).split()).encode(errors="replace").decode()


def number(value: Any) -> Datum:
    """Twelve digits keep a snapshot steady from one processor to the next."""
    short = float(f"{float(value):.12g}")
    return short if abs(short) < float("inf") else str(short)


def name(text: object) -> Datum:
    """A year or a date is the same whether it was plotted as such, or as text."""
    words = tidy(text)
    if words.endswith(" 00:00:00"):
        return words[: -len(" 00:00:00")]
    try:
        return number(words.replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return words


def date(moment: Any) -> Datum:
    from datetime import timedelta

    return name((moment + timedelta(seconds=0.5)).strftime("%Y-%m-%d %H:%M:%S"))


def period(ordinal: float, frequency: Any) -> Datum:
    span = sys.modules["pandas"].Period(ordinal=int(ordinal), freq=frequency)
    first, last = span.start_time, span.end_time
    return date(first) if first.date() == last.date() else f"{first.date()}/{last.date()}"


def shown(axis: Any, positions: Any, reach: float = EXACTLY, is_value: bool = False) -> list[Datum]:
    """`is_value` keeps numbers that were plotted as text, and so out of order, from passing."""
    from matplotlib import category, dates, ticker

    positions = [float(position) for position in positions]
    formatter = axis.get_major_formatter()
    converter = axis.get_converter() if hasattr(axis, "get_converter") else axis.converter
    frequency = getattr(axis.axes, "freq", None) if axis is axis.axes.xaxis else None
    if frequency is not None:
        return [period(position, frequency) for position in positions]
    if any(kind.__module__ == dates.__name__ for kind in type(converter).__mro__):
        to_dates: Any = dates.num2date
        return [date(moment) for moment in to_dates(positions)]

    ticks: dict[float, str] = {}
    is_fixed = isinstance(axis.get_major_locator(), ticker.FixedLocator)
    if isinstance(converter, category.StrCategoryConverter):
        ticks = {float(place): text for text, place in axis.units._mapping.items()}
    if isinstance(formatter, ticker.FixedFormatter) or (
        is_fixed and isinstance(formatter, ticker.FuncFormatter)
    ):
        places = [float(place) for place in axis.get_majorticklocs()]
        labels = formatter.format_ticks(places)
        # A category keeps its name when its tick is given a shorter one.
        ticks = {**{places[nth]: text for nth, text in enumerate(labels) if text}, **ticks}
    names = [nearest(ticks, position, reach) for position in positions]
    if all(text is not None for text in names):
        is_text = is_value and isinstance(converter, category.StrCategoryConverter)
        return [tidy(text) if is_text else name(text) for text in names]
    # For a line, pandas numbers the categories and names only those that get a tick.
    is_counted = positions == list(range(len(positions))) and not is_value
    if is_counted and any(text and name(text) != nth for nth, text in enumerate(names)):
        return [None if text is None else name(text) for text in names]
    return [number(position) for position in positions]


def nearest(ticks: dict[float, str], position: float, reach: float) -> str | None:
    if position in ticks or reach == EXACTLY:
        return ticks.get(position)
    place = min(ticks, key=lambda place: abs(place - position), default=None)
    return ticks[place] if place is not None and abs(place - position) < reach else None
