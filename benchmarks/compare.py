"""The work tree beside an earlier commit, in one run: `compare COMMIT`."""

import json
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import uvloop

from benchmarks.harness import report
from benchmarks.harness.report import percentile_ms, spread
from benchmarks.harness.shop import open_shop
from tests.support.release import export

ROUNDS = 7
SKUS = 2000
ORDERS = 600
# Both sides get the same rates. If one nearly fills a side's process, its time to CONFIRMED is mostly queueing.
STEADY_RATES, STEADY_SECONDS = (10, 40, 80), 5


async def measure(shop):
    saga = await shop.cost_of_sagas(ORDERS)
    async with shop.sagas_held():
        hot = await shop.cost_of(shop.orders(ORDERS // 2, hot=True), 202)
    figures = {
        "CPU of a saga under full load, ms": saga.cpu,
        "orders accepted a second for one hot SKU": hot.per_second,
    }
    for rate in STEADY_RATES:
        figures |= await measure_at(shop, rate)
    return figures


async def measure_at(shop, rate):
    steady, answers = await shop.at_rate(shop.orders(rate * STEADY_SECONDS), 202, rate, to_the_end=True)
    confirmed = await shop.confirmations()
    waits = [confirmed[json.loads(answer.body)["orderId"]] - answer.due for answer in answers]
    return {
        f"CPU of a saga at {rate} a second, ms": steady.cpu,
        f"time to CONFIRMED at {rate} a second, p50, ms": percentile_ms(waits, 50),
        f"time to CONFIRMED at {rate} a second, p95, ms": percentile_ms(waits, 95),
    }


async def main(commit):
    figures = defaultdict(lambda: ([], []))
    with TemporaryDirectory(prefix="andes-compare-") as scratch:
        release = await export(commit, Path(scratch))
        async with open_shop(SKUS, port="layer", release=release) as before, open_shop(SKUS) as after:
            for shop in (before, after):
                await shop.cost_of_sagas(200)
            # The two take turns, so that a busy spell of the machine weighs on both.
            for _ in range(ROUNDS):
                for side, shop in enumerate((before, after)):
                    for name, value in (await measure(shop)).items():
                        figures[name][side].append(value)
            rows = [
                (name, spread(old, 1), spread(new, 1), spread(b / a for a, b in zip(old, new, strict=True)))
                for name, (old, new) in figures.items()
            ]
            report.print_table(f"Median (least to most) of {ROUNDS} rounds", ("What", commit, "Now", "Ratio"), rows)


uvloop.run(main(*sys.argv[1:]))
