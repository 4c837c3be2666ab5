"""Describes a matplotlib figure as model/figure.rs reads it, with a small picture.

Nothing is judged here: this process is the student's, and never learns what is expected.
"""

from __future__ import annotations

import sys

from fairmark_axis import tidy
from fairmark_series import Reader, frame_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The longest side of a picture, as in judge/pictures.rs.
SIDE = 480


def describe(figure: Any) -> dict[str, Any] | None:
    """`None` for a figure that holds no data, as pyplot and pandas leave behind."""
    import warnings

    from matplotlib.backends.backend_agg import FigureCanvasAgg

    shown = [axes for axes in figure.axes if is_plot(axes)]
    if not shown:
        return None
    canvas, dpi = figure.canvas, figure.dpi
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            figure.set_dpi(SIDE / max(figure.get_size_inches()))
            image = picture(FigureCanvasAgg(figure))
            plots = [plot(axes, is_drawn=bool(image)) for axes in sorted(shown, key=reading_order)]
            title = caption([getattr(figure, "_suptitle", None)], bool(image))
    except MemoryError:
        raise
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}
    finally:
        figure.set_canvas(canvas)
        figure.set_dpi(dpi)
    plots = [one for one in plots if one["series"]]
    # Over a single plot, the figure's title and the plot's look the same.
    if len(plots) == 1 and not plots[0]["title"]["text"]:
        plots[0]["title"], title = title, plots[0]["title"]
    return {"title": title, "plots": plots, "picture": image} if plots else None


def is_plot(axes: Any) -> bool:
    is_colour_bar = axes.get_label() == "<colorbar>" or hasattr(axes, "_colorbar")
    return bool(axes.get_visible() and axes.has_data() and not is_colour_bar)


def reading_order(axes: Any) -> tuple[float, float]:
    """A plot with a fixed aspect shrinks inside its place, so the place is what counts."""
    place = axes.get_position(original=True)
    return (-round(place.y1, 2), round(place.x0, 2))


def picture(canvas: Any) -> str:
    """Empty if the figure cannot be drawn here, as when its text needs LaTeX."""
    import base64
    import io

    try:
        canvas.draw()
        __import__("PIL.Image")  # matplotlib needs Pillow itself.
        pixels = canvas.buffer_rgba()
        size = (pixels.shape[1], pixels.shape[0])
        image = sys.modules["PIL.Image"].frombytes("RGBA", size, bytes(pixels))
        file = io.BytesIO()
        image.quantize(128).save(file, "PNG")
    except Exception:
        return ""
    return base64.b64encode(file.getvalue()).decode()


def plot(axes: Any, is_drawn: bool) -> dict[str, Any]:
    labels, legend = legends(axes)
    reader = Reader(axes, labels)
    series = reader.series()
    titles = [axes.title, getattr(axes, "_left_title", None), getattr(axes, "_right_title", None)]
    x_labels = [axes.xaxis.label, getattr(axes.figure, "_supxlabel", None)]
    y_labels = [axes.yaxis.label, getattr(axes.figure, "_supylabel", None)]
    return {
        "title": caption(titles, is_drawn),
        "x_label": caption(x_labels, is_drawn),
        "y_label": caption(y_labels, is_drawn),
        "scales": ["polar" if axes.name == "polar" else axes.get_xscale(), axes.get_yscale()],
        "legend": legend,
        "categories": reader.categories(),
        "series": series,
        "frame": frame_in(axes.figure, axes.bbox.extents),
    }


def caption(texts: list[Any], is_drawn: bool) -> dict[str, Any]:
    """The first of these that says something."""
    for text in texts:
        if text is not None and text.get_visible() and (words := tidy(text.get_text())):
            frame = frame_in(text.figure, text.get_window_extent().extents) if is_drawn else None
            return {"text": words, "frame": frame}
    return {"text": ""}


def legends(axes: Any) -> tuple[dict[int, str], list[str]]:
    """What the legends call each artist, by its id, and all that they say."""
    twins = [other for other in axes.figure.axes if reading_order(other) == reading_order(axes)]
    labels: dict[int, str] = {}
    texts = []
    for legend in [*(twin.get_legend() for twin in twins), *axes.figure.legends]:
        if legend is not None and legend.get_visible():
            own = [tidy(text.get_text()) for text in legend.get_texts()]
            handles = getattr(legend, "fairmark_handles", [])
            if len(handles) == len(own):
                labels.update((id(handle), own[nth]) for nth, handle in enumerate(handles))
            texts += own
    return labels, texts
