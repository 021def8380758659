"""Change data capture, against the real logical replication of a real PostgreSQL."""

import asyncio
import json

import asyncpg
import pytest

from andes.adapters.erp.capture import Capture
from andes.adapters.erp.mapped_table import MappedTable
from andes.adapters.erp.mapping import Prices
from andes.adapters.kit import Row, Undeliverable
from andes.adapters.kit.testing import let_in
from andes.sandbox.postgres import ADMIN
from andes.sandbox.simulators.erp import system
from andes.shared.errors import Unavailable
from tests.support.orders import NOW, order_body
from tests.support.waiting import Gate, eventually

ITEM = "INSERT INTO item_master (item_no, stat_cd, buyer_name) VALUES ('{0}', 'A', 'Bea Buyer');"
PRICE = "INSERT INTO price_list VALUES ('{0}', '', '', {1}, 'COP', 'N', 1);"


async def change(layer, *statements):
    await layer.in_system("erp", "".join(statements))
    await layer.catch_up("erp")


async def prices(layer):
    await layer.catch_up("erp")
    return {item["sku"]: item["unitPrice"] for item in (await layer.get("/v1/prices", sku=list("ABCD")))["items"]}


async def raw(layer, entity):
    return [e["data"] for e in await layer.events(kind="raw-record") if e["data"]["entity"] == entity]


@pytest.fixture
async def admin(cluster):
    connection = await asyncpg.connect(cluster[1].dsn(system.DATABASE, ADMIN))
    yield connection
    await connection.close()


async def test_inserts_updates_and_deletes_arrive_and_only_mapped_columns_are_let_in(layer):
    await change(layer, ITEM.format("A"), PRICE.format("A", "10.5000"), ITEM.format("B"), PRICE.format("B", 2))
    assert await prices(layer) == {"A": "10.50", "B": "2.00"}
    await change(layer, "UPDATE item_master SET buyer_name = 'Bob Buyer'; UPDATE price_list SET amt = 3 WHERE amt = 2")
    await change(layer, "DELETE FROM price_list WHERE item_no = 'A'")
    assert await prices(layer) == {"B": "3.00"}
    await change(layer, "UPDATE item_master SET item_no = 'C' WHERE item_no = 'B'; UPDATE price_list SET item_no = 'C'")
    assert await prices(layer) == {"C": "3.00"}
    assert len(await raw(layer, "products")) == 4
    await change(layer, "UPDATE item_master SET stat_cd = 'I'")
    assert await prices(layer) == {}
    stored = await layer.database("erp").fetch("SELECT fields FROM seen_rows")
    assert "Buyer" not in json.dumps(await layer.events()) + str(stored)


async def test_a_truncation_withdraws_all_that_is_not_loaded_again(layer):
    await layer.sell(A=1, B=1)
    await change(layer, "TRUNCATE price_list;", PRICE.format("B", 7))
    assert await prices(layer) == {"B": "7.00"}
    assert [e["data"]["sku"] for e in await layer.events(kind="price-withdrawn")] == ["A"]
    await change(layer, "TRUNCATE price_list")
    assert await prices(layer) == {}


async def test_a_row_that_is_replaced_by_one_with_another_key_is_not_withdrawn(layer):
    await layer.sell(A=1)
    await change(layer, PRICE.format("A", 120))
    await change(layer, "DELETE FROM price_list WHERE amt = 100")
    assert await prices(layer) == {"A": "120.00"}


def test_a_price_of_zero_is_not_sold_unless_the_mapping_says_so():
    row = let_in(Row("A", {"sku": "A", "amt": "0.00"}, NOW), ["sku", "amt"])
    with pytest.raises(Undeliverable, match="amt is 0"):
        list(Prices(table="t", sku="sku", price="amt", fixed_currency="COP").translate(row))


async def test_an_update_that_leaves_a_toasted_column_alone_keeps_its_value(layer, admin):
    await layer.sell(A=1)
    await change(
        layer, "UPDATE item_master SET descr = (SELECT string_agg(md5(n::text), '') FROM generate_series(1, 400) n)"
    )
    await change(layer, "UPDATE item_master SET ean = '07701234500015'")
    (product,) = (await layer.get("/v1/products"))["items"]
    assert (len(product["name"]), product["gtin"]) == (12_800, "07701234500015")
    assert await admin.fetchval("SELECT pg_column_size(descr) > 8192 FROM item_master")


async def test_the_slot_advances_while_only_other_tables_are_busy(layer, admin):
    await layer.sell(A=1)
    await admin.execute("CREATE TABLE busy AS SELECT generate_series(1, 20000); DROP TABLE busy")
    written = await admin.fetchval("SELECT pg_current_wal_flush_lsn()")
    await eventually(lambda: admin.fetchval("SELECT confirmed_flush_lsn >= $1 FROM pg_replication_slots", written))


async def test_the_slot_does_not_pass_a_change_until_it_is_durable(layer, admin, monkeypatch):
    await layer.sell(A=1)
    gate, before = Gate(monkeypatch, MappedTable, "apply"), await admin.fetchval("SELECT pg_current_wal_lsn()")
    await layer.in_system("erp", "UPDATE price_list SET amt = 5")
    after = await admin.fetchval("SELECT pg_current_wal_lsn()")
    await gate.reached.wait()
    assert await admin.fetchval("SELECT confirmed_flush_lsn FROM pg_replication_slots") < after > before
    gate.open(raising=Unavailable("a crash"))
    assert await prices(layer) == {"A": "5.00"}


async def test_a_restart_in_the_middle_of_a_large_transaction_repeats_and_skips_nothing(layer, monkeypatch):
    monkeypatch.setattr("andes.adapters.erp.stream.BATCH", 4)
    await layer.sell(A=1)
    gate = Gate(monkeypatch, MappedTable, "apply", when=lambda _table, _tx, changes, _: changes[0].new["amt"] == "5")
    await layer.in_system("erp", "".join(f"UPDATE price_list SET amt = {n};" for n in range(1, 11)))
    await gate.reached.wait()
    gate.open(raising=Unavailable("a crash"))
    assert await prices(layer) == {"A": "10.00"}
    assert [row["fields"]["amt"] for row in await raw(layer, "prices")][1:] == [str(n) for n in range(1, 11)]


async def test_a_lost_slot_leads_to_a_snapshot_that_finds_all_that_changed_meanwhile(layer, admin, logs, monkeypatch):
    await layer.sell(A=1, B=1, C=1)
    await layer.outage("erp")
    await eventually(lambda: admin.fetchval("SELECT NOT active FROM pg_replication_slots"))
    await admin.execute("SELECT pg_drop_replication_slot('andes')")
    await layer.in_system(
        "erp", "DELETE FROM price_list WHERE item_no = 'A'; UPDATE price_list SET amt = 2 WHERE item_no = 'B'"
    )
    gate = Gate(monkeypatch, Capture, "_snapshot")
    await layer.outage("erp", down=False)
    await gate.reached.wait()
    # Too late for the snapshot, so these must come from the log, and after it.
    await layer.in_system(
        "erp", ITEM.format("D") + PRICE.format("D", 4) + "UPDATE price_list SET amt = 3 WHERE amt = 2"
    )
    gate.open()
    assert await prices(layer) == {"B": "3.00", "C": "100.00", "D": "4.00"}
    assert [row["fields"]["amt"] for row in await raw(layer, "prices") if row["key"] == "B"] == ["100.0000", "2", "3"]
    assert sum(row["key"] == "C" for row in await raw(layer, "prices")) == 1
    assert "slot was lost" in logs.getvalue()


@pytest.mark.parametrize(
    ("assignment", "reason"),
    [("amt = NULL", "amt is empty"), ("amt = 1.005", "more decimals than COP"), ("ccy = 'PESO'", "not an ISO 4217")],
)
async def test_a_row_that_cannot_be_translated_is_set_aside_and_its_price_turns_stale(layer, assignment, reason):
    await layer.sell(A=1, B=1)
    await change(layer, f"UPDATE price_list SET {assignment} WHERE item_no = 'A'")
    with layer.inspector() as inspector:
        (letter,) = await inspector.dead_letters()
    assert (letter.topic, letter.key, reason in letter.reason) == ("raw.erp.prices", "A", True)
    layer.clock.skip(minutes=1)
    await layer.catch_up("erp")
    items = (await layer.get("/v1/prices", sku=["A", "B"]))["items"]
    assert [(item["unitPrice"], item["stale"]) for item in items] == [("100.00", True), ("100.00", False)]


async def test_the_erps_correction_flag_ends_earlier_prices(layer):
    await layer.sell(A=5)
    await change(layer, "UPDATE price_list SET amt = 120, corr_flg = 'Y'")
    replies = await asyncio.gather(*(layer.post_order(order_body(("A", 1, price))) for price in ("100", "120")))
    assert [reply.status_code for reply in replies] == [422, 202]


@pytest.fixture
def misspelt_column(monkeypatch):
    monkeypatch.setitem(system.MAPPING["prices"], "price", "amount")


async def test_a_mapping_that_does_not_fit_raises_an_alert_that_names_the_column(misspelt_column, layer, logs):
    await eventually(lambda: r"does not fit the ERP: column \"amount\" does not exist" in logs.getvalue())
    assert '"alert": true' in logs.getvalue()


@pytest.mark.interop
async def test_the_price_control_takes_10_000_items_and_replies_once_orders_has_the_last(layer):
    await layer.set_stock(S9999=1)
    items = [{"sku": f"S{n}", "unitPrice": "100.00", "currency": "COP"} for n in range(10_000)]
    await layer.control("PUT", "prices", {"items": items})
    assert (await layer.post_order(order_body(("S9999", 1)))).status_code == 202
