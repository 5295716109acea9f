"""Tables of figures, and how they read as Markdown and as JSON."""
import re
import statistics
from dataclasses import asdict, dataclass, field
from typing import Iterable, Optional, Union

from frame.chart import Chart
from frame.measure import Sample


@dataclass
class Figure:
    """A number in base units, with how it reads. `value` is None where there is nothing to show."""
    value: Optional[float]
    text: str


NOTHING = Figure(None, "-")
Cell = Union[str, int, Figure, Sample]


def three_digits(value: float) -> str:
    return f"{value:,.{0 if value >= 99.95 else 1 if value >= 9.995 else 2}f}"


def seconds(value: float) -> Figure:
    units = [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")]
    scale, unit = next((entry for entry in units if abs(value) >= entry[0]), units[-1])
    return Figure(value, f"{three_digits(value / scale)} {unit}")


def megabytes(size: float) -> Figure:
    return Figure(size, f"{three_digits(size / 1e6)} MB" if size >= 1e5 else f"{three_digits(size / 1e3)} kB")


def times(ratio: float) -> Figure:
    return Figure(ratio, f"{three_digits(ratio)}x")


def percent(share: float) -> Figure:
    return Figure(share, f"{share:.1%}")


def count(number: int) -> Figure:
    return Figure(number, f"{number:,}")


def memory(sample: Sample) -> Figure:
    return NOTHING if sample.problem else megabytes(sample.peak_bytes)


def output_size(sample: Sample) -> Figure:
    return NOTHING if sample.problem else megabytes(sample.output_bytes)


def speed_up(slow: Sample, fast: Sample, best: bool = False) -> Figure:
    """The ratio of the medians, or of the best runs. A lower bound if `slow` ran out of time."""
    if fast.times and slow.stopped_after:
        return Figure(None, "over " + times(slow.stopped_after / fast.median).text)
    if not (fast.times and slow.times):
        return NOTHING
    return times(slow.best / fast.best if best else slow.median / fast.median)


def geometric_mean(ratios: Iterable[Figure]) -> Figure:
    values = [ratio.value for ratio in ratios if ratio.value]
    return times(statistics.geometric_mean(values)) if values else NOTHING


def cell_text(cell: Cell) -> str:
    if isinstance(cell, Sample):
        return cell.problem or seconds(cell.median).text + (f" ±{cell.spread:.0%}" if len(cell.times) > 1 else "")
    if isinstance(cell, str):  # it may be a user's file name
        return re.sub(r"([|<>\\\[\]*])", r"\\\1", " ".join(cell.splitlines()))
    return (count(cell) if isinstance(cell, int) else cell).text


def cell_json(cell: Cell) -> object:
    if isinstance(cell, Sample):
        return asdict(cell) | ({"median_s": cell.median, "spread": cell.spread} if cell.times else {})
    return cell.value if isinstance(cell, Figure) else cell


@dataclass
class Table:
    caption: str
    columns: list[str]
    rows: list[tuple[Cell, ...]] = field(default_factory=list)

    def add(self, *cells: Cell) -> None:
        self.rows.append(cells + ("",) * (len(self.columns) - len(cells)))

    def markdown(self) -> str:
        lines = [[cell_text(cell) for cell in row] for row in [tuple(self.columns), *self.rows]]
        widths = [max(3, *map(len, column)) for column in zip(*lines)]
        lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
        padded = ([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])] for line in lines)
        return (self.caption + "\n\n").lstrip() + "\n".join(f"| {' | '.join(line)} |" for line in padded)

    def json(self) -> object:
        return {"caption": self.caption, "columns": self.columns,
                "rows": [[cell_json(cell) for cell in row] for row in self.rows]}


@dataclass
class Section:
    """What one benchmark found."""
    name: str
    description: str  # a title, a blank line, and prose
    tables: list[Table] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)

    def markdown(self) -> str:
        tables = [table.markdown() for table in self.tables if table.rows]
        charts = [f"![{chart.title}](charts/{chart.name}.svg)" for chart in self.charts if chart.series]
        return "\n\n".join([f"## {self.description.strip()}", *tables, *charts]) + "\n"
