"""The source `folder`: which files are read, when, and what a bad one does."""

import os
import re
import sys
import tomllib
from datetime import date, timedelta

import asyncssh
import pytest
from openpyxl import Workbook

from andes.adapters import registry
from andes.adapters.kit import held_reads
from andes.adapters.kit.repository import row_id
from andes.adapters.sources.factory import open_reader
from andes.adapters.sources.folder.filesystem import FolderEntry
from andes.adapters.sources.folder.source import FolderBookmark, _id_of
from andes.adapters.wms.mapping import WmsSettings
from andes.platform.settings import validated
from andes.shared.errors import UserError
from tests.support.erp import settled
from tests.support.kafka import port
from tests.support.process import ROOT
from tests.support.sources import PRICES, PRODUCTS, STOCK, Exports, files, reconciled, use_adapters

FILE = "stock_20260102_030405.csv"
GOOD = "code,store,units\nA,BOG-01,5\n"
ROW = {"code": "A", "store": "BOG-01", "units": "5"}


def wms_settings(path, stock=None, **folder):
    usual = {"url": str(path), "contains": "snapshots", "complete_when": "renamed", "export_seconds": 60}
    given = {"source": "folder", "folder": usual | folder, "stock": STOCK | (stock or files("stock"))}
    return validated(WmsSettings, given | {"time_zone": "UTC", "order_id": "andes"}, "adapters.wms")


async def newest_rows(clock, *arguments, **folder):
    settings = wms_settings(*arguments, **folder)
    return [row async for page in open_reader(settings, clock).rows(settings.stock.selection) for row in page]


@pytest.mark.parametrize("page", ["read-by-query", "read-from-debezium", "read-from-a-folder"])
def test_the_guides_settings_are_accepted(page):
    (block,) = re.findall(r"```toml\n(.*?)```", (ROOT / f"docs/how-to/{page}.md").read_text(), re.DOTALL)
    ((name, section),) = tomllib.loads(block)["adapters"].items()
    assert validated(registry.find(name).settings, section).source in page


async def test_the_newest_file_goes_by_its_name_and_a_part_written_one_is_left_alone(tmp_path, clock):
    (tmp_path / FILE).write_text(GOOD)
    for name in ("stock_20250101_000000.csv", "stock_20260601_000000.csv.part", ".stock_20260601_000000.csv"):
        (tmp_path / name).write_text("code,store,units\nA,BOG-01,1")
    assert await newest_rows(clock, tmp_path) == [ROW]


async def test_a_file_waits_for_a_marker_that_is_not_older_than_it(tmp_path, clock):
    (tmp_path / FILE).write_text(GOOD)
    for _ in ("no marker", "an earlier export's marker"):
        with pytest.raises(UserError, match=r"stock\.files: the folder has no complete file"):
            await newest_rows(clock, tmp_path, complete_when="marker")
        (tmp_path / f"{FILE}.done").touch()
        os.utime(tmp_path / f"{FILE}.done", (1, 1))
    (tmp_path / FILE).with_suffix(".done").touch()
    assert await newest_rows(clock, tmp_path, complete_when="marker") == [ROW]


async def test_a_file_as_a_spreadsheet_saves_it_gives_plain_values(tmp_path, clock):
    text = "Stock report\r\nCODE;Store;Units;Día\r\n'0731;BOG-01;1.200,50;2026-01-02 03:00\r\n;;;\r\n"
    (tmp_path / "stock.csv").write_text(text, "cp1252")
    stock = {"files": "stock*.csv", "exported_at": "Día"}
    rows = await newest_rows(clock, tmp_path, stock, encoding="cp1252")
    assert rows == [{"code": "0731", "store": "BOG-01", "units": "1200.5"}]


async def test_a_workbook_is_read_by_the_sheet_that_the_settings_name(tmp_path, clock):
    book = Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Stock")
    for row in (["code", "store", "units", "at"], ["A", "BOG-01", 5, date(2026, 1, 2)], ["Total", None, 5]):
        sheet.append(row)
    book.save(tmp_path / "stock.xlsx")
    stock = {"files": "stock*.xlsx", "exported_at": "at"}
    with pytest.raises(UserError, match=r"several sheets\. Name one with folder\.sheet"):
        await newest_rows(clock, tmp_path, stock)
    assert await newest_rows(clock, tmp_path, stock, sheet="Stock") == [ROW]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("code,store,qty\nA,BOG-01,5", f"adapters.wms.stock.on_hand: {FILE} has no column called 'units'"),
        ("code,qty\nA,5", r"stock\.location: .* called 'store', 'units'\. Row 1 has: 'code', 'qty'\.$"),
        (GOOD + "B,BOG-01,many", "(?s)adapters.wms.stock.files: .*row 3, column units: 'many' is not a number"),
        (GOOD + 'B,BOG-01,"1,800"', '(?s)row 3, column units: .*ambiguous.*folder.decimal = ","'),
        (GOOD + "7.7E+12,BOG-01,1", "row 3, column code: .* rounded"),
        (GOOD + 'B,"BOG', "row 3: a quote is out of place"),
    ],
)
async def test_a_bad_file_names_the_key_and_the_row(tmp_path, clock, text, says):
    (tmp_path / FILE).write_text(text)
    with pytest.raises(UserError, match=says):
        await newest_rows(clock, tmp_path)


async def test_a_file_in_another_encoding_names_the_setting(tmp_path, clock):
    (tmp_path / FILE).write_text(GOOD + "Ñ,BOG-01,1", "cp1252")
    with pytest.raises(UserError, match=rf"^adapters\.wms\.stock\.files: {FILE} is not .* with folder\.encoding, such"):
        await newest_rows(clock, tmp_path)


def test_the_stored_id_of_an_applied_file_stays_the_same(tmp_path):
    selection = wms_settings(tmp_path, {"files": "stock*.csv", "exported_at": "at"}).stock.selection
    found = _id_of(selection, FolderBookmark(mapped=""), FolderEntry("stock.csv", 12, 3.5))
    assert found == row_id(["None", "File(name='stock.csv', size=12, modified=3.5)"])


@pytest.mark.parametrize(
    ("stock", "folder", "says"),
    [
        ({"files": "stock*.csv"}, {}, "stock.files: give the export time"),
        ({"files": "stock_%H.csv"}, {}, "stock.files: the time needs %Y"),
        (None, {"contains": None}, "folder.contains: Input should be 'snapshots' or 'changes'"),
        (None, {"export_seconds": None}, "folder.export_seconds: say how often"),
        (files("stock") | {"deleted": {"column": "op"}}, {}, "stock.deleted: this needs folder.contains"),
    ],
)
def test_the_settings_must_say_what_the_files_are(tmp_path, stock, folder, says):
    with pytest.raises(UserError, match=re.escape(f"adapters.wms.{says}")):
        wms_settings(tmp_path, stock, **folder)


def test_sftp_without_its_library_gives_the_command_that_installs_it(monkeypatch, clock):
    monkeypatch.setitem(sys.modules, "paramiko", None)
    with pytest.raises(UserError, match=re.escape('pip install ".[sftp]"')):
        open_reader(wms_settings("sftp://andes@127.0.0.1/exports"), clock)


@pytest.fixture
def changes(tmp_path, clock, monkeypatch):
    exports = Exports(tmp_path / "exports", clock)
    settings = exports.settings("changes") | {"margin_seconds": 0}
    dates = {"valid_from": "starts", "time_zone": "UTC"}
    erp = {"products": PRODUCTS | files("prices"), "prices": PRICES | dates | files("prices")}
    stock = STOCK | files("stock") | {"parts": ["bin"], "deleted": {"column": "op", "yes": ["D"], "no": [""]}}
    parcels = {"shipment": "number", "order": "order", "lines": {"sku": "code", "quantity": "units"}}
    wms = {"stock": stock, "dispatches": parcels | files("parcels")}
    use_adapters(monkeypatch, erp=settings | erp, wms=settings | wms)
    return exports


async def test_files_of_changes_apply_in_order_to_the_rows_that_they_name(changes, layer, logs):
    async def available_after(*rows, at=None):
        path = changes.write("stock", ["code", "store", "bin", "units", "op"], [("A", "BOG-01", *r) for r in rows], at)
        await layer.catch_up("wms")
        return await layer.available(), path

    header, soon = ["code", "amount", "starts"], layer.clock.now() + timedelta(hours=1)
    changes.write("prices", header, [("A", 100, "")])
    changes.write("prices", header, [("A", 80, soon.isoformat())])
    assert await settled(layer) == {"A": "100"}

    late = changes.tick()
    assert (await available_after((1, 5, ""), (2, 7, ""), (3, 1, "")))[0] == 13
    assert (await available_after((1, 4, ""), (3, "", "D")))[0] == 11
    # It comes late, so only its new bin counts.
    assert (await available_after((1, 50, ""), (3, 50, ""), (4, 2, ""), at=late))[0] == 13

    available, bad = await available_after((1, 0, ""), (2, "some", ""))
    assert (available, (await available_after((4, 3, "")))[0]) == (13, 13)
    assert logs.getvalue().count("a file cannot be used") == 1
    assert f"{bad.name} cannot be used" in (await reconciled(layer))[-1][1]
    bad.write_text(bad.read_text().replace("some", "6"))
    assert (await available_after((1, 99, ""), at=layer.clock.now() + timedelta(hours=5)))[0] == 9

    order_id = await layer.registered(("A", 3))
    changes.write("parcels", ["number", "order", "code", "units"], [(7, order_id, "A", 1), (7, order_id, "A", 2)])
    await layer.catch_up("wms")
    await layer.until(order_id, status="DISPATCHED")
    layer.clock.skip(hours=1)
    assert await settled(layer) == {"A": "80 stale"}


async def test_reconciliation_does_not_withdraw_in_bulk_what_the_files_no_longer_show(changes, layer):
    header, wms = ["code", "store", "bin", "units", "op"], layer.process.hosts["wms"]
    first = changes.write("stock", header, [(sku, "BOG-01", 1, 5, "") for sku in ("A", *range(30))])
    await layer.catch_up("wms")
    # As after a change of mapping, it starts over from the files that are still there.
    async with wms.database.advisory_lock("poll"):
        first.unlink()
        changes.write("stock", header, [(0, "BOG-01", 1, 5, "")])
        await wms.database.execute("DELETE FROM cursors WHERE name = 'mirror stock'")
    assert "a mass withdrawal is held" in (await reconciled(layer))[-1][1]
    assert await layer.available() == 5
    await held_reads.release(wms, None)
    await layer.catch_up("wms")
    assert (await layer.available(), await held_reads.listing(wms.database)) == (0, {})


@pytest.fixture
def snapshots(tmp_path, clock, monkeypatch):
    exports = Exports(tmp_path / "exports", clock)
    erp = {"products": PRODUCTS | files("prices"), "prices": PRICES | files("prices")}
    use_adapters(monkeypatch, erp=exports.settings() | erp)
    return exports


async def test_a_snapshot_that_is_cut_in_the_middle_of_a_price_is_not_sold_from(snapshots, layer, logs):
    snapshots.write("prices", ["code", "amount"], [("A", 159900), ("B", 5)])
    assert await settled(layer) == {"A": "159900", "B": "5"}
    (part := snapshots.path / "part").write_text("code,amount\nA,15")
    cut = part.rename(snapshots.path / f"prices_{snapshots.tick():%Y%m%d_%H%M%S}.csv")
    assert await settled(layer) == {"A": "159900", "B": "5"}
    assert f"{cut.name} seems to be cut short" in logs.getvalue()
    cut.write_text("code,amount\nA,15\n")
    assert await settled(layer) == {"A": "15"}


class _OneUser(asyncssh.SSHServer):
    def password_auth_supported(self):
        return True

    def validate_password(self, username, password):
        return (username, password) == ("andes", "secret")


@pytest.fixture
async def sftp(tmp_path):
    """The folder's settings for a server that serves `exports`."""
    (tmp_path / "exports").mkdir()
    key, known_hosts = asyncssh.generate_private_key("ssh-ed25519"), tmp_path / "known_hosts"
    known_hosts.write_text(f"[127.0.0.1]:{port(34)} {key.export_public_key().decode()}")
    options = {"server_host_keys": [key], "sftp_factory": lambda channel: asyncssh.SFTPServer(channel, tmp_path)}
    async with asyncssh.listen("127.0.0.1", port(34), server_factory=_OneUser, reuse_address=True, **options):
        yield {"url": f"sftp://andes@127.0.0.1:{port(34)}/exports", "password": "secret", "known_hosts": known_hosts}


@pytest.fixture
def remote_stock(sftp, tmp_path, clock, monkeypatch):
    settings = Exports(tmp_path / "exports", clock).settings(complete_when="marker", **sftp)
    use_adapters(monkeypatch, wms=settings | {"stock": STOCK | {"files": "stock.csv", "exported_at": "at"}})
    return tmp_path / "exports/stock.csv"


@pytest.mark.interop
async def test_a_file_that_keeps_its_name_comes_over_sftp_each_time_that_it_is_marked(remote_stock, layer):
    await layer.set_price("A", "100.00")
    for second, units in enumerate((5, 3), 1):
        remote_stock.write_text(f"code,store,units,at\nA,BOG-01,{units},{layer.clock.now().isoformat()}")
        os.utime(remote_stock, (second, second))
        await layer.catch_up("wms")
        assert units not in [e["data"]["onHand"] for e in await layer.events("A", "stock-level-changed")]
        (marker := remote_stock.with_suffix(".done")).touch()
        await layer.catch_up("wms")
        assert await layer.available() == units
        marker.unlink()


@pytest.mark.interop
async def test_sftp_refuses_an_unknown_server_and_names_what_is_wrong(sftp, tmp_path, clock):
    (tmp_path / "nobody").touch()
    for mistake, says in [
        ({"known_hosts": tmp_path / "nobody"}, "folder.known_hosts: the server's key"),
        ({"password": "wrong"}, "folder: the server refuses"),
        ({"url": sftp["url"] + "/none"}, "folder.url: the folder cannot be read"),
    ]:
        with pytest.raises(UserError, match=says):
            await newest_rows(clock, "", **sftp | mistake)
