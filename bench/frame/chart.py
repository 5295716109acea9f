"""Draws line and bar charts as SVG."""
import math
import re
from dataclasses import dataclass, field
from html import escape
from typing import Iterator, Optional, Union

WIDTH = 720
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#882255"]


def text(x: float, y: float, words: str, anchor: str = "start", style: str = "") -> str:
    words = re.sub("[\0-\x1f\ud800-\udfff]", "?", words)  # XML has no way to write these
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" {style}>{escape(words)}</text>'


def rule(x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<line x1="{x1:.0f}" y1="{y1:.0f}" x2="{x2:.0f}" y2="{y2:.0f}" stroke="#dddddd"/>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height:.0f}" fill="{colour}"/>'


def shortened(name: str, most: int = 30) -> str:
    return name if len(name) <= most else "…" + name[1 - most:]


def label(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


class Axis:
    """Maps values to pixels, between round numbers that enclose them."""

    def __init__(self, values: list[float], base: int, start: float, end: float):
        self.base, self.start, self.end = base, start, end
        top = max(values) or 1
        if base:
            low = math.floor(math.log(min(values), base))
            high = max(low + 1, math.ceil(math.log(top, base) - 1e-9))
            self.ticks = [float(base) ** power for power in range(low, high + 1)]
        else:
            unit = 10.0 ** math.floor(math.log10(top / 5))
            step = next(unit * factor for factor in (1, 2, 5, 10) if top / (unit * factor) <= 6)
            self.ticks = [step * index for index in range(math.ceil(top / step) + 1)]

    def at(self, value: float) -> float:
        low, here, high = (math.log(x) if self.base else x for x in (self.ticks[0], value, self.ticks[-1]))
        return self.start + (self.end - self.start) * (here - low) / (high - low)


@dataclass
class Chart:
    """Lines if the points' x are numbers; horizontal bars if they are names."""
    name: str
    title: str
    x_label: str
    y_label: str
    base: int = 0  # of logarithmic axes; 0 for linear ones
    series: dict[str, dict[Union[str, float], float]] = field(default_factory=dict)

    def add(self, series: str, x: Union[str, float], y: Optional[float]) -> None:
        if y is not None and (y > 0 or not self.base):
            self.series.setdefault(series, {})[x] = y

    def svg(self) -> str:
        keys = list(dict.fromkeys(x for points in self.series.values() for x in points))
        values = [y for points in self.series.values() for y in points.values()]
        if isinstance(keys[0], str):
            height = 100 + len(keys) * (14 * len(self.series) + 8)
            plot = self._bars(keys, values, height)
        else:
            height = 380
            plot = self._lines([float(x) for x in keys], values, height)
        return "\n".join([
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" '
            'font-family="sans-serif" font-size="12">', box(0, 0, WIDTH, height, "white"),
            text(WIDTH / 2, 24, self.title, "middle", 'font-size="15" font-weight="bold"'),
            *plot, *self._legend(), "</svg>\n"])

    def _legend(self) -> Iterator[str]:
        for index, name in enumerate(self.series if len(self.series) > 1 else ()):
            yield box(WIDTH - 140, 52 + 18 * index, 10, 10, COLOURS[index % len(COLOURS)])
            yield text(WIDTH - 125, 61 + 18 * index, shortened(name, 19))

    def _bars(self, names: list[Union[str, float]], values: list[float], height: int) -> Iterator[str]:
        axis = Axis(values, self.base, 215, WIDTH - (180 if len(self.series) > 1 else 50))
        for tick in axis.ticks:
            yield rule(axis.at(tick), 46, axis.at(tick), height - 50)
            yield text(axis.at(tick), height - 35, label(tick), "middle")
        yield text((axis.start + axis.end) / 2, height - 14, self.y_label, "middle")
        for row, name in enumerate(names):
            top = 52 + row * (14 * len(self.series) + 8)
            yield text(axis.start - 8, top + 7 * len(self.series) + 4, shortened(str(name)), "end")
            for index, points in enumerate(self.series.values()):
                if name in points:
                    end = axis.at(points[name])
                    yield box(axis.start, top + 14 * index, end - axis.start, 13, COLOURS[index % len(COLOURS)])
                    yield text(end + 4, top + 14 * index + 11, label(points[name]))

    def _lines(self, xs: list[float], ys: list[float], height: int) -> Iterator[str]:
        across, up = Axis(xs, self.base, 75, WIDTH - 170), Axis(ys, self.base, height - 55, 50)
        for tick in across.ticks:
            yield rule(across.at(tick), up.start, across.at(tick), up.end)
            yield text(across.at(tick), up.start + 18, label(tick), "middle")
        for tick in up.ticks:
            yield rule(across.start, up.at(tick), across.end, up.at(tick))
            yield text(across.start - 6, up.at(tick) + 4, label(tick), "end")
        yield text((across.start + across.end) / 2, height - 14, self.x_label, "middle")
        yield text(-height / 2, 18, self.y_label, "middle", 'transform="rotate(-90)"')
        for index, points in enumerate(self.series.values()):
            colour = COLOURS[index % len(COLOURS)]
            places = sorted((across.at(float(x)), up.at(y)) for x, y in points.items())
            path = " ".join(f"{x:.1f},{y:.1f}" for x, y in places)
            yield f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>'
            yield from (f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" fill="{colour}"/>' for x, y in places)
