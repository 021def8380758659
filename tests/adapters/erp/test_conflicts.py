"""Rows that the adapter must not choose between, and rows that are outside their dates."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from andes.adapters.erp import validity
from andes.adapters.erp.validity import Validity
from andes.adapters.kit import Row
from andes.adapters.kit.repository import row_id
from tests.support.erp import PRICES, PUBLICATION, is_accepted, reasons, settled, use_erp

TWO_ROWS = "more than one row for this SKU, channel and segment (2 rows)"
DATED = """
    CREATE TABLE prices (id int PRIMARY KEY, sku text, amt numeric, channel text,
        valid_from timestamptz, "EndDate" date);
    INSERT INTO prices VALUES (1, 'A', 45, NULL, NULL, current_date - 3),
        (2, 'B', 200, NULL, '2020-01-01', '9999-12-31');
"""


async def published(layer, sku):
    return [event["data"]["unitPrice"] for event in await layer.events(sku, "price-changed")]


@pytest.fixture
def small_batches(monkeypatch):
    for name in ("stream.BATCH", "definition._ROWS_AT_ONCE", "publisher._PUBLISHED_AT_ONCE"):
        monkeypatch.setattr(f"andes.adapters.erp.{name}", 2)


@pytest.mark.parametrize(
    "erp_tables",
    [
        PRICES + f"INSERT INTO prices VALUES (1, 'A', {one}), (2, 'B', 200), (3, 'A ', {other}); {PUBLICATION}"
        for one, other in ((50, 45), (45, 50))
    ],
    ids=["the wrong row last", "the wrong row first"],
)
async def test_neither_of_two_rows_in_the_snapshot_is_sold_until_one_is_deleted(small_batches, erp, layer):
    assert await settled(layer) == {"B": "200"}
    ((sku, reason),) = await reasons(layer)
    assert (sku, TWO_ROWS in reason) == ("A", True)
    await erp.execute("DELETE FROM prices WHERE amt = 45")
    assert await settled(layer) == {"A": "50", "B": "200"}
    assert (await published(layer, "A"), await reasons(layer)) == (["50.00"], [])


async def test_a_second_row_takes_the_first_off_sale_whichever_turns_out_right(erp, layer):
    await layer.set_stock(A=9)
    await settled(layer)
    for doomed, kept in ((45, "100"), (100, "45")):
        await erp.execute("INSERT INTO prices VALUES (3, 'A', 45)")
        assert await settled(layer) == {"B": "200"}
        assert [await is_accepted(layer, "A", price) for price in ("100", "45")] == [False, False]
        await erp.execute(f"DELETE FROM prices WHERE amt = {doomed}")
        assert await settled(layer) == {"A": kept, "B": "200"}
        assert [await is_accepted(layer, "A", price) for price in (kept, str(doomed))] == [True, False]
        assert await reasons(layer) == []


async def test_only_what_a_transaction_leaves_behind_counts(small_batches, erp, layer):
    await settled(layer)
    await erp.execute("""
        INSERT INTO prices VALUES (3, 'A', 45), (4, 'B', 45), (5, 'A', 50), (6, 'C', 45), (7, 'D', 1), (8, 'C', 50);
        DELETE FROM prices WHERE id IN (1, 3, 4)""")
    assert await settled(layer) == {"A": "50", "B": "200"}
    assert [{*await published(layer, sku)} for sku in "ABC"] == [{"100.00", "50.00"}, {"200.00"}, set()]
    assert {event["data"]["sku"] for event in await layer.events(kind="price-withdrawn")} == {"C"}


async def test_the_base_price_does_not_stand_in_for_a_channel_with_two_rows(erp, layer):
    await layer.set_stock(A=9)
    await settled(layer)
    channel = (await layer.get("/v1/prices", sku="A"))["items"][0]["channel"]
    await erp.execute(f"INSERT INTO prices VALUES (3, 'A', 150, '{channel}'), (4, 'A', 145, '{channel}')")
    await erp.execute("INSERT INTO prices VALUES (5, 'B', 1, 'elsewhere'), (6, 'B', 2, 'elsewhere')")
    await settled(layer)
    layer.clock.skip(minutes=1)
    assert await settled(layer) == {"B": "200 stale"}
    assert not await is_accepted(layer, "A", "100")
    await erp.execute("DELETE FROM prices WHERE channel IS NOT NULL")
    assert await settled(layer) == {"A": "100", "B": "200"}


async def test_two_product_rows_stop_the_sale_unless_they_agree(erp, layer):
    await erp.execute("INSERT INTO items (sku, active) VALUES ('A', false), ('B', true)")
    assert await settled(layer) == {"B": "200"}
    await erp.execute("INSERT INTO items (sku, active) VALUES ('A', true)")
    assert await settled(layer) == {"B": "200"}
    ((sku, reason),) = await reasons(layer)
    assert (sku, "more than one row for this SKU (3 rows)" in reason) == ("A", True)
    await erp.execute("DELETE FROM items WHERE NOT active OR id = 2")
    assert (await settled(layer), await reasons(layer)) == ({"A": "100", "B": "200"}, [])


@pytest.fixture
def one_table(erp, monkeypatch):
    use_erp(monkeypatch, {"products": {"table": "own.prices", "sku": "sku"}})


async def test_one_table_may_hold_the_products_and_a_price_for_each_channel(one_table, erp, layer):
    await erp.execute("INSERT INTO prices VALUES (3, 'A', 1, 'elsewhere'), (4, 'B', 1, 'elsewhere')")
    await settled(layer)
    await erp.execute("DELETE FROM prices WHERE id = 4")
    assert (await settled(layer), await reasons(layer)) == ({"A": "100", "B": "200"}, [])


async def test_a_product_row_that_cannot_be_translated_makes_its_price_stale(layer):
    await layer.sell(A=1, B=1)
    await layer.in_system("erp", "UPDATE item_master SET stat_cd = 'X' WHERE item_no = 'A'")
    await settled(layer)
    layer.clock.skip(minutes=1)
    assert await settled(layer) == {"A": "100 stale", "B": "100"}


async def test_deleting_a_row_with_no_sku_clears_its_dead_letter(erp, layer):
    await erp.execute("INSERT INTO prices VALUES (3, NULL, 1)")
    await settled(layer)
    assert await reasons(layer) == [("", "sku is empty")]
    await erp.execute("DELETE FROM prices WHERE id = 3")
    await settled(layer)
    assert await reasons(layer) == []


async def test_what_an_earlier_release_left_is_put_right(erp, layer):
    await settled(layer)
    await layer.outage("erp")
    adapter = layer.process.hosts["erp"]
    feed = adapter.consumers["raw.erp.prices"]._handler.__self__
    # It had seen a second row for A and let it win, and had named B's dead letter by its primary key.
    await erp.execute("INSERT INTO prices VALUES (3, 'A', 45); UPDATE prices SET amt = 201 WHERE sku = 'B'")
    async with adapter.database.transaction() as tx:
        await tx.execute(
            """INSERT INTO seen_rows VALUES ('prices', $1, 'A', '{"sku": "A", "amt": "45"}', now(), 1)""", row_id(["3"])
        )
        await tx.execute("""
            UPDATE cursors SET position = position - 'start' - 'committed_at' || '{"source": "[(1, [])]"}'
            WHERE name = 'log'""")
        await feed.publish(tx, [Row("B", {"sku": "B"}, layer.clock.now(), id=row_id(["2"]).hex())])
    await layer.outage("erp", down=False)
    assert await settled(layer) == {"B": "201"}
    assert [sku for sku, _ in await reasons(layer)] == ["A"]


@pytest.mark.parametrize("erp_tables", [DATED + PUBLICATION], ids=["dated"])
async def test_a_row_is_sold_only_within_its_dates(erp, layer):
    await layer.set_stock(A=9)
    assert await settled(layer) == {"B": "200"}
    assert await reasons(layer) == [("A", "the price has expired, according to EndDate")]
    await erp.execute(
        """UPDATE prices SET valid_from = now() + '1 hour', "EndDate" = current_date + 2 WHERE sku = 'A'"""
    )
    assert await settled(layer) == {"B": "200"}
    assert await reasons(layer) == [("A", "the price is not valid yet, according to valid_from")]
    layer.clock.skip(hours=2)
    assert (await settled(layer), await reasons(layer)) == ({"A": "45", "B": "200"}, [])
    layer.clock.skip(days=4)
    assert await settled(layer) == {"B": "200"}
    assert not await is_accepted(layer, "A", "45")


@pytest.mark.parametrize("erp_tables", [DATED + PUBLICATION], ids=["dated"])
@pytest.mark.parametrize("price_mapping", [{"ignore_columns": ["EndDate"], "time_zone": "America/Bogota"}], ids=[""])
async def test_a_mapping_can_rule_a_date_out_and_a_date_that_is_added_later_is_noticed(erp, layer):
    assert await settled(layer) == {"A": "45", "B": "200"}
    await erp.execute("ALTER TABLE prices ADD expires_on int DEFAULT 20200101")
    assert await settled(layer) == {}


def test_validity_dates_are_known_by_their_whole_names():
    starts = ["valid_from", "ValidFrom", "start_date", "date_start", "effective_date", "DATAB", "fecha_inicio"]
    ends = ["valid_to", "valid_until", "end_dt", "effective_to", "expires_at", "expiry_date", "vigente_hasta"]
    starts += ["válido_desde", "fec_ini", "price_effective_date"]
    ends += ["valid_upto", "good_thru", "valido_hasta", "precio_vigente_hasta", "price_expires"]
    others = ["updated_at", "created_on", "from_qty", "ship_to", "vendor", "total", "goods_to"]
    starts += ["special_from_date", "fecha_de_vigencia"]
    ends += ["promo_end", "fin_vigencia"]
    names = [*starts, *ends, *others]
    assert (list(filter(validity.is_start, names)), list(filter(validity.is_end, names))) == (starts, ends)


def test_an_amount_or_a_flag_is_not_taken_for_a_date_whatever_its_name():
    guard, now = Validity(("price_from", "is_valid"), ("precio_final",)), datetime(2026, 6, 15, tzinfo=UTC)
    assert guard.refusal({"price_from": "20270101", "is_valid": "1", "precio_final": "9.50"}, now) is None
    assert "not valid yet" in str(guard.refusal({"price_from": "2027-01-01"}, now))


@pytest.mark.parametrize(
    ("zone", "fields", "refusal"),
    [
        ("America/Bogota", {"to": "2026-06-14"}, None),
        ("UTC", {"to": "2026-06-14"}, "has expired"),
        (None, {"to": "2026-06-15 12:00:00"}, "has expired"),
        (None, {"from": "2026-06-15"}, "not valid yet"),
        ("UTC", {"from": "20260615", "to": "00000000"}, None),
        (None, {"from": "-infinity", "to": "infinity"}, None),
        (None, {"from": "0001-01-01", "to": "9999-12-31 23:59:59+00"}, None),
        (None, {"from": "9999-12-31"}, "not valid yet"),
        (None, {"to": "31/05/2026"}, "has expired"),
        (None, {"to": "06/07/2026"}, "to is not a date"),
    ],
)
def test_a_date_with_no_zone_must_hold_in_the_given_zone_or_else_in_all(zone, fields, refusal):
    found = Validity(("from",), ("to",), zone and ZoneInfo(zone)).refusal(fields, datetime(2026, 6, 15, 2, tzinfo=UTC))
    assert refusal in str(found) if refusal else found is None
