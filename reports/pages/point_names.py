"""Naming every point of a scatter plot, with a line from the name to its point."""

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from .plotting import GREY, SMALL, Entry, figure_of, legend_below, text_width

MOST_COVERED = 0.12  # of the figure, by names; more would stand too far from their points
KEY_LABEL = 52  # characters: a number, an author and an id
CELL = 1.5  # points
MARK_REACH, LEAST_GAP = 3, 5  # cells: the half of a mark, and from its middle to its name
TRIED = 400  # places for a name, in search of one whose line crosses no other name


def name_points(axes: Axes, points: pl.DataFrame, legend: list[Entry], key: list[Entry]) -> None:
    """`points` has x, y and a `name` or none. Call it last: it also draws the `legend`.

    Where the names would not fit, the points get numbers. The legend then explains those with the
    `key`, which has an entry for each named point.
    """
    figure = figure_of(axes)
    named = points.with_row_index("at").drop_nulls("name")
    names = named["name"].to_list()
    room = MOST_COVERED * figure.get_size_inches().prod() * 72**2
    if sum(map(text_width, names)) * SMALL > room:
        legend = [entry for entry in legend if all(entry[1] != style for _, style in key)]
        legend += [(f"{n} {name}", style) for n, (name, style) in enumerate(key, 1)]
        names = [str(n) for n in range(1, len(names) + 1)]
    if legend:
        legend_below(axes, legend, KEY_LABEL)
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    shape = np.array(axes.bbox.size) * 72 / figure.dpi / CELL
    to_shares = axes.transData - axes.transAxes
    spots = to_shares.transform(points.select("x", "y").to_numpy()) * shape
    sheet, lines = _Sheet(shape.astype(int), spots), []
    own = spots[named["at"].to_numpy()]
    # Those in a crowd go first, while there is still a way out of it.
    crowding = np.exp(-np.linalg.norm(own[:, None] - spots, axis=2) / 20).sum(1)
    for at in np.argsort(-crowding, kind="stable"):
        size = np.ceil(np.array([text_width(names[at]) + 3, SMALL + 1]) / CELL).astype(int)
        corner, end = sheet.place(own[at], size)
        # Set against its line's end, since a browser may have a narrower font.
        along = round(float((end[0] - corner[0]) / size[0] * 2))
        x, y = (corner + np.array([1 + (size[0] - 2) * along / 2, size[1] / 2])) / shape
        side = ("left", "center", "right")[along]
        axes.text(
            x, y, names[at], size=SMALL, ha=side, va="center_baseline", transform=axes.transAxes
        )
        lines.append([own[at] / shape, end / shape])
    leaders = LineCollection(lines, colors=GREY, linewidths=0.5, zorder=1, transform=axes.transAxes)
    axes.add_collection(leaders, autolim=False)


class _Sheet:
    """The cells of a plot, and how bad it would be to write over each."""

    MARK, NAME, LINE = 50, 100, 1

    def __init__(self, shape: np.ndarray, spots: np.ndarray) -> None:
        self.taken = np.zeros(shape, int)
        for spot in spots.round().astype(int):
            (left, low), (right, high) = (spot - MARK_REACH).clip(0), spot + MARK_REACH
            self.taken[left:right, low:high] = self.MARK

    def place(self, spot: np.ndarray, size: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Takes the nearest free box, and gives its corner and the end of its line."""
        width, height = size = np.minimum(size, self.taken.shape)
        sums = np.pad(self.taken.cumsum(0).cumsum(1), ((1, 0), (1, 0)))
        strips = sums[width:] - sums[:-width]
        covered = strips[:, height:] - strips[:, :-height]
        # A line meets a name at either end, or in the middle of its top or bottom.
        joints = np.array([(0, 0.5), (1, 0.5), (0.5, 0), (0.5, 1)]) * size
        xs, ys = np.ogrid[: covered.shape[0], : covered.shape[1]]
        lengths = np.array([np.hypot(xs + x, ys + y) for x, y in joints - spot])
        costs = abs(lengths.min(0) - LEAST_GAP) + 2 * covered
        n_tried = min(TRIED, costs.size - 1)
        best = np.unravel_index(np.argpartition(costs, n_tried, None)[:n_tried], costs.shape)
        corners = np.column_stack(best)
        ends = corners + joints[lengths.argmin(0)[best]]
        paths = np.linspace(spot, ends, 60, axis=1).astype(int)
        paths = paths.clip(0, np.array(self.taken.shape) - 1)
        crossed = (self.taken[paths[..., 0], paths[..., 1]] == self.NAME).sum(1)
        chosen = (costs[best] + 5 * crossed).argmin()
        (left, low), path = corners[chosen], tuple(paths[chosen].T)
        self.taken[path] = self.taken[path].clip(self.LINE)
        self.taken[left : left + width, low : low + height] = self.NAME
        return corners[chosen], ends[chosen]
