from decimal import Decimal

from asyncpg import Record

from andes import money
from andes.edge.call import Call
from andes.payments.stripe_gateway import from_minor_units
from andes.problems import FieldProblem, Problem, refuse_if_any
from andes.sandbox.feeds import Feeds
from andes.sandbox.flags import Flags
from andes.sandbox.gateway.bank import Bank, Refusal
from andes.sandbox.oms import Oms
from andes_contracts import models
from andes_contracts.problems import Code, FieldCode
from andes_contracts.routes import Reply

_LEDGER_STATUS = {"succeeded": "APPROVED", "requires_payment_method": "DECLINED"}


class SandboxApi:
    def __init__(self, flags: Flags, feeds: Feeds, bank: Bank, oms: Oms) -> None:
        self._flags = flags
        self._feeds = feeds
        self._bank = bank
        self._oms = oms

    async def set_prices(self, call: Call, *, body: models.PriceSettings) -> Reply[models.Applied]:
        refuse_if_any(
            FieldProblem(f"items[{n}].unitPrice", FieldCode.TOO_MANY_DECIMALS, {"limit": money.DECIMALS[item.currency]})
            for n, item in enumerate(body.items)
            if not money.fits(Decimal(item.unit_price), item.currency)
        )
        await self._feeds.set_prices(body.items)
        return Reply(models.Applied(applied=len(body.items)))

    async def set_stock(self, call: Call, *, body: models.StockSettings) -> Reply[models.Applied]:
        await self._feeds.set_stock(body.items)
        return Reply(models.Applied(applied=len(body.items)))

    async def list_charges(self, call: Call, *, order_id: str | None) -> Reply[models.Ledger]:
        return Reply(models.Ledger(items=[_ledger_entry(intent) for intent in await self._bank.attempts(order_id)]))

    async def authenticate_customer(self, call: Call, *, body: models.Authentication) -> Reply[None]:
        try:
            (intent,) = await self._bank.attempts(body.order_id)
            await self._bank.authenticate(intent["id"], body.passed)
        except (ValueError, Refusal):
            raise Problem(Code.NOT_FOUND) from None
        return Reply(None, 204)

    async def list_oms_orders(self, call: Call, *, order_id: str | None) -> Reply[models.OmsOrderList]:
        return Reply(models.OmsOrderList(items=await self._oms.orders(order_id)))

    async def set_outage(self, call: Call, *, system: str, body: models.Outage) -> Reply[models.Outage]:
        await self._flags.set_down(system, body.down)
        return Reply(body)


def _ledger_entry(intent: Record) -> models.LedgerEntry:
    currency = intent["currency"].upper()
    return models.LedgerEntry(
        order_id=intent["order_id"] or "",
        amount=money.text(from_minor_units(intent["amount"], currency), currency),
        currency=currency,
        status=_LEDGER_STATUS.get(intent["status"], "PENDING"),
        refunded=money.text(from_minor_units(intent["refunded"], currency), currency),
    )
