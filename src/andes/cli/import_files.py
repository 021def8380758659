"""The commands `andes import prices` and `andes import stock`."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import typer

from andes.cli import terminal
from andes.cli.file_options import SheetName, SkipBadRows, Store, report_unused_rows
from andes.cli.terminal import err, out
from andes.shared import packed_text
from andes.shared.dates import DateOrder
from andes.shared.errors import Unavailable, UserError

if TYPE_CHECKING:
    from andes.adapters.files.parser import ImportFile
    from andes.services.operations.inspector import Inspector

app = typer.Typer(help="Load a CSV or .xlsx file, whole or not at all.", no_args_is_help=True)
Columns = Annotated[str | None, typer.Option(metavar="NAME=HEADER,…", help="Its headers, if not these names.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Check the file, and change nothing.")]
TimeZone = Annotated[str | None, typer.Option(metavar="ZONE", help="Of times with no offset, such as America/Bogota.")]
DayOrMonthFirst = Annotated[
    DateOrder | None, typer.Option(help="Whether 03/04/2027 has the day or the month first, if no other date shows it.")
]
# The layer's stores, channels or segments, by column.
KnownNames = Mapping[str, list[str]]
Progress = Callable[[str, int, int], None]
# A service applies each batch in one transaction, and an order may have to wait for it.
_ROWS_IN_A_BATCH = 1000
_NAMES_TIMEOUT_SECONDS = 120
_MOST_NEW_SHOWN = 100
_PRICES_HELP = (
    "With sku, price and currency; and channel, segment, name, correction, valid_from, valid_to, withdraw, active."
)


@app.command()
def prices(
    file: Annotated[Path, typer.Argument(help=_PRICES_HELP)],
    columns: Columns = None,
    currency: Annotated[
        str | None, typer.Option(metavar="CODE", help="The currency of every row, if the file does not give it.")
    ] = None,
    sheet: SheetName = None,
    skip_bad_rows: SkipBadRows = False,
    encoding: terminal.Encoding = "utf-8",
    decimal: terminal.DecimalMark = None,
    time_zone: TimeZone = None,
    date_order: DayOrMonthFirst = None,
    dry_run: DryRun = False,
    data: terminal.Data = terminal.DEFAULT_DATA,
    config: terminal.Config = None,
) -> None:
    """Set prices, making products that are unknown. SKUs that the file lacks stay as they are."""

    def read(known: KnownNames, _: Mapping[str, str]) -> "ImportFile":
        from andes.adapters.files.parser import ImportFile
        from andes.shared import money

        if currency is not None and currency.strip().upper() not in money.DECIMALS:
            raise UserError(f"--currency: {currency!r} is not an ISO 4217 code, such as GBP or COP.")
        return ImportFile(
            file,
            "prices",
            columns,
            encoding,
            decimal,
            known,
            time_zone=zone_named(time_zone),
            date_order=date_order,
            sheet_name=sheet,
            supplied=currency,
            skip_bad_rows=skip_bad_rows,
        )

    terminal.run(_import("prices", read, None, dry_run, terminal.Target(data, config)))


@app.command()
def stock(
    file: Annotated[Path, typer.Argument(help="With sku, store and on_hand; and safety_buffer, active.")],
    as_of: Annotated[
        str, typer.Option(metavar="TIME", help="When it was exported, as 2026-11-10T18:00-05:00; or now.")
    ],
    columns: Columns = None,
    store: Store = None,
    sheet: SheetName = None,
    skip_bad_rows: SkipBadRows = False,
    encoding: terminal.Encoding = "utf-8",
    decimal: terminal.DecimalMark = None,
    dry_run: DryRun = False,
    data: terminal.Data = terminal.DEFAULT_DATA,
    config: terminal.Config = None,
) -> None:
    """Set stock counts. One that is known as of later than the file was exported is left as it is."""

    def read(known: KnownNames, store_names: Mapping[str, str]) -> "ImportFile":
        from andes.adapters.files.parser import ImportFile

        return ImportFile(
            file,
            "stock",
            columns,
            encoding,
            decimal,
            known,
            sheet_name=sheet,
            supplied=store,
            store_names=store_names,
            skip_bad_rows=skip_bad_rows,
        )

    terminal.run(_import("stock", read, as_of, dry_run, terminal.Target(data, config)))


def zone_named(name: str | None) -> ZoneInfo | None:
    try:
        return ZoneInfo(name) if name else None
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise UserError(f"--time-zone: {name!r} is not a time zone like America/Bogota.") from None


def export_time(text: str, now: datetime) -> datetime:
    if text.strip().lower() == "now":
        return now
    try:
        moment = datetime.fromisoformat(text.strip().upper())
        # With no offset it is this machine's local time, of which one hour a year comes twice.
        readings = {moment.replace(fold=fold).astimezone(UTC) for fold in (0, 1)}
    except (ValueError, OverflowError):
        raise UserError(f"--as-of: {text!r} is not a time like 2026-11-10T18:00-05:00, or now.") from None
    if len(readings) > 1:
        raise UserError(f"--as-of: {text} is ambiguous, since the clocks changed then. Add its offset, such as -05:00.")
    if (moment := readings.pop()) > now + timedelta(seconds=5):
        raise UserError(f"--as-of: {text} is in the future. Check its time zone.")
    return moment


async def _import(
    entity: str,
    read: Callable[[KnownNames, Mapping[str, str]], "ImportFile"],
    as_of: str | None,
    dry_run: bool,
    target: terminal.Target,
) -> None:
    from andes.adapters.files.columns import to_columns
    from andes.adapters.files.parser import KINDS
    from andes.adapters.files.spellings import SkuSpellings
    from andes.cli.inspector import inspector_of
    from andes.platform.runtime.ids import new_id
    from andes_contracts.rpc.andes.operations import v1

    target.refuse_both()
    exported_at = export_time(as_of, datetime.now(UTC)) if as_of is not None else None
    # If Andes cannot be reached, we report that later, so that the user still hears of the file's own faults.
    known, store_names, unreached = {}, {}, None
    try:
        known = {
            kind: [name async for names in _known_names(target, kind) for name in names] for kind in KINDS[entity].scope
        }
        if "store" in known:
            store_names = await location_names(target)
            known["store"] += store_names
    except (UserError, Unavailable) as error:
        unreached = error
    file, import_id = read(known, store_names), new_id("imp_")
    skus, set_aside = SkuSpellings(), {}
    with terminal.progress_bars() as progress, TemporaryFile() as checked:
        # The file is read once. Its batches wait in a temporary file until its last row has passed.
        total = 0
        for batch in _batches(file):
            for sku in {row["sku"]: None for row in batch}:
                skus.add_from_file(sku)
            message = v1.ImportRequest(entity, exported_at, columns=to_columns(batch), import_id=import_id)
            message.dump(checked, delimit=True)
            progress("Checking", total := total + len(batch), 0)
        progress("Checking", total, total)
        if not unreached:
            async for names in _known_names(target, "sku"):
                for sku in names:
                    skus.add_from_layer(sku)
        elif not dry_run:
            raise unreached
        notes = [*file.notes(), *skus.warnings().lines()]
        del skus
        if not dry_run:
            with inspector_of(target) as inspector:
                await _send(inspector, checked, total, progress)
                try:
                    await _wait_until_applied(inspector, entity, total, progress)
                    set_aside = await _dead_letters(inspector, entity, import_id)
                except (asyncio.CancelledError, Unavailable):
                    err.print("Andes has the whole file, and will apply all of it. Do not import it again.")
                    raise
    if unreached:
        notes.append(f"Warning: its names were not compared with the layer's, which cannot be reached: {unreached}")
    for note in notes:
        err.print(note, style="yellow")
    if not set_aside:
        out.print(f"{total:,} rows of {entity} " + ("are fine. Nothing was changed." if dry_run else "were imported."))
    if new := file.new_stores():
        out.print(f"New locations: {', '.join(new[:_MOST_NEW_SHOWN])}{' and more' * (len(new) > _MOST_NEW_SHOWN)}.")
    report_unused_rows(file.ignored, file.left_out)
    if exported_at and not dry_run:
        with inspector_of(target) as inspector:
            await _say_which_counts_stand(inspector, import_id, exported_at)
    if set_aside:
        where = " and ".join(f"{count:,} in {service}" for service, count in set_aside.items())
        raise UserError(
            f"Of {total:,} rows of {entity}, some failed and are now dead letters: {where}. The other rows were "
            "applied. See `andes dead-letters list`."
        )


async def location_names(target: terminal.Target) -> dict[str, str]:
    """The name of every location, by its id. One that only stock counts have named goes by its id."""
    from andes.cli.inspector import inspector_of
    from andes.platform.rpc.client import calling
    from andes_contracts.rpc.andes.operations import v1

    with inspector_of(target) as inspector, calling("inventory"):
        listed = await inspector.locations.list_locations(v1.ListLocationsRequest())
    return {store_id: store_id for store_id in listed.unlisted} | {each.store_id: each.name for each in listed.items}


async def _known_names(target: terminal.Target, kind: str) -> AsyncIterator[list[str]]:
    """Pages of every SKU, store, channel or segment that Andes has. A name may come twice."""
    from andes.cli.inspector import inspector_of
    from andes.platform.rpc.client import calling
    from andes_contracts.rpc.andes.operations import v1

    with inspector_of(target) as inspector:
        stubs: dict[str, v1.InventoryNamesServiceStub | v1.PricingNamesServiceStub] = {}
        if kind in ("sku", "store"):
            stubs["inventory"] = v1.InventoryNamesServiceStub(inspector.channel("inventory"))
        if kind != "store":
            stubs["pricing"] = v1.PricingNamesServiceStub(inspector.channel("pricing"))
        for service, stub in stubs.items():
            with calling(service):
                async for page in stub.list_names(v1.ListNamesRequest(kind), timeout=_NAMES_TIMEOUT_SECONDS):
                    yield packed_text.unpack(page.packed_names)


def _batches(file: "ImportFile") -> Iterator[list[dict[str, str]]]:
    rows = file.rows()
    while batch := list(islice(rows, _ROWS_IN_A_BATCH)):
        yield batch


async def _send(inspector: "Inspector", checked: IO[bytes], total: int, progress: Progress) -> None:
    from betterproto2 import SIZE_DELIMITED

    from andes.platform.rpc.client import calling, refusals_as_user_errors
    from andes_contracts.rpc.andes.operations import v1

    async def messages() -> AsyncIterator[v1.ImportRequest]:
        checked.seek(0)
        for sent in range(0, total, _ROWS_IN_A_BATCH):
            yield v1.ImportRequest().load(checked, SIZE_DELIMITED)
            progress("Sending", min(sent + _ROWS_IN_A_BATCH, total), total)
        yield v1.ImportRequest(last=True)

    with calling("the files adapter"), refusals_as_user_errors():
        await v1.ImportServiceStub(inspector.channel("files")).import_rows(messages())


async def _say_which_counts_stand(inspector: "Inspector", import_id: str, as_of: datetime) -> None:
    from andes.platform.rpc.client import calling
    from andes_contracts.rpc.andes.operations import v1

    with calling("inventory"):
        imports = v1.StockImportServiceStub(inspector.channel("inventory"))
        summary = await imports.summarize_import(v1.SummarizeImportRequest(import_id))
    passed_over, temporary = summary.passed_over, summary.temporary
    when = f"{as_of:%Y-%m-%d %H:%M:%S} UTC"
    if passed_over:
        out.print(f"{passed_over:,} of them changed nothing: those counts are known as of later than {when}.")
    if temporary:
        out.print(f"{temporary:,} of them are also counted by a feed, and stand only until it has passed {when}.")


async def _dead_letters(inspector: "Inspector", entity: str, import_id: str) -> dict[str, int]:
    """How many of the file's rows each service has set aside, if any."""
    from andes.platform.rpc.client import calling
    from andes_contracts.rpc.andes.inspection import v1

    counts = Counter[str]()
    for service in ("pricing", "orders", "files") if entity == "prices" else ("inventory", "files"):
        queues = v1.QueueInspectionServiceStub(inspector.channel(service))
        with calling(service):
            async for _ in queues.list_dead_letters(v1.ListDeadLettersRequest(service=service, import_id=import_id)):
                counts[service] += 1
    return counts


async def _wait_until_applied(inspector: "Inspector", entity: str, total: int, progress: Progress) -> None:
    from andes_contracts import topics

    if entity == "prices":
        way = [(service, topics.PRICE_FILES.address) for service in ("pricing", "orders")] + [("pricing", "outbox")]
    else:
        way = [("inventory", topics.STOCK_FILES.address), ("inventory", "outbox")]
    way = [("files", "outbox"), *way, ("files", topics.FILE_CHANGES.address)]
    for step, (service, queue) in enumerate(way):
        async for batches in inspector.draining(service, queue):
            progress("Applying", (step * total + max(0, total - batches * _ROWS_IN_A_BATCH)) // len(way), total)
    progress("Applying", total, total)
