"""Anything may happen while a reservation is on its way to its locks, on this replica or another."""

import asyncio
import random
from collections import Counter
from contextlib import AsyncExitStack
from datetime import timedelta

import asyncpg
import pytest

from andes.platform.db.database import open_database
from andes.platform.db.migration_runner import migrate
from andes.platform.host import SHARED_TABLES, Host
from andes.platform.runtime import batches
from andes.sandbox.postgres import ADMIN
from andes.services.inventory import service
from andes.services.inventory.domain.availability import Place
from andes.services.inventory.domain.counts import Count
from andes.services.inventory.domain.lines import Line
from andes.services.inventory.domain.reservations import Reservation, ReservationUpdate, Status
from andes.services.inventory.repository.counts import CountRepository
from andes.services.inventory.repository.reservations import Effects, ReservationRepository
from andes.services.inventory.rpc import InventoryRpc
from andes.shared.channels import ChannelPolicy, Channels
from andes.shared.oms_capabilities import OmsCapabilities
from andes_contracts.rpc.andes.inventory import v1
from tests.support.pools import stock_up
from tests.support.waiting import Gate, eventually

CHANNELS = Channels({"careful": ChannelPolicy(safety_buffer=3), "two-parcels": ChannelPolicy(max_parcels=2)})


def replica_of(host, database):
    host = Host(database, host.transport, host.clock, host.backoff)
    service.mount(host, CHANNELS, timedelta(days=1), OmsCapabilities(allocations=True))
    return next(each for each in host.services if isinstance(each, InventoryRpc))


@pytest.fixture
async def replicas(layer):
    first = layer.process.hosts["inventory"]
    async with AsyncExitStack() as stack:
        dsn = layer.server.dsn("inventory")
        databases = [await stack.enter_async_context(open_database("inventory", dsn)) for _ in range(3)]
        yield [replica_of(first, each) for each in databases]


async def reserve(replica, order_id, channel="web", **units):
    lines = [v1.Line(sku, "BOG-01", quantity) for sku, quantity in units.items()]
    return (await replica.reserve(v1.ReserveRequest(order_id, channel, lines))).status.name


async def reserved(layer):
    return dict(map(tuple, await layer.database("inventory").fetch("SELECT sku, reserved FROM stock_levels")))


async def around(monkeypatch, slow, meanwhile):
    gate = Gate(monkeypatch, ReservationRepository, "lock_or_start", calls=1)
    slow = asyncio.ensure_future(slow)
    await gate.reached.wait()
    await meanwhile()
    gate.open()
    return await slow


@pytest.mark.parametrize(
    ("channel", "taken", "outcome"),
    [("web", 3, "HELD"), ("web", 4, "REFUSED"), ("careful", 1, "REFUSED")],
)
async def test_units_that_another_replica_took_meanwhile_count(layer, replicas, monkeypatch, channel, taken, outcome):
    await layer.set_stock(A=5, B=5)
    slow = reserve(replicas[0], "ord_1", channel, A=1, B=2)
    assert await around(monkeypatch, slow, lambda: reserve(replicas[1], "ord_2", B=taken)) == outcome
    assert await reserved(layer) == ({"A": 1, "B": taken + 2} if outcome == "HELD" else {"A": 0, "B": taken})


@pytest.mark.parametrize("change", ["on_hand = 1", "safety_buffer = 4"])
async def test_a_count_that_came_meanwhile_counts(layer, replicas, monkeypatch, change):
    await layer.set_stock(A=5)

    async def recount():
        await layer.database("inventory").execute(f"UPDATE stock_levels SET {change}")

    assert await around(monkeypatch, reserve(replicas[0], "ord_1", A=2), recount) == "REFUSED"
    assert await reserved(layer) == {"A": 0}


async def test_the_same_order_reserved_meanwhile_is_not_reserved_twice(layer, replicas, monkeypatch):
    await layer.set_stock(A=5)
    slow = reserve(replicas[0], "ord_1", A=2)
    assert await around(monkeypatch, slow, lambda: reserve(replicas[1], "ord_1", A=2)) == "HELD"
    assert await reserved(layer) == {"A": 2}


async def test_a_release_that_came_meanwhile_is_final(layer, replicas, monkeypatch):
    await layer.set_stock(A=5)
    slow = reserve(replicas[0], "ord_1", A=2)
    assert await around(monkeypatch, slow, lambda: replicas[1].release(v1.ReleaseRequest("ord_1"))) == "RELEASED"
    assert await reserved(layer) == {"A": 0}


async def test_calls_that_share_a_write_each_keep_their_own_channels_buffer(layer, replicas):
    await layer.set_stock(A=5)
    calls = enumerate(("careful", "web", "careful", "web"))
    outcomes = await asyncio.gather(*(reserve(replicas[0], f"ord_{n}", channel, A=2) for n, channel in calls))
    assert (outcomes, await reserved(layer)) == (["HELD", "HELD", "REFUSED", "REFUSED"], {"A": 4})


async def test_taking_more_than_a_level_has_is_refused_even_if_the_rules_allowed_it(layer):
    await layer.set_stock(A=5, B=1)
    wanted = {Place("A", "BOG-01"): Line(1), Place("B", "BOG-01"): Line(1)}
    held = [Reservation(order_id, "web", Status.HELD, layer.clock.now()) for order_id in ("ord_1", "ord_2")]
    with pytest.raises(RuntimeError, match="more units"):
        async with layer.database("inventory").transaction() as tx:
            await ReservationRepository(tx.database).save(
                tx, [ReservationUpdate(each, each, {}, wanted) for each in held], Effects()
            )
    assert await reserved(layer) == {"A": 0, "B": 0}


async def test_levels_are_locked_in_byte_order_whatever_the_databases_locale(layer):
    admin, first = await asyncpg.connect(layer.server.dsn("postgres", ADMIN)), layer.process.hosts["inventory"]
    await admin.execute("CREATE DATABASE english TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'")
    try:
        await migrate(dsn := layer.server.dsn("english", ADMIN), (*SHARED_TABLES, "andes.services.inventory"))
        async with open_database("inventory", dsn) as database:
            replica, counts = replica_of(first, database), CountRepository()
            upper, lower, now = Place("B1", "BOG-01"), Place("a1", "BOG-01"), layer.clock.now()
            async with database.transaction() as tx:
                await counts.save(tx, dict.fromkeys((upper, lower), Count(5, None, "", now, 0)), now)
            async with database.transaction() as tx:
                await counts.lock(tx, [upper])
                reserving = asyncio.create_task(reserve(replica, "ord_1", a1=1, B1=1))
                await eventually(lambda: database.value("SELECT count(*) FROM pg_locks WHERE NOT granted"))
                await tx.execute("SELECT FROM stock_levels WHERE sku = 'a1' FOR UPDATE NOWAIT")
            assert await reserving == "HELD"
    finally:
        await admin.execute("DROP DATABASE english WITH (FORCE)")
        await admin.close()


async def test_replicas_that_race_over_the_same_skus_sell_each_unit_once_and_never_deadlock(layer, replicas):
    skus, dice, held = [f"S{n}" for n in range(6)], random.Random(3), Counter()
    await layer.set_stock(**dict.fromkeys(skus, 100))

    async def buy(buyer):
        for n in range(25):
            units = dict.fromkeys(dice.sample(skus, 4), 1)
            if await reserve(replicas[buyer % 3], f"ord_{buyer}x{n}", **units) == "HELD":
                held.update(units)

    await asyncio.gather(*map(buy, range(9)))
    assert await reserved(layer) == held
    assert max(held.values()) == 100


async def source(replica, order_id, channel="web", *, one_location=False, **units):
    lines = [v1.Line(sku, "", quantity) for sku, quantity in units.items()]
    reply = await replica.reserve(
        v1.ReserveRequest(order_id, channel, lines, v1.Sourcing(["*"], one_location=one_location))
    )
    return Counter({(line.sku, line.location_id): line.quantity for line in reply.lines})


async def test_200_buyers_of_2_units_on_two_replicas_get_exactly_the_20_that_5_locations_have(layer, replicas):
    stock = {"L1": 3, "L2": 5, "L3": 1, "L4": 7, "L5": 4}
    await stock_up(layer, **{at: {"A": units} for at, units in stock.items()})
    orders = await asyncio.gather(*(source(replicas[n % 2], f"ord_{n}", A=2) for n in range(200)))
    assert Counter(order.total() for order in orders) == {2: 10, 0: 190}
    assert sum(orders, Counter()) == {("A", at): units for at, units in stock.items()}


async def test_a_choice_that_another_replica_has_spoiled_is_made_again_within_the_limits(layer, replicas, monkeypatch):
    many = dict.fromkeys((f"S{n}" for n in range(60)), 1)
    await stock_up(layer, X={"A": 1, **many}, Y={"A": 2, "B": 1}, Z={"A": 1, "C": 1}, W={"D": 1})
    slow = source(replicas[0], "ord_1", A=1, **many)
    taken = await around(monkeypatch, slow, lambda: source(replicas[1], "ord_2", A=1))
    assert taken == {("A", "Y"): 1} | {(sku, "X"): 1 for sku in many}
    assert not await source(replicas[0], "ord_3", one_location=True, B=1, C=1)
    assert not await source(replicas[0], "ord_4", "two-parcels", B=1, C=1, D=1)
    assert await source(replicas[0], "ord_5", "two-parcels", A=2, C=1) == {("A", "Y"): 1, ("A", "Z"): 1, ("C", "Z"): 1}


async def test_a_2000_line_order_that_is_in_its_transaction_holds_up_no_other(layer, replicas, monkeypatch):
    many = dict.fromkeys((f"S{n}" for n in range(2000)), 1)
    await stock_up(layer, X={}, Y={"S0": 1, "A": 1})
    async with layer.database("inventory").transaction() as tx:
        now = layer.clock.now()
        await CountRepository().save(tx, {Place(sku, "X"): Count(1, None, "", now, 0) for sku in many}, now)
    gate = Gate(monkeypatch, ReservationRepository, "save", calls=1)
    # Otherwise a small order that did share the large one's batch would only be late.
    monkeypatch.setattr(batches, "PATIENCE_SECONDS", 3600)
    large = asyncio.ensure_future(source(replicas[0], "ord_1", **many))
    await gate.reached.wait()
    assert await source(replicas[0], "ord_2", A=1, S0=1) == {("A", "Y"): 1, ("S0", "Y"): 1}
    gate.open()
    assert (await large).total() == 2000
