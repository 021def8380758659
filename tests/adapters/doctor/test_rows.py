"""What the doctor finds in rows, from SQLite, a folder and Debezium, with no Andes running."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from andes.adapters.doctor.examination import examine
from tests.support.debezium import Topics
from tests.support.doctor import WMS, assert_one_problem, report_on, said
from tests.support.sources import PRICES, PRODUCTS, STOCK, Exports, Sqlite, files

TABLES = """
    CREATE TABLE product (code, state);
    CREATE TABLE price (code, amount, valid_from, valid_to);
    CREATE TABLE stock (code, store, bin, units, changed);
    CREATE TABLE parcel (number, reference, code, units, buyer);
    CREATE INDEX by_code ON stock (code); CREATE INDEX by_time ON stock (changed); CREATE INDEX n ON parcel (number);
    INSERT INTO product VALUES ('A', 'on'), ('B', 'on');
    INSERT INTO price (code, amount) VALUES ('A', 50000), ('B', 19.99);
    INSERT INTO stock VALUES ('A', 'BOG-01', 1, 100, datetime()), ('B', 'BOG-01', 1, 7.25, datetime());
    INSERT INTO parcel VALUES (1, 'SO-1', 'A', 1, 'Ana'), (1, 'SO-1', 'B', 2, 'Ana')"""
PARCELS = {"table": "parcel", "shipment": "number", "order": "reference", "lines": {"sku": "code", "quantity": "units"}}


@pytest.fixture
def database(tmp_path):
    return Sqlite(tmp_path / "shop.db", TABLES)


def erp(database, **prices):
    mapping = {"products": PRODUCTS | {"table": "product"}, "prices": PRICES | {"table": "price"} | prices}
    return {"source": "query", "dsn": database.dsn, **mapping}


def wms(database, **stock):
    mapping = STOCK | {"table": "stock", "updated_at": "changed"} | stock
    return {"dsn": database.dsn, "stock": mapping, "dispatches": PARCELS}


async def test_a_right_mapping_has_no_finding_and_shows_rows_beside_their_translation(database, clock):
    reports = await examine({"wms": WMS | wms(database), "erp": erp(database)}, clock)
    assert reports["erp"].findings + reports["wms"].findings == []
    assert reports["wms"].counts == [("stock", 2, 0), ("dispatches", 1, 0)]
    _, fraction, parcel = reports["wms"].samples
    assert (fraction.fields["units"], fraction.translation[0].on_hand) == ("7.25", 7)
    assert [(line.sku, line.quantity) for line in parcel.translation[0].lines] == [("A", 1), ("B", 2)]
    assert [sample.translation[0].unit_price for sample in reports["erp"].samples[2:]] == ["50000.00", "19.99"]
    assert "Ana" not in repr(reports)


async def test_two_bins_are_a_repeated_key_until_they_are_mapped_as_parts(database):
    database.run("INSERT INTO stock VALUES ('A', 'BOG-01', 2, 3, datetime())")
    report = await report_on("wms", wms(database))
    assert_one_problem(report, "2 of 3 rows would be set aside", "'A BOG-01'", "adapters.wms.stock.parts")
    mended = await report_on("wms", wms(database, parts=["bin"]))
    assert (mended.findings, mended.samples[0].translation[0].on_hand) == ([], 103)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("UPDATE stock SET units = 'many' WHERE code = 'A'", ["1 of 2 rows", "units is not a number"]),
        ("UPDATE stock SET store = 'bog-01' WHERE code = 'A'", ["'BOG-01' beside 'bog-01'"]),
        ("UPDATE stock SET units = iif(code = 'A', '5.000', '0')", ["'5.000'", "1,000 times"]),
        ("UPDATE stock SET changed = datetime('now', '+5 hours')", ["5.0 hours in the future", "wms.time_zone"]),
        ("ALTER TABLE stock RENAME units TO quantity", ["adapters.wms.stock.on_hand"]),
        ("UPDATE parcel SET units = 0", ["a dispatch with no units"]),
    ],
)
async def test_a_count_that_would_be_wrong_is_a_problem(database, change, words):
    database.run(change)
    assert_one_problem(await report_on("wms", wms(database)), *words)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("UPDATE stock SET code = 'a' WHERE code = 'B'", "'A' beside 'a'"),
        ("DROP INDEX by_time", "CREATE INDEX stock_by_changed ON stock (changed)"),
        ("UPDATE stock SET changed = datetime('now', '-5 hours')", "almost exactly 5 h old"),
        ("UPDATE stock SET changed = NULL WHERE code = 'A'", "in 1 of the rows"),
        ("ALTER TABLE stock ADD deleted DEFAULT 0; UPDATE stock SET deleted = 1 WHERE code = 'A'", "'deleted'"),
        (
            """WITH RECURSIVE n (i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 40)
            INSERT INTO stock SELECT i, 'BOG-01', 1, nullif(i, 9), datetime() FROM n""",
            "1 of 42 rows would be set aside: units is empty. See '9 BOG-01'",
        ),
    ],
)
async def test_what_is_only_slow_or_doubtful_is_a_warning(database, change, words):
    database.run(change)
    report = await report_on("wms", wms(database))
    (warning,) = said(report, warnings=True)
    assert (words in warning, said(report)) == (True, []), warning


async def test_a_deleted_row_must_be_found_within_ten_minutes(database):
    assert_one_problem(await report_on("wms", wms(database) | {"sweep_seconds": 86_400}), "24.0 hours", "sweep_seconds")


async def test_a_movement_that_is_never_posted_would_make_every_count_too_old(database):
    database.run("CREATE TABLE queue (moved); INSERT INTO queue VALUES (datetime('now', '-3 days'))")
    report = await report_on("wms", wms(database) | {"unposted": {"table": "queue", "moved_at": "moved"}})
    assert_one_problem(report, "unposted for 72.0 hours")


async def test_a_wms_whose_shipped_units_would_be_subtracted_for_ever_is_pointed_out(database):
    (warning,) = said(await report_on("wms", wms(database) | {"dispatches": None}), warnings=True)
    assert "No dispatches are mapped" in warning


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("INSERT INTO price VALUES ('A', 45000, NULL, '2020-01-01')", "more than one row"),
        ("UPDATE price SET valid_to = '2020-01-01' WHERE code = 'A'", "has expired"),
        ("UPDATE price SET valid_from = '2999-06-01' WHERE code = 'A'", "not valid yet"),
    ],
)
async def test_a_price_outside_its_dates_is_a_problem_until_they_are_mapped(database, change, words):
    database.run(change)
    assert_one_problem(await report_on("erp", erp(database)), words, "valid_from", "'A'")
    dated = erp(database, valid_from="valid_from", valid_to="valid_to", time_zone="UTC")
    assert (await report_on("erp", dated)).findings == []


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("UPDATE price SET amount = iif(code = 'A', '15.000', '9.50')", "'15.000'"),
        ("UPDATE price SET amount = NULL WHERE code = 'A'", "amount is empty"),
        ("UPDATE price SET code = rowid", "No price has the SKU of a product"),
    ],
)
async def test_a_price_that_would_be_wrong_is_a_problem(database, change, words):
    database.run(change)
    assert_one_problem(await report_on("erp", erp(database)), words)


@pytest.mark.parametrize(
    ("change", "mapping", "words"),
    [
        (
            "UPDATE price SET amount = 0",
            {},
            "amount is 0, and sell_at_zero is off. See 'A', 'B'. Price these rows or, if they are free",
        ),
        (
            "UPDATE price SET valid_from = '03/04/2020'",
            {"valid_from": "valid_from", "time_zone": "UTC"},
            'Set adapters.erp.prices.date_order to "dmy" or "mdy".',
        ),
        ("UPDATE price SET valid_from = '03/04/2020'", {}, "or list the column in ignore_columns."),
        ("UPDATE product SET state = 'paused'", {}, "Add the value to that column's yes or no"),
        (
            "INSERT INTO product VALUES ('A', 'off'), ('B', 'off'), ('B', 'off')",
            {},
            "5 of 5 rows would be set aside: the ERP has more than one row for this SKU, and they differ; keep only "
            "the right one. See 'A', 'B'. The key is repeated. Correct adapters.erp.products.sku",
        ),
        (
            "ALTER TABLE price ADD date_order DEFAULT 'soon'",
            {"price": "date_order"},
            "date_order is not a number. See 'A', 'B'. Correct these rows",
        ),
    ],
)
async def test_the_remedy_goes_by_the_kind_of_fault_and_not_by_its_words(database, change, mapping, words):
    database.run(change)
    section = erp(database, **mapping)
    section["products"]["active"] = {"column": "state", "yes": ["on"], "no": ["off"]}
    assert_one_problem(await report_on("erp", section), words)


async def test_wrong_settings_and_a_missing_database_are_findings(database, tmp_path):
    assert_one_problem(await report_on("erp", erp(database, prize="x")), "adapters.erp.prices.prize")
    assert_one_problem(await report_on("erp", erp(database) | {"dsn": f"sqlite:///{tmp_path}/no.db"}), "erp.dsn")
    assert not (tmp_path / "no.db").exists()


@pytest.mark.parametrize(
    ("rows", "hours_ago", "words"),
    [
        ([("A", "BOG-01", 5)], 0, None),
        ([("A", "BOG-01", 5)], -5, "in the future"),
        ([("A", "BOG-01", 5)], 5, "5.0 hours old"),
        ([("A", "BOG-01", 5), ("A", "BOG-01", 5)], 0, "stock.parts"),
        ([("A", "BOG-01", "5.000"), ("B", "BOG-01", 0)], 0, "folder.decimal"),
    ],
)
async def test_a_folders_newest_file_is_judged_by_its_time_and_its_rows(tmp_path, clock, rows, hours_ago, words):
    exports = Exports(tmp_path / "exports", clock)
    exports.write("stock", ["code", "store", "units"], rows, datetime.now(UTC) - timedelta(hours=hours_ago))
    report = await report_on("wms", exports.settings() | {"stock": STOCK | files("stock")})
    assert [words in problem for problem in said(report)] == [True] * bool(words), said(report)


async def test_debeziums_rows_are_read_and_a_connector_with_no_heartbeat_is_a_problem(monkeypatch, clock):
    topics = Topics(monkeypatch, clock, "prices")
    topics.snapshot("prices", {1: {"code": "A", "amount": Decimal("19.99")}})
    section = topics.settings | {"products": PRODUCTS | {"topic": "prices"}, "prices": PRICES | {"topic": "prices"}}
    assert_one_problem(await report_on("erp", section, clock), "no heartbeat", "heartbeat.interval.ms")
    topics.beat()
    report = await report_on("erp", section, clock)
    assert (report.findings, report.samples[-1].translation[0].unit_price) == ([], "19.99")
    clock.skip(hours=1)
    assert_one_problem(await report_on("erp", section, clock), "60 minutes old")
