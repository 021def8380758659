"""The geometry of the overview's stacked bars, in a box of 100 by 100."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate, count

from andes_contracts.models import OutcomeCount

# From the bottom up.
OUTCOMES = ("confirmed", "pending", "declined", "cancelled")
_GAP = 0.25


@dataclass(frozen=True)
class Block:
    outcome: str
    orders: int
    y: float
    height: float


@dataclass(frozen=True)
class Bar:
    start: datetime
    x: float
    width: float
    blocks: list[Block]


@dataclass(frozen=True)
class Chart:
    top: int
    bars: list[Bar]
    totals: dict[str, int]


def chart_of(spans: Sequence[OutcomeCount]) -> Chart:
    counts = [{outcome: int(getattr(span, outcome)) for outcome in OUTCOMES} for span in spans]
    top = _round_above(max((sum(span.values()) for span in counts), default=0))
    step = 100 / max(len(spans), 1)
    bars = [
        Bar(span.start, (n + _GAP / 2) * step, (1 - _GAP) * step, _stacked(orders, top))
        for n, (span, orders) in enumerate(zip(spans, counts, strict=True))
    ]
    return Chart(top, bars, {outcome: sum(span[outcome] for span in counts) for outcome in OUTCOMES})


def _stacked(orders: dict[str, int], top: int) -> list[Block]:
    return [
        Block(outcome, own, 100 - 100 * with_those_below / top, 100 * own / top)
        for (outcome, own), with_those_below in zip(orders.items(), accumulate(orders.values()), strict=True)
        if own
    ]


def _round_above(highest: int) -> int:
    """Rounds up to the top of the axis, which is even so that the middle is a whole number too."""
    tops = (digit * 10**power for power in count() for digit in (2, 4, 6, 8, 10))
    return int(next(top for top in tops if top >= max(highest, 4)))
