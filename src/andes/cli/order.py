"""The `andes order` commands."""

from collections.abc import Callable
from enum import StrEnum
from typing import Annotated, Any

import typer

from andes.cli import terminal
from andes.cli.operations_api import ask, moment, show, warn_of_silence
from andes.cli.terminal import DEFAULT_DATA, AsJson, Config, Data, Target

app = typer.Typer(help="Find an order, read its timeline, and move it on.", no_args_is_help=True)
OrderId = Annotated[str, typer.Argument(help="Such as ord_01JC8ZB7Q2X9.")]
Reason = Annotated[str, typer.Option(help="For the audit trail, such as a ticket's number.")]
_PAGE = 200


@app.command("show")
def show_(
    any_id: Annotated[str, typer.Argument(metavar="ID", help="Any id of the order, its customer or a request.")],
    data: Data = DEFAULT_DATA,
    config: Config = None,
    as_json: AsJson = False,
) -> None:
    """Print an order's timeline, or list the orders if several have this id. Exits 1 if none has."""
    target = Target(data, config)
    found = ask(target, "GET", "orders", q=any_id, limit=_PAGE)
    if len(found["items"]) != 1:
        _list(found, as_json, "No order has that id.")
        raise typer.Exit(0 if found["items"] else 1)
    timeline = ask(target, "GET", "orders", found["items"][0]["orderId"])
    if as_json:
        terminal.print_json(timeline)
        return
    show(_line(timeline["summary"]), "bold")
    for entry in timeline["entries"]:
        reference = f"  [{entry['reference']}]" if "reference" in entry else ""
        line = f"{moment(entry['at'])} {entry['afterMs'] / 1000:+10.2f} s  {entry['area']:9}{entry['text']}{reference}"
        show(line, "red" if entry["trouble"] else None)
    warn_of_silence(timeline)


@app.command()
def stuck(
    late: Annotated[int, typer.Option(min=0, max=10**8, metavar="SECONDS", help="How late a step must be.")] = 300,
    data: Data = DEFAULT_DATA,
    config: Config = None,
    as_json: AsJson = False,
) -> None:
    """List the oldest orders that wait for an operator or are late."""
    _list(ask(Target(data, config), "GET", "stuck-orders", lateSeconds=late, limit=_PAGE), as_json, "None is stuck.")


@app.command()
def late(
    days: Annotated[int | None, typer.Option(min=0, max=3650, help="In place of each channel's own limit.")] = None,
    data: Data = DEFAULT_DATA,
    config: Config = None,
    as_json: AsJson = False,
) -> None:
    """List the oldest orders that are days late to ship."""

    def line(order: Any) -> str:
        return f"{_line(order)}  Placed {moment(order['createdAt'])} UTC, to ship from {order['storeId']}"

    _list(
        ask(Target(data, config), "GET", "late-orders", days=days, limit=_PAGE), as_json, "None is late to ship.", line
    )


@app.command()
def owed(data: Data = DEFAULT_DATA, config: Config = None, as_json: AsJson = False) -> None:
    """List the oldest orders on which money is owed, to the customer or by them."""
    _list(ask(Target(data, config), "GET", "money-owed", limit=_PAGE), as_json, "No money is owed.")


@app.command()
def disputed(data: Data = DEFAULT_DATA, config: Config = None, as_json: AsJson = False) -> None:
    """List the newest orders that have had a dispute."""

    def line(order: Any) -> str:
        return f"{_line(order)}  " + ", ".join(f"{each['amount']} {each['status']}" for each in order["disputes"])

    _list(ask(Target(data, config), "GET", "disputes", limit=_PAGE), as_json, "No order has been disputed.", line)


@app.command()
def retry(order_id: OrderId, data: Data = DEFAULT_DATA, config: Config = None) -> None:
    """Ask again now for what an order waits for, register it in the OMS again, or retry a refund that failed."""
    ask(Target(data, config), "POST", "orders", order_id, "retry")
    show("It is being tried again.")


@app.command()
def cancel(order_id: OrderId, data: Data = DEFAULT_DATA, config: Config = None) -> None:
    """Cancel an unpaid order at once, or a confirmed one if the OMS agrees to stop it."""
    ask(Target(data, config), "POST", "orders", order_id, "cancel")
    show("It is being cancelled. If it was confirmed, the OMS must first agree to stop it.")
    show("The stock is then released, and any charge is stopped or refunded.")


class Ending(StrEnum):
    DELIVERED = "delivered"
    LOST = "lost"
    RETURNED_TO_SENDER = "returned-to-sender"
    NOT_COLLECTED = "not-collected"


@app.command()
def end(
    order_id: OrderId,
    outcome: Annotated[Ending, typer.Argument(help="What became of the goods.", case_sensitive=False)],
    reason: Reason,
    parcel: Annotated[str | None, typer.Option(metavar="ID", help="One parcel, and not all that is left.")] = None,
    data: Data = DEFAULT_DATA,
    config: Config = None,
) -> None:
    """Say what became of an order that no system reports on, or whose report was unclear."""
    body = {"outcome": outcome.name, "reason": reason} | ({} if parcel is None else {"shipmentId": parcel})
    ask(Target(data, config), "POST", "orders", order_id, "end", body=body)
    show("It is recorded.")


@app.command()
def close_tasks(order_id: OrderId, reason: Reason, data: Data = DEFAULT_DATA, config: Config = None) -> None:
    """Record that you have dealt with the tasks about an order's parcels."""
    ask(Target(data, config), "POST", "orders", order_id, "close-tasks", body={"reason": reason})
    show("The order's tasks are closed.")


@app.command()
def settle(
    order_id: OrderId,
    reason: Reason,
    amount: Annotated[str | None, typer.Option(help="What was paid. It is refused if another is owed.")] = None,
    write_off: Annotated[bool, typer.Option("--write-off", help="Give up what the customer owes.")] = False,
    data: Data = DEFAULT_DATA,
    config: Config = None,
) -> None:
    """Record that you paid the customer by hand, or that they paid what they owed."""
    body = {"reason": reason, "writeOff": write_off} | ({} if amount is None else {"amount": amount})
    ask(Target(data, config), "POST", "orders", order_id, "settle", body=body)
    show("It is recorded, and that money is no longer owed.")


@app.command()
def goodwill(
    order_id: OrderId,
    reason: Reason,
    refund: Annotated[str | None, typer.Option(metavar="ID", help="Which refund, if there are several.")] = None,
    data: Data = DEFAULT_DATA,
    config: Config = None,
) -> None:
    """Mark a refund made in the gateway's dashboard as a gift, and refund what was withheld because of it."""
    body = {"reason": reason} | ({} if refund is None else {"refundId": refund})
    ask(Target(data, config), "POST", "orders", order_id, "goodwill", body=body)
    show("It is marked as goodwill. Anything that was withheld because of it is being refunded.")


@app.command()
def reveal(order_id: OrderId, reason: Reason, data: Data = DEFAULT_DATA, config: Config = None) -> None:
    """Print who an order is for. This is audited."""
    for name, value in ask(Target(data, config), "POST", "orders", order_id, "reveal", body={"reason": reason}).items():
        show(f"{name}: {value}")


def _list(page: Any, as_json: bool, if_empty: str, describe: Callable[[Any], str] | None = None) -> None:
    if as_json:
        terminal.print_json(page)
        return
    for line in [(describe or _line)(order) for order in page["items"]] or [if_empty]:
        show(line)
    if "nextCursor" in page:
        show(f"There are more than these {_PAGE}.")


def _line(order: Any) -> str:
    total, wait = order["total"], order.get("wait")
    line = f"{order['orderId']}  {order['partnerId']} {order['externalOrderId']}  {order['status']}"
    line += f"  {total['amount']} {total['currency']}"
    return f"{line}  Since {moment(wait['since'])} UTC: {wait['text']}" if wait else line
