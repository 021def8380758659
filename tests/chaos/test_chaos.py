import pytest

from tests.chaos import bugs, rig
from tests.chaos.trial import Plan, Trial


@pytest.mark.interop
@pytest.mark.timeout(900)
async def test_a_short_run_keeps_the_promise_and_then_finds_a_planted_bug(tmp_path):
    async with rig.running(tmp_path, rig.TWO_GROUPS, session_seconds=4) as running:
        sound = await Trial(running, Plan(seed=1, orders=200, faults=8, longest_fault_seconds=3)).stock_up()
        planted = await Trial(running, Plan(seed=2, orders=60, faults=0)).stock_up()

        result = await sound.run()
        assert result.findings == []
        assert len(result.figures["Faults"]) == 7
        assert result.figures["Baskets"]["refused"]
        assert result.figures["Orders"].keys() >= {"CONFIRMED", "DISPATCHED", "PAYMENT_DECLINED"}

        installation = running.installation
        await bugs.plant(installation, "forgetful-payments", [installation.of("payments", n) for n in rig.REPLICAS])
        assert {"charged twice", "andes check"} <= {finding.kind for finding in (await planted.run()).findings}
