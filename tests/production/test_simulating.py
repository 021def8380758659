import pytest

from tests.support.installation import Installation


@pytest.mark.interop
async def test_replicas_take_orders_from_simulators_that_run_apart(tmp_path):
    async with Installation(tmp_path, replicas=2) as installation:
        await installation.start()
        simulators, replica = installation.simulators, installation.of("orders", 1)
        await simulators.sell(A=10)
        order_id = await replica.registered(("A", 3))
        await simulators.ship(order_id)
        await replica.until(order_id, status="DISPATCHED")
        assert [charge["orderId"] for charge in await simulators.charges()] == [order_id]
        assert (await replica.call("GET", "/sandbox/charges", "operator")).status_code == 404
        assert (await installation.command("check")).returncode == 0
