"""Reading back what is on an Axes."""

from collections import defaultdict
from itertools import combinations

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

import exact_bellman as eb


def draw(picture, subject, *arguments, **options):
    """One picture of a model, of a report, or of the example with this name."""
    subject = eb.example(subject) if isinstance(subject, str) else subject
    return getattr(eb.plots, picture)(subject, *arguments, **options, ax=eb.plots.blank())


def texts(ax):
    return [text.get_text() for text in ax.texts if text.get_text()]


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def curve(ax, label):
    """The points of a line, without its gaps."""
    (line,) = [line for line in ax.lines if line.get_label() == label]
    return [(x, y) for x, y in line.get_xydata() if y == y]


def panel(ax, k=0):
    """The squares of a panel as {(row, column): texts, top first}, and as {…: moves}."""
    corners = [c for c in ax.collections if hasattr(c, "get_coordinates")][k].get_coordinates()
    (left, top), (right, bottom) = corners[0, 0], corners[-1, -1]
    written, moves = defaultdict(list), defaultdict(set)

    def square(x, y):
        return (int(y - top), int(x - left)) if left < x < right and top < y < bottom else None

    for text in sorted(ax.texts, key=lambda text: text.get_position()[1]):
        written[square(*text.get_position())].append(text.get_text())
    for arrows in ax.collections:
        for path in arrows.get_paths() if arrows.get_gid() else ():
            x, y = path.vertices.mean(axis=0)
            across, down = (x - left) % 1 - 0.5, (y - top) % 1 - 0.5
            moves[square(x, y)].add(_move(across, down))
    return tuple({at: x for at, x in found.items() if at} for found in (written, moves))


def _move(across, down):
    """By where the mark stands in its square, not by what the code calls it."""
    if abs(abs(across) - abs(down)) < 0.05:
        return "○"
    if abs(across) > abs(down):
        return "→" if across > 0 else "←"
    return "↓" if down > 0 else "↑"


def overlaps(ax):
    """The pairs of texts that touch once the figure is laid out."""
    canvas = FigureCanvasAgg(ax.figure)
    canvas.draw()
    shown = [*ax.texts, ax.title, *(ax.get_legend().get_texts() if ax.get_legend() else ())]
    if ax.axison:
        shown += [ax.xaxis.label, ax.yaxis.label]
    boxes = [
        (text.get_text(), Text.get_window_extent(text, canvas.get_renderer()))
        for text in shown
        if text.get_text()
    ]
    return [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)]
