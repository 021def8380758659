"""What an operation costs with 1,000,000 SKUs and orders (or the number given), beside a tenth as many."""

import asyncio
import statistics
import sys

import uvloop

from benchmarks.harness import report, seeding
from benchmarks.harness.shop import open_shop

LARGE = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
# A small size makes it a quick trial.
ROUNDS, ORDERS = (3, 600) if LARGE >= 100_000 else (1, 20)
MOST_GROWTH = 1.2
WORK = {
    "read the stock of 10 SKUs": lambda shop: shop.cost_of(shop.reads(10 * ORDERS), 200),
    "a 2-line order, to the end of its saga": lambda shop: shop.cost_of_sagas(ORDERS),
}


def row(work, smaller, larger, most):
    multiples = [after / before for before, after in zip(smaller, larger, strict=True)]
    target = f"at most {most}: {report.verdict(statistics.median(multiples) <= most)}"
    return work, report.spread(smaller, 3), report.spread(larger, 3), report.spread(multiples), target


async def main():
    async with open_shop(1, port="process") as small, open_shop(1, port="layer") as large:
        await asyncio.gather(seeding.grow(small, LARGE // 10), seeding.grow(large, LARGE))
        rows = []
        for work, measure in WORK.items():
            # The first round only warms up.
            rounds = [[(await measure(shop)).cpu for shop in (small, large)] for _ in range(1 + ROUNDS)][1:]
            rows.append(row(f"{work}: {LARGE // 10:,}, then {LARGE:,}", *zip(*rounds, strict=True), MOST_GROWTH))
        rounds = [
            [(await large.cost_of_sagas(6000 // lines, lines=lines, clients=1)).cpu / lines for lines in (200, 2000)]
            for _ in range(ROUNDS)
        ]
        rows.append(row("each line of an order's saga: 200, then 2,000 lines", *zip(*rounds, strict=True), 1))
        header = ("Work", "CPU when small, ms", "When large, ms", "Ratio", "Target")
        report.print_table(f"Growth: median (least to most) of {ROUNDS} rounds", header, rows)
        await asyncio.gather(seeding.forget_orders(small), seeding.forget_orders(large))


uvloop.run(main())
