import asyncio

import pytest

from tests.chaos import bugs, network, rig
from tests.chaos.trial import Plan, Trial
from tests.support import kafka


@pytest.mark.interop
@pytest.mark.timeout(1800)
@pytest.mark.skipif(not network.is_possible(), reason="Network namespaces need root.")
def test_a_short_run_keeps_the_promise_and_outlives_a_restore_and_then_a_planted_bug_is_found(tmp_path):
    kafka.libraries()
    with network.isolated():
        asyncio.run(_two_trials(tmp_path))


async def _two_trials(folder):
    async with rig.running(folder, small=True) as running:
        plan = Plan(seed=1, orders=200, faults=11, baskets_a_second=3, longest_fault_seconds=3, restore=True)
        sound = await Trial(running, plan).stock_up()
        planted = await Trial(running, Plan(seed=2, orders=100, faults=0)).stock_up()

        result = await sound.run()
        assert result.findings == []
        assert len(result.figures["Faults"]) == 11
        assert result.figures["Baskets"]["refused"]
        assert result.figures["Orders"].keys() >= {"CONFIRMED", "DISPATCHED", "DELIVERED", "PAYMENT_DECLINED"}
        assert len(result.figures["Confirmed, by mode"]) == 4
        assert result.figures["Recovery"]["orders rebuilt"]

        await bugs.plant(running, "forgetful-payments", [running.installation.of("payments", n) for n in rig.REPLICAS])
        assert {"charged twice", "andes check"} <= {finding.kind for finding in (await planted.run()).findings}
