"""Orders that were already sold, or were imported, come back after a restore."""

import pytest

from tests.services.operations.test_restoring import idle
from tests.services.orders.test_order_import import HEADER
from tests.services.orders.test_sold_orders import sell, until
from tests.support.orders import order_body
from tests.support.pools import free, lines, parts, post_hold, stock_up
from tests.support.process import ANDES, run


@pytest.mark.interop
async def test_sales_since_the_backup_come_back_and_their_file_can_be_imported_again(started, backups, tmp_path):
    async def import_file(layer):
        return (await run(ANDES, "import", "orders", file, "--data", layer.folder.path)).stdout

    async def orders(layer):
        found = [
            (x, client) for client in ("shop", "reseller") for x in (await layer.get("/v1/orders", client))["items"]
        ]
        whole = [await layer.order(x["orderId"], client) for x, client in found]
        for line in (line for order in whole for line in order["lines"]):
            # No event carries it.
            line.pop("priceVersion", None)
        return {x["orderId"]: [x.get(key) for key in ("status", "omsOrderId", "lines", "total")] for x in whole}

    names, file = ["orders", "inventory"], tmp_path / "orders.csv"
    file.write_text("\n".join([HEADER, *(f"shop,W-{n},OLD-{n},BOG-01,A,2,90,COP" for n in (1, 2))]))
    body = order_body(("B", 3, "80.00"), token=None)
    async with started() as layer:
        await layer.sell(A=3, B=1, C=1)
        since = layer.clock.now()
        await backups.take(names)
        assert "2 new" in await import_file(layer)
        waiting = (await layer.post_order(body, "reseller")).json()["orderId"]
        filled = await sell(layer, ("C", 2))
        await layer.set_stock(C=2)
        await until(layer, filled, omsSync="SYNCED")
        await idle(layer)
        before = await orders(layer)
    await backups.restore(names)
    async with started(recovering=True) as layer:
        done = await run(ANDES, "recover", *names, "--since", since.isoformat(), "--data", layer.folder.path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "its address is lost" in " ".join(done.stdout.split())
    async with started() as layer:
        assert "0 new, 2 imported before" in await import_file(layer)
        assert await orders(layer) == before
        assert [await layer.available(sku) for sku in "ABC"] == [0, 0, 0]
        assert (await layer.post_order(body, "reseller")).json()["orderId"] == waiting
        await layer.set_stock(B=3)
        await until(layer, waiting, status="CONFIRMED", omsSync="SYNCED")
        assert await layer.broken() == set()


@pytest.mark.interop
async def test_an_order_that_waited_at_the_backup_keeps_the_units_that_it_got_afterwards(started, backups):
    names = ["orders", "inventory"]
    async with started() as layer:
        await stock_up(layer, X={"A": 1}, Y={"A": 0})
        hold = (await post_hold(layer, {"lines": lines(A=1)})).json()
        order_id = await sell(layer, ("A", 1), store=None)
        since = layer.clock.now()
        await backups.take(names)
        assert (await layer.call("DELETE", f"/v1/holds/{hold['holdId']}")).is_success
        await until(layer, order_id, omsSync="SYNCED")
        # A recovery replays this count while the order seems to be waiting still.
        await layer.set_stock("Y", A=1)
        await idle(layer)
        assert await free(layer) == {"X": 0, "Y": 1}
    await backups.restore(names)
    async with started(recovering=True) as layer:
        done = await run(ANDES, "recover", *names, "--since", since.isoformat(), "--data", layer.folder.path)
    assert done.returncode == 0, done.stdout + done.stderr
    async with started() as layer:
        assert parts(await layer.order(order_id, "reseller")) == [("1", "X", 1)]
        assert await free(layer) == {"X": 0, "Y": 1}
