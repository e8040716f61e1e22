"""Charts as SVG. Their text stays text, so the viewer's fonts draw Japanese."""

import io
import re
import warnings
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from piigate.report.blocks import Chart, Panel, Series

WIDTH = 4.8  # inches; still legible on a phone
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
MARKERS = "osD^vP"
STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "piigate",
    "text.parse_math": False,
    "font.size": 9.5,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#999999",
    "axes.grid": True,
    "grid.color": "#e8e8e8",
    **dict.fromkeys(["xtick.major.size", "ytick.major.size"], 0),
    "lines.markersize": 4.5,
}
FONTS = "'Helvetica Neue', Arial, 'Hiragino Sans', 'Yu Gothic', 'Noto Sans CJK JP', sans-serif"


def svg(chart: Chart) -> str:
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # of glyphs, which it only measures
        output = io.StringIO()
        metadata = dict.fromkeys(["Date", "Creator", "Format", "Type"])
        _draw(chart).savefig(output, format="svg", metadata=metadata)
    drawing = output.getvalue()
    drawing = re.sub(r"font-family: [^;\"]+; ?", "", drawing[drawing.index("<svg") :])
    drawing = re.sub(r">\s+<", "><", re.sub(r" ?\n *", " ", drawing))
    head = f'<svg data-digest="{chart.digest}" font-family="{FONTS}"'
    return drawing.replace("<svg", head, 1).strip() + "\n"


def _draw(chart: Chart) -> Figure:
    names = [series.name for series in chart.panels[0].series]
    height = 1.0 + 0.26 * len(chart.places) if chart.kind == "dots" else 2.7
    legend_rows = -(-len(names) // 3) if any(names) else 0
    figure = Figure((WIDTH, height + 0.22 * legend_rows), layout="constrained")
    [row] = figure.subplots(1, len(chart.panels), sharey=True, squeeze=False)
    for axes, panel in zip(row, chart.panels, strict=True):
        axes.set_title(panel.title)
        (_dots if chart.kind == "dots" else _lines)(axes, chart, panel)
    if legend_rows:
        handles = [Line2D([], [], **_look(n)) for n in range(len(names))]
        figure.legend(handles, names, loc="outside lower center", ncols=3, frameon=False)
    return figure


def _dots(axes: Axes, chart: Chart, panel: Panel) -> None:
    rows = np.arange(len(chart.places))
    for number, series in enumerate(panel.series):
        axes.errorbar(series.values, rows, xerr=_reach(series), linestyle="", **_look(number))
    axes.set(xlim=(-0.04, 1.04), ylim=(len(rows) - 0.5, -0.5), xticks=[0, 0.5, 1])
    axes.set_yticks(rows, list(map(str, chart.places)))
    if panel.target is not None:
        axes.axvline(panel.target, color="#333333", linestyle="--", linewidth=1)


def _lines(axes: Axes, chart: Chart, panel: Panel) -> None:
    stepped, many = chart.kind == "steps", len(panel.series)
    places = np.arange(len(chart.places)) if stepped else np.array(chart.places)
    for number, series in enumerate(panel.series):
        aside = 0.3 * (number - (many - 1) / 2) / many if stepped else 0
        look: dict[str, Any] = _look(number) | {"markevery": None if stepped else (number % 3, 3)}
        axes.errorbar(places + aside, series.values, _reach(series), linewidth=1.4, **look)
    if stepped:
        names = list(map(str, chart.places))
        slant: dict[str, Any] = (
            {"rotation": 30, "ha": "right"} if max(map(len, names)) * len(names) > 22 else {}
        )
        axes.set_xticks(places, names, **slant)
        axes.set(xlim=(-0.4, len(places) - 0.6), ylim=(-0.04, 1.04))
    axes.set_xlabel(chart.axis)
    if panel.target is not None:
        axes.axhline(panel.target, color="#333333", linestyle="--", linewidth=1)


def _look(number: int) -> dict[str, Any]:
    return {"color": COLOURS[number % len(COLOURS)], "marker": MARKERS[number % len(MARKERS)]}


def _reach(series: Series) -> Any:
    """From each value to the ends of its interval."""
    if not series.low:
        return None
    return np.maximum(
        [np.subtract(series.values, series.low), np.subtract(series.high, series.values)], 0
    )
