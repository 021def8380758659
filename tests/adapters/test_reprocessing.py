from andes.adapters.kit import Fields
from andes_contracts.rpc.andes.operations import v1
from tests.support.orders import order_body


async def reprocess(layer, adapter):
    stub = v1.AdapterServiceStub(layer.process.channel("operations", adapter))
    left = {step.topic: step.dead_letters async for step in stub.reprocess(v1.ReprocessRequest(adapter))}
    await layer.catch_up(adapter)
    return sum(left.values())


async def test_reprocessing_brings_back_no_old_price_or_count_and_repeats_no_parcel(layer):
    await layer.sell(A=50)
    order_id = await layer.registered(("A", 4))
    await layer.set_stock(A=10)
    await layer.ship(order_id)
    await layer.set_price("A", "120")
    layer.clock.skip(days=2)
    await layer.catch_up("erp")
    before = (await layer.get("/v1/prices", sku="A"))["items"][0]["priceVersion"], await layer.order(order_id)
    assert await reprocess(layer, "erp") + await reprocess(layer, "wms") == 0
    assert ((await layer.get("/v1/prices", sku="A"))["items"][0]["priceVersion"], await layer.order(order_id)) == before
    assert (await layer.available(), (await layer.post_order(order_body())).status_code) == (6, 422)


async def test_a_mended_translation_replaces_its_own_results_and_clears_its_dead_letters(layer, monkeypatch):
    number = Fields.number

    def faulty(row, name):
        return number(row, name) * 10 if row.record.key == "A" else {}[name]

    with monkeypatch.context() as patch:
        patch.setattr(Fields, "number", faulty)
        await layer.sell(A=3, B=4)
        await layer.set_price("A", "90", correction=True)
        await layer.set_stock(A=5)
        assert (await layer.available(), await reprocess(layer, "wms")) == (50, 1)
    assert await reprocess(layer, "erp") + await reprocess(layer, "wms") == 0
    assert (await layer.available("A"), await layer.available("B")) == (5, 4)
    statuses = [
        (await layer.post_order(order_body(("A", 1, price)))).status_code for price in ("900", "1000", "100", "90")
    ]
    assert statuses == [422, 422, 422, 202]
