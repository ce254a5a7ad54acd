"""A table of word errors as a line plot."""

import io
import re
from collections.abc import Sequence

import matplotlib
from matplotlib.figure import Figure

_FIGURE = re.compile(r"\d[\d,.]*")
_PUBLISHED = "Published"


def plot(rows: Sequence[list[str]]) -> bytes:
    """An SVG. With fixed ids and no date, the same table gives the same file."""
    svg = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "", "svg.fonttype": "none"}):
        figure_of(rows).savefig(svg, format="svg", metadata={"Date": None})
    return svg.getvalue()


def figure_of(rows: Sequence[list[str]]) -> Figure:
    """Each column against the first, by the first number in each cell."""
    header, *body = rows
    figure = Figure(figsize=(5.6, 3.2), layout="constrained")
    axes = figure.subplots()
    for column, title in enumerate(header[1:], 1):
        points = [(_number(row[0]), _number(row[column])) for row in body if row[column]]
        axes.plot(*zip(*points, strict=True), "k*" if title == _PUBLISHED else "o-", label=title)
    ticks = [_number(row[0]) for row in body]
    if max(ticks) > 5 * min(ticks):
        axes.set_xscale("log")
    axes.minorticks_off()
    axes.set_xticks(ticks, [row[0] for row in body])
    axes.set(xlabel=header[0], ylabel="Word error, %", ylim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    return figure


def _number(cell: str) -> float:
    return float(_FIGURE.findall(cell)[0].replace(",", ""))
