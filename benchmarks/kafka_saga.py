"""An order's saga with Apache Kafka and separate processes, beside DBOS. It needs Java 17, and Maven once."""

import json
import statistics
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import uvloop

from andes.sandbox.postgres import ADMIN
from benchmarks.harness import peers, report
from benchmarks.harness.meter import Meter
from benchmarks.harness.report import spread
from benchmarks.harness.shop import SKUS, Shop
from tests.support import kafka
from tests.support.installation import Installation

ORDERS = int(sys.argv[1]) if sys.argv[1:] else 1500
ROUNDS = 3 if ORDERS >= 1000 else 1


def shop_of(installation, broker):
    def dsn(database):
        return (installation.systems if database == "sandbox" else installation.postgres).dsn(database, ADMIN)

    servers = [each.process.pid for each in (*installation.served, installation.simulators, broker)]
    postmasters = [
        int((installation.folder / name / "postmaster.pid").read_text().split()[0]) for name in ("layer", "systems")
    ]
    return Shop(installation.port("orders"), servers, postmasters, dsn)


def side_threads_ms(pids):
    """In Andes's processes, the threads beside the event loop's are the Kafka client's."""
    threads = [thread for pid in pids for thread in psutil.Process(pid).threads() if thread.id != pid]
    return 1000 * sum(thread.user_time + thread.system_time for thread in threads)


async def measure(shop, installation, broker):
    parts = {", ".join(group): each for group, each in zip(installation.groups, installation.served, strict=True)}
    parts |= {"the simulators": installation.simulators, "the broker": broker}
    pids = [each.process.pid for each in installation.served]
    await peers.prepare(shop)
    # The broker's compiler needs this long to warm up.
    await shop.cost_of_sagas(ORDERS)
    ours, theirs, in_client, by_part = [], [], [], defaultdict(list)
    for _ in range(ROUNDS):
        meters, before = {name: Meter([each.process.pid], []) for name, each in parts.items()}, side_threads_ms(pids)
        ours.append(await shop.cost_of_sagas(ORDERS))
        in_client.append((side_threads_ms(pids) - before) / ORDERS)
        for name, meter in meters.items():
            by_part[name].append(meter.cost(ORDERS).cpu)
        async with peers.serving(shop, "dbos_orders") as peer:
            await peer.cost_of(shop.orders(50), 202, to_the_end=True)
            theirs.append(await peer.cost_of(shop.orders(ORDERS // 5), 202, to_the_end=True))
    multiples = report.ratios(ours, theirs)
    rows = [
        ("FastAPI with DBOS: CPU, ms", spread(cost.cpu for cost in theirs)),
        ("Andes: CPU, ms", spread(cost.cpu for cost in ours)),
        *((f"of which {name}", spread(figures)) for name, figures in by_part.items()),
        ("of which PostgreSQL", spread(cost.postgres for cost in ours)),
        ("within Andes's processes, the Kafka client's threads", spread(in_client)),
        ("ratio", f"{spread(multiples)}. At most 0.5: {report.verdict(statistics.median(multiples) <= 0.5)}"),
        ("sagas a second: DBOS, Andes", ", ".join(spread((c.per_second for c in side), 0) for side in (theirs, ours))),
    ]
    title = f"A 2-line order on Kafka, with {len(shop.servers) - 2} processes of Andes: median of {ROUNDS} rounds"
    report.print_table(title, ("What", "Figure"), rows)


async def main():
    with TemporaryDirectory(prefix="andes-bench-") as scratch:
        async with kafka.Kafka(Path(scratch, "kafka"), kafka.port(0), kafka.port(1)) as broker:
            settings = {"ANDES_KAFKA": json.dumps({"brokers": [broker.address], "replicas": 1, "min_in_sync": 1})}
            async with Installation(Path(scratch, "andes"), environment=settings) as installation:
                await installation.start()
                async with shop_of(installation, broker) as shop:
                    await shop.stock_up(installation.simulators, SKUS)
                    await measure(shop, installation, broker)
                check = await installation.command("check")
                assert check.returncode == 0, check.stdout + check.stderr
                print(f"\n{check.stdout.splitlines()[-1]}")


uvloop.run(main())
