"""Takes a backup in the middle of a run, goes back to it afterwards, and runs `andes recover` on Kafka."""

import asyncio
import re
import time
from collections import Counter
from datetime import UTC, datetime
from uuid import uuid4

from andes.sandbox.postgres import ADMIN
from tests.chaos.judge import Finding
from tests.chaos.rig import restart
from tests.support.process import run
from tests.support.waiting import eventually

NAMES = ("orders", "inventory", "payments")


class Backup:
    def __init__(self, rig):
        self.since, self._rig = None, rig
        # The orders of which `andes recover` said that something is lost.
        self._losses = set()

    def take(self):
        """Each database at its own moment, while orders and faults go on."""
        self.since = datetime.now(UTC)
        return self._run("pg_dump", "--format=custom", "--file")

    async def restore_and_recover(self, say):
        """As the manual says. Returns findings and figures."""
        installation, first = self._rig.installation, self._rig.processes(0)
        for served in installation.served:
            served.kill()
        await self._run("pg_restore", "--clean", "--single-transaction")
        for served in first:
            served.environment["ANDES_RECOVERING"] = "true"
        await restart(*first)
        began = time.monotonic()
        done = await installation.command("recover", *NAMES, "--since", self.since.isoformat(), patience=3600)
        seconds = round(time.monotonic() - began)
        (installation.folder / "recover.txt").write_text(done.stdout + done.stderr)
        say(f"andes recover has exited with {done.returncode}")
        for served in first:
            served.kill()
            del served.environment["ANDES_RECOVERING"]
        await restart(*installation.served)

        lines = done.stdout.splitlines()
        self._losses = {name for line in lines if line.startswith("LOSS") for name in re.findall(r"ord_\w+", line)}
        unsettled = [line for line in lines if line.startswith("UNSETTLED")] or [done.stderr] * bool(done.returncode)
        recovered = sum(" is recovered, as " in line for line in lines)
        figures = {"orders rebuilt": recovered, "marked LOSS": len(self._losses), "seconds": seconds}
        return [Finding("recovery", line) for line in unsettled], figures

    async def order_again(self, shoppers, before):
        """Partners who never got their answers retry, which must make no second order."""
        served = {order["externalOrderId"] for order in before.oms_orders}
        for basket in [basket for basket in before.baskets if basket.name in served][-50:]:
            await shoppers.post(basket, uuid4())

    def compare(self, before, after):
        """The run was at rest, so all must be as it was. Only an order that the OMS never had may be a loss."""
        sent = {order["orderId"] for order in before.oms_orders}
        yield from (Finding("recovery", f"{order_id} is called a loss") for order_id in self._losses & sent)
        yield from (Finding("recovery", f"{b.name} is refused") for b in after.baskets if b.order_ids and b.refusals)
        for name, (was, now) in zip(_VIEWS, zip(_views(before), _views(after), strict=True), strict=True):
            for key in was.keys() | now.keys():
                if was.get(key) != now.get(key):
                    yield Finding("recovery", f"{name} {key} was {was.get(key)}, and is {now.get(key)}")

    async def _run(self, program, *options):
        cluster, folder = self._rig.cluster, self._rig.installation.folder

        async def has_run(name):
            dsn = cluster.dsn(name, ADMIN) + "&connect_timeout=5&keepalives_idle=5&keepalives_interval=2"
            done = await run(cluster.primary.binaries / program, "-d", dsn, *options, folder / f"{name}.dump")
            await asyncio.sleep(bool(done.returncode))
            return done

        for name in NAMES:
            await eventually(lambda name=name: has_run(name), lambda done: done.returncode == 0, patience=300)


_VIEWS = ("the order", "the charge", "the OMS's order", "the stock of", "the number of webhooks for")


def _views(evidence):
    yield {order["orderId"]: (order["externalOrderId"], order["status"]) for order in evidence.orders}
    yield {entry["reference"]: entry for entry in evidence.ledger}
    yield {order["orderId"]: order for order in evidence.oms_orders}
    yield evidence.available
    yield Counter({event["id"]: (event["subject"], event["type"]) for event in evidence.webhooks}.values())
