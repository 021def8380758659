import asyncio
import re
from datetime import UTC, datetime, timedelta

import pytest
from grpclib import GRPCError

from andes.adapters.files.columns import to_columns
from andes.adapters.files.parser import ImportFile
from andes.adapters.files.spellings import SkuSpellings
from andes.cli.import_files import export_time
from andes.shared.errors import UserError
from andes_contracts.events import CustomerSegmentChanged, StockLevelChanged
from andes_contracts.rpc.andes.operations import v1
from tests.support.process import ANDES, run

SPANISH = (
    "\ufeffLista de precios;;;;\r\nCódigo;Descripción;Precio;Moneda;Corrección\r\n"
    "0017;Café; $ 159.900,00;cop;Sí\r\n;;;;\r\nB;;1.800;COP;no\r\n"
)
SPANISH_COLUMNS = "sku=codigo,name=Descripción,price=PRECIO,currency=Moneda,correction=Corrección"


@pytest.fixture
def write(tmp_path):
    def writing(content):
        (tmp_path / "file.csv").write_bytes(content.encode())
        return tmp_path / "file.csv"

    return writing


def rows(path, entity, columns=None, decimal=None, known=None):
    return list(ImportFile(path, entity, columns, "utf-8", decimal, known).rows())


def faults(path, entity, known=None):
    with pytest.raises(UserError) as refusal:
        rows(path, entity, known=known)
    return [line.strip() for line in str(refusal.value).splitlines()[1:]]


def test_a_spanish_export_gives_the_clean_files_rows(write):
    clean = rows(write("sku,price,currency,name,correction\n0017,159900,COP,Café,true\nB,1800.00,COP,,\n"), "prices")
    assert rows(write(SPANISH), "prices", SPANISH_COLUMNS) == clean
    assert clean[0] == {"sku": "0017", "price": "159900.00", "currency": "COP", "name": "Café", "correction": "t"}


@pytest.mark.parametrize(
    ("cells", "counts"),
    [
        ("1.200; 1.234.567;", ["1200", "1234567"]),
        ("1.200; 7,25;", ["1200", "7"]),
        ("5.000; 0.500;", ["5", "0"]),
        ("2.999; 10.55;", ["2", "10"]),
        ("5.000; 0;", None),
        ("5,000; 0;", None),
        ("1.200;", None),
        ("1.000; 35.000;", None),
        ("5.000; 7.25;", None),
        ("5.000;2,0", None),
        ("5.000;2.0", None),
        ("5.000; 7,25; 0.500;", None),
    ],
)
def test_a_count_is_rounded_down_and_is_refused_unless_its_column_settles_it(write, cells, counts):
    path = write("sku;store;on_hand;safety_buffer\n" + "".join(f"A{n};S;{c}\n" for n, c in enumerate(cells.split())))
    if counts:
        assert [row["on_hand"] for row in rows(path, "stock")] == counts
    else:
        assert re.match(r"row 2, column on_hand: .* is ambiguous: .*--decimal", faults(path, "stock")[0])


@pytest.mark.parametrize(
    ("cells", "price"),
    [
        ("15.000;COP 159.900,00;cop 9.50;USD", "15000.00"),
        ("15.000;COP 1'500.000,00;COP", "15000.00"),
        ("15.000;USD 1,234.50;USD", "15.00"),
        ("1.250;KWD 0.750;KWD 159.900,00;COP", "1.250"),
        ("15.000;COP 9.50;USD", None),
        ("15.000;COP 9.50;COP", None),
        ("15,000;COP 9,50;EUR", None),
        ("1.250;KWD 159.900,00;COP", None),
        ("1'500.000;COP", None),
    ],
)
def test_a_price_is_refused_unless_others_in_its_currency_settle_it(write, cells, price):
    path = write("sku;price;currency\n" + "".join(f"A{n};{c}\n" for n, c in enumerate(cells.split())))
    if price:
        assert rows(path, "prices")[0]["price"] == price
    else:
        assert re.match(r"row 2, column price: .* is ambiguous: .*--decimal", faults(path, "prices")[0])


def test_a_stated_decimal_mark_holds_for_the_whole_file(write):
    assert rows(write("sku;price;currency\nA;15.000;COP\n"), "prices", decimal=",")[0]["price"] == "15000.00"
    with pytest.raises(UserError, match=r"row 3, column price: '9\.50' is not a number with --decimal ,"):
        rows(write("sku;price;currency\nA;15.000;COP\nB;9.50;USD\n"), "prices", decimal=",")


@pytest.mark.parametrize("second", ["A,BOG-01,5", "A,BOG-01,3", "A,bog-01,5"])
def test_two_counts_of_one_sku_in_one_store_are_refused_even_if_they_are_equal(write, second):
    path = write(f"sku,store,on_hand\nA,BOG-01,5\nA,MED-01,5\n{second}\n")
    (fault,) = faults(path, "stock", known={"store": ["BOG-01"]})
    assert fault.startswith("row 4, column sku: row 2 also counts 'A' in the store 'BOG-01'. The two may be bins")


def test_a_name_in_another_case_is_refused_when_it_is_unclear_which_is_meant(write):
    known = {"store": ["BOG-01", "Bog-01"]}
    path = write("sku,store,on_hand\nA,bog-01,1\nA,CAL-01,1\nB,cal-01,1\n")
    assert faults(path, "stock", known=known) == [
        "row 2, column store: 'bog-01' could be 'BOG-01' or 'Bog-01'. Spell it as one of them",
        "row 4, column store: 'cal-01' differs only in case from 'CAL-01' in row 3. Spell it one way",
    ]
    file = ImportFile(write("sku,store,on_hand\nA,Bog-01,1\n"), "stock", None, "utf-8", None, known)
    assert [row["store"] for row in file.rows()] == ["Bog-01"]
    assert file.notes() == ["Warning: the store 'Bog-01' is not 'BOG-01', which this does not change."]


@pytest.mark.parametrize(
    "header",
    [
        *("Valid since", "promo_end", "ValidUntil", "Start date", "ENDDATE", "ends_at", "From", "Effective date"),
        *("Expires", "special_from_date", "Date sale price ends", "Válido desde", "Hasta", "Fecha de inicio"),
        *("Fecha fin", "Vigencia", "Vigente hasta", "Vencimiento"),
        *("DATAB", "DATBI", "EFFDT", "eff_date", "exp_date", "Good thru", "Up to", "fch_fin"),
    ],
)
def test_a_validity_date_under_another_header_is_refused_but_an_empty_date_is_not(write, header):
    undated = f"sku,price,currency,{header}\nA,10,COP,\n"
    assert rows(write(undated), "prices") == [{"sku": "A", "price": "10.00", "currency": "COP"}]
    (fault,) = faults(write(undated + "B,10,COP,2027-06-01\n"), "prices")
    assert fault.startswith(f"row 3, column {header}: '2027-06-01' may be a validity date")


def test_other_columns_are_not_taken_for_validity_dates_and_one_that_is_can_be_ruled_out(write):
    others = "Vendor,Total,Updated at,Fecha,Days to ship,Precio final,Validated on,Vigente,Download expiry days"
    assert rows(write(f"sku,price,currency,{others}\nA,10,COP,3M,9,2026-01-01,1/1/26,2,12,1/1/26,sí,30\n"), "prices")
    path = write("sku,price,currency,Expiry date\nMILK,10,COP,2027-06-01\n")
    assert faults(path, "prices")[0].endswith("--columns valid_to=-")
    assert rows(path, "prices", "valid_to=-")[0]["price"] == "10.00"


def test_a_sku_is_any_printable_text_unless_a_spreadsheet_has_damaged_it(write):
    def stock_of(*skus):
        return write("sku,store,on_hand\n" + "".join(f"{sku},S,1\n" for sku in skus))

    read = rows(stock_of(" TEE/RED M ", "PIN\u0303A-01", "#1", "'0731", "x" * 128), "stock")
    assert [row["sku"] for row in read] == ["TEE/RED M", "PI\xd1A-01", "#1", "0731", "x" * 128]
    bad = faults(stock_of("x" * 129, "A\u200bB", "7.70123E+12", "#N/A", "PI\xd1A", "PIN\u0303A"), "stock")
    assert [fault.partition(",")[0] for fault in bad] == ["row 2", "row 3", "row 4", "row 5", "row 7"]


def test_every_bad_row_is_named_with_its_column(write):
    stock = "SKU,Store,On Hand,Safety buffer\nA,S,abc,\nB,S,,\n,,1,\nE,S,1e13,0.5\nF,S,1,\nG,S,1,\nF,S,2,\n"
    assert [fault.partition(":")[0] for fault in faults(write(stock), "stock")] == [
        *(f"row {row}, column On Hand" for row in (2, 3)),
        *("row 4, column SKU", "row 4, column Store", "row 5, column On Hand", "row 5, column Safety buffer"),
        "row 8, column SKU",
    ]
    prices = "sku,price,currency,correction\nA,10.5,JPY,\nB,0,COP,\nC,1,PESOS,maybe\n"
    assert [fault.partition(":")[0] for fault in faults(write(prices), "prices")] == [
        *("row 2, column price", "row 3, column price", "row 4, column currency", "row 4, column correction")
    ]
    assert "ambiguous" in faults(write('sku,price,currency\nA,"1,800",COP\n'), "prices")[0]


def test_a_column_that_may_narrow_a_price_is_not_passed_over(write):
    path = write("sku,price,currency,Customer segment,Notes\nA,10,COP,staff,x\n")
    with pytest.raises(UserError, match="is 'Customer segment' the segment"):
        rows(path, "prices")
    assert rows(path, "prices", "segment=Customer segment")[0]["segment"] == "staff"
    assert "segment" not in rows(path, "prices", "segment=-")[0]


def test_the_export_time_must_be_clear_and_past():
    now = datetime(2026, 11, 10, 23, tzinfo=UTC)
    assert export_time("2026-11-10 18:00-05:00", now) == export_time("NOW", now) == now
    for text, message in {"10/11/2026": "not a time like", "2026-11-11T00:00Z": "in the future"}.items():
        with pytest.raises(UserError, match=message):
            export_time(text, now)


async def test_a_file_is_applied_whole_or_not_at_all_and_an_old_one_brings_nothing_back(layer, write):
    async def andes_import(entity, content, *options):
        done = await run(ANDES, "import", entity, write(content), "--data", layer.folder.path, *options)
        return done.returncode

    async def prices():
        return [item["unitPrice"] for item in (await layer.get("/v1/prices", sku=["0017", "B"]))["items"]]

    assert await andes_import("prices", SPANISH, "--columns", SPANISH_COLUMNS, "--dry-run") == 0
    assert await andes_import("prices", SPANISH + "C;;abc;COP;", "--columns", SPANISH_COLUMNS) == 2
    assert await prices() == []
    assert await andes_import("prices", SPANISH, "--columns", SPANISH_COLUMNS) == 0
    assert await prices() == ["159900.00", "1800.00"]
    assert (await layer.get("/v1/products"))["items"] == [{"sku": "0017", "name": "Café"}, {"sku": "B"}]

    await layer.set_stock(B=3)
    an_hour_ago = (datetime.now(UTC) - timedelta(hours=1)).isoformat()
    stock = "sku,store,on_hand,safety_buffer\n0017,BOG-01,10,2\nB,BOG-01,9,\n"
    assert await andes_import("stock", stock, "--as-of", an_hour_ago) == 0
    assert (await layer.available("0017"), await layer.available("B")) == (8, 3)
    await layer.registered(("0017", 8, "159900.00"))


async def test_a_price_from_a_file_is_never_fresh_by_the_erps_feed(layer, write):
    async def stale():
        return [item["stale"] for item in (await layer.get("/v1/prices", sku=["A", "B", "NEW"]))["items"]]

    await layer.sell(A=1, B=1)
    path = write("sku,price,currency\nB,7,COP\nNEW,8,COP\n")
    assert (await run(ANDES, "import", "prices", path, "--data", layer.folder.path)).returncode == 0
    layer.clock.skip(minutes=2)
    await layer.catch_up("erp")
    assert await stale() == [False, True, True]


async def test_a_store_channel_or_segment_in_another_case_is_matched_and_such_a_sku_is_warned_of(layer, write):
    async def andes_import(entity, content, *options):
        done = await run(ANDES, "import", entity, write(content), "--data", layer.folder.path, *options)
        assert done.returncode == 0, done.stderr
        return [line for line in done.stderr.splitlines() if line.startswith(("The", "Warning"))]

    await layer.sell(B=10)
    await layer.set_price("A", "100.00")
    now = datetime.now(UTC)
    # No feed counts A. If one did, its own figure would replace the file's as soon as it had passed the file's time.
    await layer.publish(StockLevelChanged(sku="A", location_id="BOG-01", on_hand=10, wms_as_of=now, sequence=0))
    await layer.publish(CustomerSegmentChanged(customer_id="C1", segment="VIP", changed_at=now, sequence=1))
    stock = "sku,store,on_hand\nA,bog-01,2.5\nb,BOG-01,4\nPIN\u0303A/M 1,BOG-01,7\nA,CAL-01,1\n"
    told = [
        "The store 'bog-01' is read as 'BOG-01'.",
        "The store 'CAL-01' is new.",
        "Warning: the SKU 'b' differs only in case from 'B', and is a separate SKU.",
    ]
    assert await andes_import("stock", stock, "--as-of", "now", "--dry-run") == told
    assert await layer.available("A") == 10
    assert await andes_import("stock", stock, "--as-of", "now") == told
    assert [await layer.available(sku) for sku in ("A", "B", "b", "PI\xd1A/M 1")] == [2, 10, 4, 7]

    prices = "sku,price,currency,channel,segment\nA,70,COP,WEB,\nB,60,COP,,vip\na,5,COP,,\n"
    assert await andes_import("prices", prices) == [
        "The channel 'WEB' is read as 'web'.",
        "The segment 'vip' is read as 'VIP'.",
        "Warning: the SKU 'a' differs only in case from 'A', and is a separate SKU.",
    ]
    quoted = await layer.get("/v1/prices", sku=["A", "B", "a"], customerId="C1")
    assert [item["unitPrice"] for item in quoted["items"]] == ["70.00", "60.00", "5.00"]


def test_a_new_sku_that_differs_only_in_its_spaces_is_warned_of():
    skus = SkuSpellings()
    for sku in ("TEE\xa0RED M", "TEE  BLUE M", "TEEREDM"):
        skus.add_from_file(sku)
    for sku in ("TEE RED M", "TEE BLUE M"):
        skus.add_from_layer(sku)
    assert skus.warnings().lines() == [
        r"Warning: the SKU 'TEE\xa0RED M' differs only in spacing or case from 'TEE RED M', and is a separate SKU.",
        "Warning: the SKU 'TEE  BLUE M' differs only in spacing or case from 'TEE BLUE M', and is a separate SKU.",
    ]


async def test_a_dry_run_with_no_layer_says_what_it_could_not_check(write, tmp_path):
    path = write("sku,price,currency\nA,1,COP\na,2,COP\n")
    done = await run(ANDES, "import", "prices", path, "--data", tmp_path / "nothing", "--dry-run")
    assert done.returncode == 0
    assert "the SKU 'a' differs only in case from 'A'" in done.stderr
    assert "its names were not compared with the layer's" in done.stderr


async def test_an_import_that_is_cut_short_leaves_nothing_and_a_file_does_not_undo_the_erp(layer):
    await layer.sell(A=1)
    await layer.in_system("erp", "UPDATE item_master SET stat_cd = 'I'")
    await layer.catch_up("erp")
    files = v1.ImportServiceStub(layer.process.channel("operations", "files"))
    batch = to_columns([{"sku": sku, "price": "5", "currency": "COP"} for sku in "AB"])
    with pytest.raises(GRPCError, match="cut short"):
        await files.import_rows([v1.ImportRequest("prices", None, columns=batch)])
    await layer.catch_up("files")
    assert await layer.events("B") == []
    await asyncio.wait_for(files.import_rows([v1.ImportRequest("prices", None, columns=batch, last=True)]), 60)
    await layer.catch_up("files")
    assert (await layer.get("/v1/prices", sku=["A", "B"]))["notFound"] == ["A"]

    good, bad = (to_columns([{"sku": sku, "store": "X", "on_hand": units}]) for sku, units in ("C1", "D?"))
    with pytest.raises(GRPCError, match="malformed"):
        await files.import_rows([v1.ImportRequest("stock", columns=good), v1.ImportRequest("stock", columns=bad)])
    await layer.catch_up("files")
    assert await layer.events(kind="stock-batch-imported") == []
