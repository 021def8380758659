"""A file travels in batches, and users' own consumers get single events for the rows that are news."""

import asyncio
import json
from datetime import datetime, timedelta
from hashlib import blake2b

import pytest
from grpclib import GRPCError
from hypothesis import given
from hypothesis import strategies as st

from andes.adapters.files.parser import ImportFile
from andes.adapters.files.raw_rows import translate_count, translate_price
from andes.adapters.kit import Fields, repository
from andes.cli import import_files, terminal
from andes.platform.events.envelope import decode
from andes.platform.events.transport import LARGEST_BATCH_BYTES
from andes.services.inventory.repository.file_counts import FileCountRepository
from andes.services.pricebook.repository import PricebookRepository
from andes.shared import packed_text
from andes.shared.errors import UserError
from andes_contracts import topics
from andes_contracts.events import PriceChanged, RawRecord
from tests.support.imports import count_row, import_batches, price_row
from tests.support.orders import order_body
from tests.support.stock import Mirror, level
from tests.support.waiting import Gate, eventually


async def copies(layer, import_id, kind):
    return [event["data"] for event in await layer.events(kind=kind) if event.get("copyof") == import_id]


async def copied_skus(layer, import_id, kind):
    skus = [data["sku"] for data in await copies(layer, import_id, kind)]
    assert [data["key"] for data in await copies(layer, import_id, "raw-record")] == skus
    return skus


async def on_topic(layer, address):
    return [message async for batch in layer.process.transport.read(address) for message in batch]


def reader_of_stock(folder, skus):
    path = folder / "stock.csv"
    path.write_text("sku,store,on_hand\n" + "".join(f"{sku},BOG-01,7\n" for sku in skus))
    return lambda known, _: ImportFile(path, "stock", None, "utf-8", None, known)


async def test_each_copy_is_what_its_raw_row_translates_to_and_our_own_consumers_skip_it(layer):
    dates = {"valid_from": "2026-01-31T05:00:00Z", "valid_to": "9999-01-01T00:00:00.500000Z"}
    prices = [
        price_row('A "1"', "5.00"),
        price_row("PI\xd1A", "6.50", name="Pi\xf1a", channel="web", segment="VIP", correction="t", **dates),
        {"sku": "C", "withdraw": "t", "channel": "web", "valid_to": dates["valid_to"]},
    ]
    await import_batches(layer, "prices", prices[:1], prices[1:])
    await import_batches(layer, "stock", [count_row("A", 0), count_row("B", 10**12, safety_buffer="0")])
    await layer.catch_up("files")
    for entity, translate, topic, count in (
        ("prices", translate_price, topics.PRICES, 5),
        ("stock", translate_count, topics.STOCK_LEVELS, 2),
    ):
        raw = [decode(topics.RAW, message).data for message in await on_topic(layer, f"raw.files.{entity}")]
        single = [decode(topic, message) for message in await on_topic(layer, topic.address) if message.key]
        assert [event.data for event in single] == [each for record in raw for each in translate(Fields(record))]
        assert len({(event.source, event.id) for event in single}) == count
        assert {event.source for event in single} == {"/andes/files"}
    handled = "SELECT count(*) FROM inbox"
    assert [await layer.database(name).value(handled) for name in ("pricing", "orders", "inventory")] == [2, 2, 1]


async def test_a_raw_row_that_an_earlier_release_left_queued_is_still_applied(layer):
    record = {"system": "files", "deleted": False, "changed_at": layer.clock.now(), "doubtful_time": False}
    await layer.publish(
        RawRecord(entity="stock", key="A", fields=count_row("A", 3), sequence=1, **record),
        RawRecord(entity="prices", key="A", fields=price_row("A", "5"), sequence=255, **record),
    )
    await layer.catch_up("files")
    (price,) = (await layer.get("/v1/prices", sku="A"))["items"]
    assert (await layer.available(), price["unitPrice"], price["priceVersion"]) == (3, "5.00", "pv_fff")


async def test_a_repeated_count_becomes_as_recent_as_its_file_and_is_not_passed_on(layer):
    async def news(rows, minutes_ago):
        import_id = await import_batches(layer, "stock", rows, as_of=now - timedelta(minutes=minutes_ago))
        return await copied_skus(layer, import_id, "stock-level-changed")

    now, mirror = layer.clock.now(), Mirror(layer)
    rows = [count_row(sku, 5) for sku in "ABCD"]
    assert await news(rows, 60) == list("ABCD")
    await layer.publish(level(layer, 1, seconds=-3000, sku="D", feed="pos"))
    rows[1:3] = count_row("B", 6), count_row("C", 5, safety_buffer="2")
    # The file says of D what the last one did, but a consumer has heard another figure since.
    assert await news(rows, 0) == list("BCD")
    stock = await layer.stock()
    assert (stock["available"], datetime.fromisoformat(stock["asOf"]), stock["stale"]) == (5, now, False)
    assert await news([count_row("A", 9)], 30) == []
    assert await mirror.read() == {"A": 5, "B": 6, "C": 3, "D": 5}


async def test_a_repeated_price_keeps_its_version_becomes_as_recent_as_its_file_and_is_not_passed_on(layer):
    async def news(rows):
        return await copied_skus(layer, await import_batches(layer, "prices", rows), "price-changed")

    async def quoted():
        return {item["sku"]: item for item in (await layer.get("/v1/prices", sku=list("ABCDE")))["items"]}

    rows = [price_row(sku, "5.00") for sku in "ABCD"] + [price_row("E", "5.00", correction="t")]
    assert await news(rows) == list("ABCDE")
    await layer.sell(D=1)
    await layer.set_stock(A=1)
    layer.clock.skip(minutes=2)
    before = await quoted()
    rows[1:3] = price_row("B", "6.00"), price_row("C", "5.00", name="Named")
    assert await news(rows) == list("BCDE")
    after = await quoted()
    assert [item["unitPrice"] for item in after.values()] == ["5.00", "6.00", "5.00", "5.00", "5.00"]
    assert (before["A"]["stale"], after["A"]["stale"]) == (True, False)
    assert [after[sku]["priceVersion"] == before[sku]["priceVersion"] for sku in "AB"] == [True, False]
    current = "SELECT array_agg(version || changed_at ORDER BY sku) FROM price_versions WHERE replaced_at IS NULL"
    assert len(await layer.database("orders").value(current)) == 5
    assert await layer.database("orders").value(current) == await layer.database("pricing").value(current)
    body = order_body(("A", 1, "5.00"))
    body["lines"][0]["priceVersion"] = before["A"]["priceVersion"]
    assert (await layer.post_order(body)).status_code == 202


async def test_a_files_price_and_the_erps_that_arrive_together_leave_one_current_version(layer, monkeypatch):
    async def versions(service):
        return await layer.database(service).value("SELECT count(*) FROM price_versions WHERE replaced_at IS NULL")

    def is_the_files_in_orders(_, tx, prices, source, now):
        return (tx.database.name, source) == ("orders", "files")

    gate = Gate(monkeypatch, PricebookRepository, "put_prices", after=True, when=is_the_files_in_orders)
    importing = asyncio.ensure_future(import_batches(layer, "prices", [price_row("A", "5.00")]))
    await eventually(gate.reached.is_set)
    terms = {"unit_price": "6.00", "currency": "COP", "price_version": "v2", "correction": False, "sequence": 0}
    changing = asyncio.ensure_future(layer.publish(PriceChanged(sku="A", changed_at=layer.clock.now(), **terms)))
    is_waiting = "SELECT true FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'"
    await eventually(lambda: layer.database("orders").value(is_waiting))
    gate.open()
    await asyncio.gather(importing, changing)
    assert [await versions(service) for service in ("pricing", "orders")] == [1, 1]


async def test_the_command_sends_a_file_of_several_batches_and_adds_up_what_became_of_them(
    layer, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(import_files, "_ROWS_IN_A_BATCH", 2)
    await import_batches(layer, "stock", [count_row(sku, 1) for sku in "ACE"])
    read = reader_of_stock(tmp_path, "ABCDE")
    an_hour_ago = (layer.clock.now() - timedelta(hours=1)).isoformat()
    await import_files._import("stock", read, an_hour_ago, False, terminal.Target(layer.folder.path, None))
    assert await Mirror(layer).read() == {"A": 1, "B": 7, "C": 1, "D": 7, "E": 1}
    assert "3 of them changed nothing" in capsys.readouterr().out


async def test_a_row_that_fails_is_set_aside_alone_and_the_command_says_so(layer, tmp_path, monkeypatch, capsys):
    async def failing_save(self, tx, rows, *more):
        if "C" in rows.skus:
            raise ValueError("a fault")
        await save(self, tx, rows, *more)

    save, target = FileCountRepository.save, terminal.Target(layer.folder.path, None)
    with monkeypatch.context() as patch:
        patch.setattr(FileCountRepository, "save", failing_save)
        with pytest.raises(UserError, match=r"Of 5 rows of stock, .* dead letters: 1 in inventory\."):
            await import_files._import("stock", reader_of_stock(tmp_path, "ABCDE"), "now", False, target)
        assert "were imported" not in capsys.readouterr().out
        # A batch that is delivered again makes no second letter, and no second copies.
        consumer = layer.process.hosts["inventory"].consumers[topics.STOCK_FILES.address]
        await consumer.apply(await on_topic(layer, topics.STOCK_FILES.address))
    await layer.catch_up("inventory")
    assert [event["subject"] for event in await layer.events(kind="stock-level-changed")] == list("ABDE")
    # The letter is not counted against another file.
    await import_files._import("stock", reader_of_stock(tmp_path, "F"), "now", False, target)
    with layer.inspector() as inspector:
        (letter,) = await inspector.dead_letters()
    assert (letter.key, await Mirror(layer).read()) == ("C", dict.fromkeys("ABDEF", 7))
    assert await consumer.replay(letter.id) is None
    assert await layer.available("C") == 7


async def test_long_rows_make_smaller_batches_and_a_row_that_fits_none_refuses_its_file(layer):
    rows = [price_row(sku, "5.00", name="x" * (LARGEST_BATCH_BYTES // 3)) for sku in "ABCD"]
    with pytest.raises(GRPCError, match="The row of E has over"):
        await import_batches(layer, "prices", [*rows, price_row("E", "5.00", name="x" * LARGEST_BATCH_BYTES)])
    await import_batches(layer, "prices", rows)
    batches = await layer.events(kind="price-batch-imported")
    assert [batch["data"]["rows"]["skus"] for batch in batches] == [["A", "B"], ["C", "D"]]


async def test_a_file_from_a_machine_whose_clock_is_ahead_is_refused(layer, tmp_path, monkeypatch):
    monkeypatch.setattr(import_files, "export_time", lambda *_: layer.clock.now() + timedelta(hours=5))
    monkeypatch.setattr(import_files, "_ROWS_IN_A_BATCH", 2)
    read = reader_of_stock(tmp_path, "ABCDE")
    with pytest.raises(UserError, match="--as-of is in the future"):
        await import_files._import("stock", read, "now", False, terminal.Target(layer.folder.path, None))
    await layer.catch_up("files")
    assert await layer.events(kind="stock-batch-imported") == []


async def test_an_import_whose_rows_did_not_arrive_is_refused(layer):
    with pytest.raises(GRPCError, match="No rows arrived"):
        await import_batches(layer, "stock")


async def test_a_command_that_is_stopped_once_its_file_is_accepted_says_that_the_file_will_be_applied(
    layer, tmp_path, monkeypatch, capsys
):
    gate, target = Gate(monkeypatch, import_files, "_wait_until_applied"), terminal.Target(layer.folder.path, None)
    importing = asyncio.ensure_future(
        import_files._import("stock", reader_of_stock(tmp_path, "A"), "now", False, target)
    )
    await eventually(gate.reached.is_set)
    importing.cancel()
    with pytest.raises(asyncio.CancelledError):
        await importing
    assert "will apply all of it" in capsys.readouterr().err
    await layer.catch_up("files")
    assert await layer.available() == 7


@given(st.lists(st.text(st.characters(exclude_characters="\0"))))
def test_packed_texts_come_back_as_they_were(texts):
    assert packed_text.unpack(packed_text.pack(texts)) == texts


@given(st.lists(st.none() | st.text()))
def test_a_rows_id_is_the_one_that_earlier_releases_stored(values):
    assert repository.row_id(values) == blake2b(json.dumps(values).encode(), digest_size=16).digest()
