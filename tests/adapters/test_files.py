import asyncio
import json
from datetime import UTC, datetime, timedelta

import pytest
from grpclib import GRPCError

from andes.adapters.files.reading import File
from andes.cli.importing import export_time
from andes.runtime.faults import Mistake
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


def rows(path, entity, columns=None):
    return list(File(path, entity, columns, "utf-8", None).rows())


def faults(path, entity):
    with pytest.raises(Mistake) as refusal:
        rows(path, entity)
    return [line.strip() for line in str(refusal.value).splitlines()[1:]]


def test_a_spanish_export_gives_the_clean_files_rows(write):
    clean = rows(write("sku,price,currency,name,correction\n0017,159900,COP,Café,true\nB,1800.00,COP,,\n"), "prices")
    assert rows(write(SPANISH), "prices", SPANISH_COLUMNS) == clean
    assert clean[0] == {"sku": "0017", "price": "159900.00", "currency": "COP", "name": "Café", "correction": "t"}


def test_thousands_in_a_count_follow_the_separator_unless_they_could_be_decimals(write):
    def counts(content):
        return [row["on_hand"] for row in rows(write(content), "stock")]

    assert counts("sku;store;on_hand\nA;S;1.200\n") == counts('sku,store,on_hand\nA,S,"1,200"\n') == ["1200"]
    assert counts("sku;store;on_hand\nA;S;1.000\nB;S;35\n") == ["1000", "35"]
    for content in ("sku;store;on_hand\nA;S;1.000\nB;S;35.000\n", "sku,store,on_hand\nA,S,1.200\n"):
        assert "ambiguous" in faults(write(content), "stock")[0]


def test_every_bad_row_is_named_with_its_column(write):
    stock = "SKU,Store,On Hand,Safety buffer\nA,S,abc,\nB,S,,\nC D,,1,\nE,S,-1,0.5\nF,S,1,\nF,S,1,\nF,S,2,\n"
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
    with pytest.raises(Mistake, match="is 'Customer segment' the segment"):
        rows(path, "prices")
    assert rows(path, "prices", "segment=Customer segment")[0]["segment"] == "staff"
    assert "segment" not in rows(path, "prices", "segment=-")[0]


def test_the_export_time_must_be_clear_and_past():
    now = datetime(2026, 11, 10, 23, tzinfo=UTC)
    assert export_time("2026-11-10 18:00-05:00", now) == export_time("NOW", now) == now
    for text, message in {"10/11/2026": "not a time like", "2026-11-11T00:00Z": "in the future"}.items():
        with pytest.raises(Mistake, match=message):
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


async def test_an_import_that_is_cut_short_leaves_nothing_and_a_file_does_not_undo_the_erp(layer):
    await layer.sell(A=1)
    await layer.in_system("erp", "UPDATE item_master SET stat_cd = 'I'")
    await layer.catch_up("erp")
    files = v1.ImportServiceStub(layer.process.channel("operations", "files"))
    batch = json.dumps([{"sku": sku, "price": "5", "currency": "COP"} for sku in "AB"]).encode()
    with pytest.raises(GRPCError, match="cut short"):
        await files.import_([v1.ImportRequest("prices", None, batch)])
    await layer.catch_up("files")
    assert await layer.events("B") == []
    await asyncio.wait_for(files.import_([v1.ImportRequest("prices", None, batch, last=True)]), 60)
    await layer.catch_up("files")
    assert (await layer.get("/v1/prices", sku=["A", "B"]))["notFound"] == ["A"]
