"""Reads the data of everything that is drawn on one pair of axes, whichever call drew it."""

from __future__ import annotations

from fairmark_axis import BESIDE, EXACTLY, name, number, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from fairmark_axis import Datum

# A longer series is compared at evenly spaced points, and a larger image at such rows and columns.
MOST_POINTS = 20_000
LONGEST_SIDE = 200
MOST_FRAMES = 2000
NO_LINE = ("None", "none", "", " ")


def frame_in(figure: Any, extents: Any) -> list[int]:
    """matplotlib counts pixels from the bottom, and an image from the top."""
    height = (getattr(figure, "figure", None) or figure).bbox.height
    x0, y0, x1, y1 = (max(-1e4, min(1e4, edge)) for edge in extents)
    edges = (min(x0, x1), height - max(y0, y1), max(x0, x1), height - min(y0, y1))
    return [round(edge) for edge in edges]


def stride(length: int, most: int) -> slice:
    return slice(None, None, max(1, -(-length // most)))


class Reader:
    def __init__(self, axes: Any, labels: dict[int, str]) -> None:
        self.axes, self.labels = axes, labels
        self.found: list[dict[str, Any]] = []
        self.taken: set[int] = set()  # The artists that are parts of a series already found.
        self.places: list[tuple[float, Datum]] = []  # Where each category is, as it is read.

    def series(self) -> list[dict[str, Any]]:
        from matplotlib.container import BarContainer, ErrorbarContainer
        from matplotlib.patches import Wedge

        axes = self.axes
        for statistics, parts in getattr(axes, "fairmark_boxes", []):
            self.boxes(statistics, parts)
        for container in axes.containers:
            if isinstance(container, BarContainer):
                self.bars(container)
            elif id(container) in self.labels and container[0] is not None:
                self.labels[id(container[0])] = self.labels[id(container)]
            if isinstance(container, ErrorbarContainer):
                self.taken.update(id(cap) for cap in container[1])
        self.pie([patch for patch in axes.patches if isinstance(patch, Wedge)])
        for artists, read in [
            (axes.lines, self.line),
            (axes.collections, self.collection),
            (axes.images, lambda image: self.grid(image, image.get_array())),
            (axes.patches, self.patch),
        ]:
            for artist in artists:
                if artist.get_visible() and id(artist) not in self.taken:
                    read(artist)
        return self.found

    def categories(self) -> list[Datum]:
        ordered = (datum for _, datum in sorted(self.places, key=lambda place: place[0]))
        return list(dict.fromkeys(ordered))[:MOST_FRAMES]

    def add(self, kind: str, artists: list[Any], points: list[Any], extents: Any = ()) -> None:
        self.taken.update(id(artist) for artist in artists)
        label = next((self.labels[id(one)] for one in artists if id(one) in self.labels), "")
        frames = [frame_in(self.axes.figure, one) for one in extents if len(points) <= MOST_FRAMES]
        if points:
            self.found.append({"kind": kind, "label": label, "points": points, "frames": frames})

    def add_points(self, kind: str, artist: Any, rows: Any) -> None:
        import numpy

        rows = numpy.ma.filled(numpy.ma.asarray(rows, dtype=float), numpy.nan)
        if not rows.size:
            return
        rows = rows[numpy.isfinite(rows).all(axis=1)]
        if kind in ("area", "segments"):
            rows = numpy.unique(rows, axis=0)
        elif kind == "scatter" and len(rows) > MOST_POINTS:
            rows = rows[numpy.lexsort(rows.astype("float32").T[::-1])]
        rows = rows[stride(len(rows), MOST_POINTS)]
        x, y, *rest = rows.T
        columns = [shown(self.axes.xaxis, x), shown(self.axes.yaxis, y, is_value=True)]
        columns += ([number(value) for value in column] for column in rest)
        points = [[column[nth] for column in columns] for nth in range(len(rows))]
        spots = [] if rest else self.axes.transData.transform(rows)
        self.add(kind, [artist], points, ((*spot, *spot) for spot in spots))

    def named(
        self, positions: list[float], is_upright: bool, may_be_unnamed: bool = False
    ) -> list[Datum]:
        axis = self.axes.xaxis if is_upright else self.axes.yaxis
        names = shown(axis, positions, BESIDE if len(positions) <= MOST_FRAMES else EXACTLY)
        direction = 1 if is_upright != bool(axis.get_inverted()) else -1
        if may_be_unnamed and names == [number(position) for position in positions]:
            names = [None] * len(names)
        self.places += ((direction * positions[nth], datum) for nth, datum in enumerate(names))
        return names

    def bars(self, container: Any) -> None:
        """Each is its place and its length, and then its base if it stands on another."""
        self.taken.update(id(bar) for bar in container)
        is_upright = getattr(container, "orientation", None) != "horizontal"
        bars, spans = [], []
        for bar in container:
            x, y, width, height = bar.get_x(), bar.get_y(), bar.get_width(), bar.get_height()
            span = (x + width / 2, height, y) if is_upright else (y + height / 2, width, x)
            # pandas draws a missing value as a bar of no length, and pyplot draws none.
            if bar.axes and bar.get_visible() and abs(span[1]) > 0 and span[0] == span[0]:
                bars.append(bar)
                spans.append(span)
        names = self.named([span[0] for span in spans], is_upright)
        points = [
            [names[nth], number(length), *([number(base)] if base else [])]
            for nth, (_, length, base) in enumerate(spans)
        ]
        extents = (bar.get_window_extent().extents for bar in bars)
        kind = "bars" if is_upright else "horizontal-bars"
        self.add(kind, [container, *container], points, extents)

    def boxes(self, statistics: Any, parts: dict[str, Any]) -> None:
        """The lines of a box depend on its width, so its five numbers stand for them."""
        medians = parts["medians"]
        if not medians or medians[0] not in self.axes.lines:
            return
        ends = [median.get_xydata() for median in medians]
        is_upright = bool(ends[0][0][0] != ends[0][-1][0])
        centres = [end.mean(axis=0)[0 if is_upright else 1] for end in ends]
        names = self.named(centres, is_upright, may_be_unnamed=True)
        points = [
            [names[nth], *(number(box[key]) for key in ("whislo", "q1", "med", "q3", "whishi"))]
            for nth, box in enumerate(statistics)
        ]
        artists = [artist for group in parts.values() for artist in group]
        self.add("boxes", artists, points, (one.get_window_extent().extents for one in medians))

    def pie(self, wedges: list[Any]) -> None:
        """Each slice is its name and its percentage."""
        points = []
        for wedge in wedges:
            label = wedge.get_label() or self.labels.get(id(wedge), "")
            points.append([name(label), round((wedge.theta2 - wedge.theta1) / 3.6, 3)])
            self.labels.pop(id(wedge), None)
        self.add("pie", wedges, points, (wedge.get_window_extent().extents for wedge in wedges))

    def line(self, line: Any) -> None:
        import numpy

        is_3d = hasattr(line, "get_data_3d")
        rows = numpy.transpose(line.get_data_3d()) if is_3d else line.get_xydata()
        transform = line.get_transform()
        # Older releases misspell this.
        follows = getattr(transform, "contains_branch_separately", None)
        has_x, has_y = (follows or transform.contains_branch_seperately)(self.axes.transData)
        if has_x and has_y:
            kind = "line" if line.get_drawstyle() == "default" else "steps"
            is_joined = (
                line.get_linestyle() not in NO_LINE and line.get_linewidth() and len(rows) > 1
            )
            self.add_points(kind if is_joined else "scatter", line, rows)
        elif has_y:
            self.add("horizontal-line", [line], [shown(self.axes.yaxis, rows[:1, 1])])
        elif has_x:
            self.add("vertical-line", [line], [shown(self.axes.xaxis, rows[:1, 0])])
        else:
            self.add("other", [line], [[]])

    def collection(self, artist: Any) -> None:
        import numpy
        from matplotlib import collections

        if hasattr(artist, "_offsets3d"):
            self.add_points("scatter", artist, numpy.transpose(artist._offsets3d))
        elif self.axes.name == "3d" or type(artist).__name__ in ("Quiver", "Barbs"):
            self.add("other", [artist], [[]])
        elif isinstance(artist, collections.QuadMesh):
            rows = numpy.shape(artist.get_coordinates())[0] - 1
            values: Any = artist.get_array()
            self.grid(artist, values.reshape(rows, -1) if values.ndim == 1 else values)
        elif isinstance(artist, collections.PathCollection) and artist.get_sizes().size:
            self.add_points("scatter", artist, artist.get_offsets())
        elif len(artist.get_offsets()) > 1 and artist.get_array() is not None:  # hexagonal bins
            cells = numpy.column_stack([artist.get_offsets(), artist.get_array()])
            self.add_points("scatter", artist, cells)
        elif paths := artist.get_paths():
            kind = "segments" if isinstance(artist, collections.LineCollection) else "area"
            self.add_points(kind, artist, numpy.concatenate([corners(path) for path in paths]))

    def patch(self, patch: Any) -> None:
        path = patch.get_patch_transform().transform_path(patch.get_path())
        # seaborn makes its legends from patches of no size.
        if len({tuple(corner) for corner in corners(path)}) > 1:
            self.add_points("area", patch, corners(path))

    def grid(self, artist: Any, values: Any) -> None:
        import numpy

        values = values[
            stride(values.shape[0], LONGEST_SIDE), stride(values.shape[1], LONGEST_SIDE)
        ]
        if values.ndim == 3:  # Colours are given from 0 to 1, or from 0 to 255.
            values = values[:, :, :3] / (255 if values.dtype.kind in "iu" else 1)
        rows = numpy.ma.filled(values.astype(float), numpy.nan).reshape(len(values), -1)
        self.add("grid", [artist], [[number(value) for value in row] for row in rows.tolist()])


def corners(path: Any) -> Any:
    """The vertex that closes a path has no position of its own."""
    return path.vertices if path.codes is None else path.vertices[path.codes != path.CLOSEPOLY]
