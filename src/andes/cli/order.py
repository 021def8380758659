from typing import Annotated

import typer

from andes.cli import terminal
from andes.cli.terminal import out

app = typer.Typer(help="Move on an order that waits for an operator.", no_args_is_help=True)
OrderId = Annotated[str, typer.Argument(help="Such as ord_01JC8ZB7Q2X9.")]


@app.command()
def retry(order_id: OrderId, data: terminal.Data = terminal.DEFAULT_DATA, config: terminal.Config = None) -> None:
    """Register a confirmed order in the OMS again."""
    terminal.run(_repair(terminal.Target(data, config), order_id, cancel=False))
    out.print("It is being registered again.")


@app.command()
def cancel(order_id: OrderId, data: terminal.Data = terminal.DEFAULT_DATA, config: terminal.Config = None) -> None:
    """Cancel a confirmed order, if the OMS agrees to stop it."""
    terminal.run(_repair(terminal.Target(data, config), order_id, cancel=True))
    out.print("The OMS is being asked to stop it. If it agrees, the stock is released and the money refunded.")


async def _repair(target: terminal.Target, order_id: str, *, cancel: bool) -> None:
    from andes.cli.reaching import inspector_of
    from andes.rpc.client import calling, refusals_as_mistakes
    from andes_contracts.rpc.andes.operations.v1 import OrderRequest

    with inspector_of(target) as inspector, calling("orders"), refusals_as_mistakes():
        repairs = inspector.order_repairs
        await (repairs.cancel_order if cancel else repairs.retry_registration)(OrderRequest(order_id))
