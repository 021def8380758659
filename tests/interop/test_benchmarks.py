"""The benchmarks' figures are not tested, only that the harness and its baselines still run."""

import sys

import pytest

from tests.support.process import ROOT, run

pytestmark = pytest.mark.interop
TRIAL = """
import uvloop
from benchmarks.harness import peers, seeding
from benchmarks.harness.shop import open_shop

async def main():
    async with open_shop(1) as shop:
        await seeding.grow(shop, 50)
        await peers.prepare(shop)
        async with peers.serving(shop, "dbos_orders") as peer:
            await peer.cost_of(shop.orders(4), 202, to_the_end=True)
        await peers.pgbench(shop, 16)
        await shop.at_rate(shop.reads(20), 200, 200)
        print((await shop.cost_of_sagas(32)).cpu)
        await seeding.forget_orders(shop)

uvloop.run(main())
"""


async def test_the_harness_measures_andes_and_its_baselines_and_then_checks():
    trial = await run(sys.executable, "-c", TRIAL, cwd=ROOT)
    assert trial.returncode == 0, trial.stderr
    cpu, *_, check = trial.stdout.splitlines()
    assert float(cpu) > 0
    assert check == "The check passed, over 33 orders."
