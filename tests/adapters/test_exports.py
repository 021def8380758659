"""Files as other systems export them."""

from decimal import Decimal

import pytest
from openpyxl import Workbook

from andes.adapters.files.parser import ImportFile
from andes.cli.dispatch_file import DispatchFile
from andes.cli.location_file import LocationFile
from andes.platform.spreadsheets.sheet import Ignored
from andes.sandbox.replay import trading_day
from andes.shared.errors import UserError
from andes_contracts.rpc.andes.operations.v1 import DispatchRefusal
from tests.support.process import ANDES, ROOT, run

EXPORTS = ROOT.parent / "shared/data/exports"
needs_exports = pytest.mark.skipif(not EXPORTS.exists(), reason="the sample exports are not beside the checkout")
NAMES = {"BOG-01": "Bogotá Centro", "BOG-02": "Chapinero", "A-1": "Outlet", "A-2": "Outlet"}


@pytest.fixture
def write(tmp_path):
    def writing(*rows):
        (tmp_path / "file.csv").write_text("\n".join(rows))
        return tmp_path / "file.csv"

    return writing


def opened(path, entity, columns=None, **options):
    return ImportFile(path, entity, columns, "utf-8", None, {"store": list(NAMES)}, store_names=NAMES, **options)


def counts(file):
    return [(row["sku"], row["store"], int(row["on_hand"])) for row in file.rows()]


def lines(faults):
    return sorted({fault.line for fault in faults})


@needs_exports
@pytest.mark.parametrize(
    ("name", "columns", "figures"),
    [
        ("shopify_apparel", "sku=Variant SKU,price=Variant Price", (94, "10352.00", 2, 8)),
        ("woo_sample_products", "price=Regular price", (21, "729.00", 3, 0)),
    ],
)
def test_real_exports_of_prices_give_their_figures(name, columns, figures):
    with pytest.raises(UserError, match="cannot be used"):
        list(opened(EXPORTS / f"{name}.csv", "prices", columns, supplied="USD").rows())
    file = opened(EXPORTS / f"{name}.csv", "prices", columns, supplied="USD", skip_bad_rows=True)
    prices = [Decimal(row["price"]) for row in file.rows()]
    assert (len(prices), str(sum(prices)), len(lines(file.left_out)), file.ignored.empty) == figures


@needs_exports
def test_a_real_export_of_stock_is_rounded_down():
    file = opened(EXPORTS / "magento_stock_sources.csv", "stock", "store=source_code,on_hand=quantity,active=status")
    assert [units for _, _, units in counts(file)] == [10, 10, 10, 15]
    assert file.new_stores() == ["default", "source-1", "source-2"]


def test_empty_rows_and_closing_totals_are_ignored_but_a_product_called_total_is_not(write):
    rows = ["name,sku,on_hand", ",TOTAL,1", "photo,,", "Total,'0731-A,'-1", ",,", "Subtotal,,0", ",Total:,0", ",,"]
    file = opened(write(*rows), "stock", supplied="BOG-01")
    assert counts(file) == [("TOTAL", "BOG-01", 1), ("0731-A", "BOG-01", 0)]
    assert file.ignored == Ignored(empty=3, totals=2)
    assert file.notes() == ["Warning: 'TOTAL' in row 2 is read as a SKU, since other rows follow it."]


def test_an_option_supplies_a_missing_column_but_never_overrules_one(write):
    with pytest.raises(UserError, match="give one with --currency"):
        opened(write("sku,price", "A,1"), "prices")
    with pytest.raises(UserError, match="is 'Moneda' the currency"):
        opened(write("sku,price,Moneda", "A,1,COP"), "prices", supplied="USD")
    path = write("sku,price,currency", "A,1,", "B,2,COP")
    with pytest.raises(UserError, match="row 3: its currency is 'COP', but the command gives 'usd'"):
        list(opened(path, "prices", supplied="usd").rows())
    assert [row["currency"] for row in opened(path, "prices", "currency=-", supplied="usd").rows()] == ["USD", "USD"]


def test_rows_of_one_unit_each_add_up(write):
    path = write("order,order_id,sku,price,active", "1,1,A,5,no", "1,1,A,5,yes", "1,1,B,5,yes", "1,1,A,5,yes")
    assert counts(opened(path, "stock", "quantity=-", supplied="S")) == [("A", "S", 2), ("B", "S", 1)]
    assert trading_day.read(path, "GBP", "quantity=-", "utf-8", None).demand() == {"A": 3, "B": 1}
    (record,) = DispatchFile(path, "quantity=-", "utf-8", None, None, store="chapinero", store_names=NAMES).records
    assert (record.units, record.store_id) == ({"A": 3, "B": 1}, "BOG-02")


def test_skipping_leaves_out_bad_rows_and_all_that_contradict_each_other(write):
    path = write("sku,price", "A,1", "B,2", "A,1", "C,free", "A,3", "B,2")
    file = opened(path, "prices", supplied="USD", skip_bad_rows=True)
    for _ in ("checking", "sending"):
        assert [row["sku"] for row in file.rows()] == ["B"]
        assert lines(file.left_out) == [2, 4, 5, 6]
    path.write_text(path.read_text() + "\nB,9")
    with pytest.raises(UserError, match=r"row 8, .* contradicts row 3"):
        list(file.rows())


def test_every_skipped_row_is_named_and_a_file_with_no_good_row_is_refused(write):
    bad = ["sku,store,on_hand", *(f"A{n},NEW-1,x" for n in range(1200))]
    with pytest.raises(UserError, match="and 200 more"):
        counts(opened(write(*bad), "stock", skip_bad_rows=True))
    file = opened(write(*bad, "B,BOG-01,1"), "stock", skip_bad_rows=True)
    assert (counts(file), len(file.left_out), file.new_stores()) == ([("B", "BOG-01", 1)], 1200, [])


def test_a_location_is_found_by_its_name_or_id_and_a_new_id_is_named(write):
    file = opened(write("sku,store,on_hand", "A,BOGOTA  centro,7.25", "A,bog-02,-1", "A,BOG-03,1"), "stock")
    assert counts(file) == [("A", "BOG-01", 7), ("A", "BOG-02", 0), ("A", "BOG-03", 1)]
    assert file.new_stores() == ["BOG-03"]


@pytest.mark.parametrize(
    ("store", "says"),
    [
        ("Bogota Cntro", r"The nearest is 'Bogotá Centro' \(BOG-01\)"),
        ("Centro", "The nearest is 'Bogotá Centro'"),
        ("Chapinro", "The nearest is 'Chapinero'"),
        ("outlet", "is the name of A-1 and A-2"),
    ],
)
def test_a_name_that_is_unknown_or_shared_is_an_error(write, store, says):
    with pytest.raises(UserError, match=f"row 2, column store: .*{says}"):
        counts(opened(write("sku,store,on_hand", f"A,{store},1"), "stock"))


@pytest.mark.parametrize(
    ("header", "on", "off"), [("status", "1", "0"), ("Estado", "Activo", "INACTIVO"), ("Discontinued", "", "yes")]
)
def test_a_column_that_marks_rows_as_off_must_be_mapped_or_ruled_out(write, header, on, off):
    rows = [f"sku,store,on_hand,price,currency,{header}", f"A,S,5,1,USD,{on}", f"B,S,5,1,USD,{off}"]
    assert counts(opened(write(*rows[:2]), "stock")) == [("A", "S", 5)]
    path = write(*rows)
    with pytest.raises(UserError, match=f"row 3: .*'active={header}'.*active=-"):
        counts(opened(path, "stock", skip_bad_rows=True))
    assert counts(opened(path, "stock", f"active={header}")) == [("A", "S", 5), ("B", "S", 0)]
    assert counts(opened(path, "stock", "active=-")) == [("A", "S", 5), ("B", "S", 5)]
    assert list(opened(path, "prices", f"active={header}").rows())[1] == {"sku": "B", "withdraw": "t"}


@pytest.mark.parametrize("word", ["", "-1", "2", "pending"])
def test_a_row_that_is_not_clearly_on_or_off_is_bad(write, word):
    with pytest.raises(UserError, match="row 2, column active"):
        counts(opened(write("sku,store,on_hand,active", f"A,S,5,{word}"), "stock"))


def test_skipping_leaves_out_an_order_whole_and_cannot_skip_a_row_that_names_none(write):
    def replayed():
        return trading_day.read(path, "GBP", "order=order_id", "utf-8", None, skip_bad_rows=True)

    def dispatched():
        return DispatchFile(path, None, "utf-8", None, None, skip_bad_rows=True)

    rows = ["order_id,sku,quantity,price", "1,A,1,5", "1,B,many,5", "2,A,1,5", "3,A,1,5"]
    path = write(*rows, "Total,,3,20")
    day, file = replayed(), dispatched()
    assert (list(day.orders), lines(day.left_out), day.ignored.totals) == (["2", "3"], [2, 3], 1)
    file.take_refusals([DispatchRefusal(0, "orderId", "there is no such order")])
    assert ([record.order for record in file.records], lines(file.left_out)) == (["3"], [2, 3, 4])
    path = write(*rows, ",B,1,5")
    for read in (replayed, dispatched):
        with pytest.raises(UserError, match="row 6: --skip-bad-rows cannot leave it out"):
            read()


def test_locations_can_be_skipped_or_off(write):
    rows = ["A,One,STORE,yes,no,1", "A,One,STORE,no,no,1", "B,Total,STORE,yes,yes,closed", "Total,2,,,,"]
    path = write("store_id,name,type,ships,pickup,active", *rows)
    file = LocationFile(path, None, "utf-8", None, [], skip_bad_rows=True)
    assert [(each.store_id, each.ships, each.pickup) for each in file.locations] == [("B", False, False)]
    assert lines(file.left_out) == [2, 3]


async def test_the_commands_import_a_workbook_and_say_what_they_left_out(layer, tmp_path):
    async def andes_import(entity, *options):
        done = await run(ANDES, "import", entity, tmp_path / "file.xlsx", "--data", layer.folder.path, *options)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    await layer.sell(OLD=3)
    book = Workbook()
    sheets = {
        "Shops": [["store_id", "name", "type", "ships", "pickup"], ["BOG-01", "Bogotá Centro", "STORE", True, True]],
        "Items": [
            ["sku", "price", "on_hand", "status"],
            *(["'0731", 9.5, 7.25, 1], ["OLD", 2, 9, 0], [None, 1, 1, 1], ["Total", 12.5, 17.25]),
        ],
    }
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "file.xlsx")
    await andes_import("locations", "--sheet", "Shops")
    items = ("--sheet", "Items", "--columns", "active=status", "--skip-bad-rows")
    unused = ["Ignored 1 row of totals.", "Left out 1 bad row:", "  row 4, column sku: it is empty"]
    assert await andes_import("prices", *items, "--currency", "cop") == ["2 rows of prices were imported.", *unused]
    quoted = await layer.get("/v1/prices", sku=["0731", "OLD"])
    assert ([item["unitPrice"] for item in quoted["items"]], quoted["notFound"]) == (["9.50"], ["OLD"])
    assert (await andes_import("stock", *items, "--store", "bogota centro", "--as-of", "now"))[1:4] == unused
    assert await layer.available("0731") == 7
