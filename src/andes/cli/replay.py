import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from andes.cli import check, terminal, up
from andes.cli.terminal import out
from andes.runtime.faults import Mistake

# A sandbox of the replay's own takes the first of these that is free.
PORTS = range(8401, 8500)


def replay(
    file: Annotated[Path, typer.Argument(help="A CSV file with one row for each order line.")],
    currency: Annotated[str, typer.Option(help="The currency of its prices, such as GBP.")],
    columns: Annotated[
        str | None, typer.Option(metavar="order=…,sku=…,quantity=…,price=…", help="Its headers, if not these names.")
    ] = None,
    stock: Annotated[float, typer.Option(min=0, max=1000, metavar="FACTOR", help="Stock, as a share of demand.")] = 1,
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A running sandbox. Without it, a temporary one is used.")
    ] = None,
    ship: Annotated[bool, typer.Option("--ship", help="Then ship and deliver every order.")] = False,
    encoding: terminal.Encoding = "utf-8",
    decimal: terminal.DecimalMark = None,
    as_json: terminal.AsJson = False,
) -> None:
    """Rehearse an export of order lines on a sandbox, then run the check."""
    factor = Decimal(str(stock))
    ok = terminal.run(_replay(file, currency.upper(), columns, factor, data, ship, encoding, decimal, as_json))
    raise typer.Exit(0 if ok else 1)


async def _replay(
    file: Path,
    currency: str,
    columns: str | None,
    stock: Decimal,
    data: Path | None,
    ship: bool,
    encoding: str,
    decimal: str | None,
    as_json: bool,
) -> bool:
    from andes import money
    from andes.sandbox.replay import trading_day
    from andes.sandbox.replay.rehearsal import Rehearsal
    from andes_sdk import AsyncAndes

    if currency not in money.DECIMALS:
        raise Mistake(f"--currency: {currency!r} is not an ISO 4217 code, such as GBP or COP.")
    if stock.is_nan():
        raise Mistake("--stock must be a number.")
    day = trading_day.read(file, currency, columns, encoding, decimal)
    if not day.orders:
        reasons = "".join(f" {count} skipped: {reason}." for reason, count in day.skipped.items())
        raise Mistake(f"{file} has no row that can be an order line.{reasons}")
    async with (
        _sandbox(data) as folder,
        AsyncAndes.for_sandbox("shop", folder, attempts=20) as shop,
        AsyncAndes.for_sandbox("operator", folder, attempts=20, timeout=120) as operator,
    ):
        began = time.monotonic()
        with terminal.progress_bars() as progress:
            outcome = await Rehearsal(day, stock, shop, operator, progress).run(ship=ship)
        seconds, report = time.monotonic() - began, await check.run_check(terminal.Target(folder))
    demand = day.demand()
    # Running out of stock is an outcome. Any other refusal, or an order left unfinished, is a failure.
    finished = (
        (outcome.accepted["DELIVERED"] if ship else outcome.registered)
        + outcome.accepted["CANCELLED"]
        + outcome.refused["INSUFFICIENT_STOCK"]
    )
    summary = {
        "ok": report.ok and finished == len(day.orders),
        "rows": day.rows,
        "skipped": day.skipped,
        "orders": len(day.orders),
        "lines": sum(map(len, day.orders.values())),
        "skus": len(demand),
        "units": demand.total(),
        "longestOrder": max(map(len, day.orders.values())),
        "storeId": outcome.store_id,
        "confirmed": outcome.accepted.total() - outcome.accepted["CANCELLED"] - outcome.accepted["PENDING_PAYMENT"],
        "delivered": outcome.accepted["DELIVERED"],
        "cancelled": outcome.accepted["CANCELLED"],
        "pending": outcome.accepted["PENDING_PAYMENT"],
        "refused": outcome.refused,
        "registered": outcome.registered,
        "charged": money.text(outcome.charged, currency),
        "currency": currency,
        "seconds": round(seconds, 1),
    }
    if as_json:
        terminal.print_json(summary | {"check": check.as_document(report)})
    else:
        _show(summary)
        check.show(report)
    return bool(summary["ok"])


@asynccontextmanager
async def _sandbox(data: Path | None) -> AsyncIterator[Path]:
    from andes.edge.server import listen_on_any
    from andes.sandbox.folder import Folder

    if data:
        Folder(data).require_running()
        yield data
        return
    terminal.err.print("Starting a temporary sandbox.")
    with TemporaryDirectory(prefix="andes-replay-") as scratch, listen_on_any(PORTS) as listener:
        async with up.started(Path(scratch), listener, empty=True):
            yield Path(scratch)


def _show(summary: dict[str, Any]) -> None:
    out.print(
        "\nRead {rows:,} rows: {orders:,} orders, {lines:,} lines, {skus:,} SKUs, {units:,} units.".format_map(summary)
    )
    for reason, count in summary["skipped"].items():
        out.print(f"  {count:,} rows skipped: {reason}")
    out.print(
        "{confirmed:,} orders confirmed and {registered:,} registered in the OMS, in {seconds} s.".format_map(summary)
    )
    others = {f"refused: {code}": count for code, count in summary["refused"].items()}
    for what, count in (
        {"delivered": summary["delivered"]}
        | others
        | {"cancelled": summary["cancelled"], "still pending": summary["pending"]}
    ).items():
        if count:
            out.print(f"  {count:,} {what}")
    out.print("The gateway's ledger holds {charged} {currency} for them.\n".format_map(summary))
