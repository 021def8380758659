"""CPU time, as the kernel has charged it to the servers and to PostgreSQL."""

import statistics
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Cost:
    # Milliseconds of CPU for each operation.
    servers: float
    postgres: float
    per_second: float

    @property
    def cpu(self):
        return self.servers + self.postgres


class Meter:
    """Counts from when it is made."""

    def __init__(self, servers, postmaster):
        self._servers, self._postmaster = servers, postmaster
        self._before, self._began = self._read(), time.monotonic()

    def cost(self, operations):
        seconds = time.monotonic() - self._began
        spent = ((now - before) * 1000 / operations for now, before in zip(self._read(), self._before, strict=True))
        return Cost(*spent, operations / seconds)

    def _read(self):
        return sum(map(_cpu_seconds, self._servers)), _cpu_seconds(self._postmaster, family=True)


def _cpu_seconds(pid, *, family=False):
    process = psutil.Process(pid)
    if not family:
        return sum(process.cpu_times()[:2])
    while True:
        # A child that ends is added to its parent's figures. If one does so meanwhile, count again.
        with suppress(psutil.NoSuchProcess):
            own = process.cpu_times()[:4]
            living = sum(sum(child.cpu_times()[:2]) for child in process.children())
            if own[2:] == process.cpu_times()[2:4]:
                return sum(own) + living


def spread(values, digits=2):
    """The median, then the least and the most."""
    values = list(values)
    return f"{statistics.median(values):,.{digits}f} ({min(values):,.{digits}f} to {max(values):,.{digits}f})"


def percentile(values, percent):
    return statistics.quantiles(values, n=100, method="inclusive")[percent - 1]


def latencies(seconds):
    seconds = list(seconds)
    return f"{percentile(seconds, 50) * 1000:,.1f} / {percentile(seconds, 95) * 1000:,.1f}"


def print_table(title, header, rows):
    """As Markdown, ready for the docs."""
    lines = (f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))
    print(f"\n{title}\n", *lines, sep="\n", flush=True)


def verdict(met):
    return "met" if met else "**missed**"
