"""What a benchmark is written with. bench/README.md shows how."""
from frame.bench import Bench, Skip
from frame.measure import Command, Sample
from frame.report import (Cell, Figure, count, geometric_mean, megabytes, memory, output_size, percent, seconds,
                          speed_up, times)

__all__ = ["Bench", "Cell", "Command", "Figure", "Sample", "Skip", "count", "geometric_mean", "megabytes", "memory",
           "output_size", "percent", "seconds", "speed_up", "times"]
