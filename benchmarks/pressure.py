"""Orders at half of what Andes can take, and then at three times it."""

import asyncio
import json
import sys
import time
from collections import Counter

import uvloop

from andes_contracts import topics
from benchmarks.harness import load, report, work
from benchmarks.harness.report import latencies, percentile_ms, verdict
from benchmarks.harness.shop import open_shop

SECONDS = int(sys.argv[1]) if sys.argv[1:] else 20
# Long enough for a backlog that grows to tell itself from one that has only been filling.
OVERLOAD_SECONDS = 3 * SECONDS
MOST_BACKLOG_GROWTH = 1.2


async def confirmations(shop):
    """When each order's OrderConfirmed was put on the log, which is after its status could be read."""
    rows = await (await shop.database("events")).fetch(
        "SELECT key, appended_at FROM entries WHERE topic = $1 AND position('order-confirmed' IN payload) > 0",
        topics.ORDER_EVENTS.address,
    )
    return {order_id: at.timestamp() for order_id, at in rows}


async def at_half(shop, peak):
    cost, answers = await shop.at_rate(shop.orders(round(SECONDS * peak / 2)), 202, peak / 2, to_the_end=True)
    confirmed = await confirmations(shop)
    times = {
        "to the 202": ([answer.seconds for answer in answers], 50),
        "to CONFIRMED": ([confirmed[json.loads(answer.body)["orderId"]] - answer.due for answer in answers], 500),
    }
    rows = [
        (name, latencies(seconds), f"p95 under {most}: {verdict(percentile_ms(seconds, 95) < most)}")
        for name, (seconds, most) in times.items()
    ]
    title = f"At half of saturation: {peak / 2:.0f} orders a second for {SECONDS} s, at {cost.cpu:.2f} ms of CPU each"
    report.print_table(title, ("Latency", "p50 / p95, ms", "Target"), rows)


def backlog_row(name, readings):
    most = [max(readings[n * len(readings) // 4 : (n + 1) * len(readings) // 4]) for n in range(4)]
    is_level = max(most[2:]) <= MOST_BACKLOG_GROWTH * max(most[:2])
    return f"{name}: the most in each quarter", f"{', '.join(map(str, most))}. Level: {verdict(is_level)}"


async def overloaded(shop, peak):
    # This partner's reservations last only 5 seconds, so a backlog that grew would soon cost paid orders their stock.
    requests = list(work.orders(await shop.driver.token("flash"), shop.skus, round(OVERLOAD_SECONDS * peak * 3)))
    began, backlogs = time.time(), []
    sending = asyncio.create_task(load.at_rate(shop.port, requests, peak * 3))
    while not sending.done():
        backlogs.append(await shop.backlog())
        await asyncio.wait([sending], timeout=0.25)
    await shop.settled()
    answers, seconds = sending.result(), time.time() - began
    statuses = Counter(answer.status for answer in answers)
    assert set(statuses) == {202, 503}, f"Too short a run to overload it, or a fault: {statuses}"
    confirmed = await shop.value(
        "orders", "SELECT count(*) FROM orders WHERE partner_id = 'flash' AND status = 'CONFIRMED'"
    )
    expired = await shop.value("events", "SELECT count(*) FROM entries WHERE position('\"EXPIRED\"' IN payload) > 0")
    share = confirmed / seconds / peak
    rows = [
        ("202s / 503s", f"{statuses[202]:,} / {statuses[503]:,}"),
        *(
            (f"to the {status}, p50 / p95", f"{latencies([a.seconds for a in answers if a.status == status])} ms")
            for status in (503, 202)
        ),
        (
            "sagas ended a second",
            f"{confirmed / seconds:.0f}, {share:.0%} of the peak. Above 80%: {verdict(share > 0.8)}",
        ),
        *map(backlog_row, ("sagas under way", "of those, not yet confirmed"), zip(*backlogs, strict=True)),
        ("accepted and not confirmed", statuses[202] - confirmed),
        ("reservations that ran out", f"{expired}. None: {verdict(not expired)}"),
    ]
    report.print_table(
        f"At three times saturation: {peak * 3:.0f} orders a second for {OVERLOAD_SECONDS} s", ("What", "Figure"), rows
    )


async def main():
    async with open_shop() as shop:
        await shop.cost_of_sagas(300)
        peak = (await shop.cost_of_sagas(150 * SECONDS)).per_second
        await at_half(shop, peak)
        await overloaded(shop, peak)


uvloop.run(main())
