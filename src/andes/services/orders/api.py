"""The REST handlers: placing and reading orders, and reporting their parcels."""

from datetime import datetime

from andes.platform.events.envelope import Undeliverable
from andes.platform.host import Host
from andes.platform.http.call import Call
from andes.services.orders import views
from andes.services.orders.admission import Admission
from andes.services.orders.domain import model, validation
from andes.services.orders.domain.shipping.reported_parcels import ReportRefused
from andes.services.orders.fulfillment_reports import FulfillmentReports
from andes.services.orders.payment_attempts import PaymentAttempts
from andes.services.orders.payment_intake import PaymentIntake
from andes.services.orders.placement import Placement
from andes.services.orders.repository.orders import OrderRepository
from andes.services.orders.waiting_orders import WaitingOrders
from andes.shared.caller import Caller
from andes.shared.phrases import phrase_of
from andes.shared.problems import FieldProblem, Problem, invalid
from andes_contracts import events, routes
from andes_contracts.enums import CancellationReason, PaymentMode
from andes_contracts.models import FulfillmentEvent, Order, OrderPage, OrderRequest, OrderSummary, PaymentAttemptRequest
from andes_contracts.problems import Code, FieldCode
from andes_contracts.routes import Reply

# The problem code of a refused fulfilment report, by the field that is at fault.
_CODES = {"eventId": Code.IDEMPOTENCY_KEY_REUSED, "occurredAt": Code.VALIDATION_ERROR}


class OrdersApi(routes.OrdersApi[Call]):
    def __init__(
        self,
        orders: OrderRepository,
        admission: Admission,
        intake: PaymentIntake,
        placement: Placement,
        attempts: PaymentAttempts,
        waiting: WaitingOrders,
    ) -> None:
        self._orders = orders
        self._admission = admission
        self._intake = intake
        self._placement = placement
        self._attempts = attempts
        self._waiting = waiting

    async def create_order(self, call: Call, *, idempotency_key: str, body: OrderRequest) -> Reply[OrderSummary]:
        """Saga step 1: checks the channel, the store and the payment mode. The edge has checked the token and scope."""
        channel = call.caller.channel(body.channel)
        if body.fulfillment.store_id:
            call.caller.check_store(body.fulfillment.store_id, "fulfillment.storeId")
        call.caller.check_payment_mode(body.payment.mode, "payment.mode")
        if body.prepaid and PaymentMode.EXTERNAL not in call.caller.payment_modes:
            # A prepaid amount is taken on the partner's word, so it needs the same permission as the EXTERNAL mode.
            raise Problem(Code.CHANNEL_NOT_ALLOWED, [FieldProblem("prepaid", FieldCode.PREPAID_NOT_ALLOWED)])
        purchase = validation.read_purchase(body, channel)
        tender = self._intake.of_order(body, purchase)
        async with self._admission.admitting(call.caller.partner, channel):
            return await self._placement.place(call, idempotency_key, body, purchase, tender)

    async def create_payment_attempt(
        self, call: Call, *, order_id: str, idempotency_key: str, body: PaymentAttemptRequest
    ) -> Reply[OrderSummary]:
        order = await self._own_order(call, order_id)
        call.caller.check_payment_mode(order.purchase.payment_mode, "orderId")
        return await self._attempts.start(order, idempotency_key, body)

    async def cancel_missing_units(self, call: Call, *, order_id: str) -> Reply[None]:
        order = await self._own_order(call, order_id)
        try:
            await self._waiting.cancel_missing_units(order, CancellationReason.CANCELLED_BY_PARTNER)
        except Undeliverable as refusal:
            problem = FieldProblem("orderId", FieldCode.REFUSED, {"reason": phrase_of(refusal)})
            raise Problem(Code.INVALID_STATE, [problem]) from None
        return Reply(None, 202)

    async def get_order(self, call: Call, *, order_id: str) -> Reply[Order]:
        return Reply(views.whole(await self._own_order(call, order_id)))

    async def _own_order(self, call: Call, order_id: str) -> model.Order:
        partner_id = call.caller.partner
        order = await self._orders.find(order_id)
        if order is None or order.partner_id != partner_id:
            raise Problem(Code.NOT_FOUND)
        return order

    async def list_orders(
        self,
        call: Call,
        *,
        external_order_id: str | None,
        status: str | None,
        updated_since: datetime | None,
        limit: int,
        cursor: str | None,
    ) -> Reply[OrderPage]:
        orders = await self._orders.list_without_lines(
            call.caller.partner,
            limit + 1,
            external_order_id=external_order_id,
            status=status,
            updated_since=updated_since,
            before_id=cursor,
        )
        items = [views.summary(order) for order in orders[:limit]]
        return Reply(OrderPage(items=items, next_cursor=items[-1].order_id if len(orders) > limit else None))


class FulfillmentApi(routes.FulfillmentApi[Call]):
    def __init__(self, host: Host, orders: OrderRepository, reports: FulfillmentReports) -> None:
        self._database = host.database
        self._clock = host.clock
        self._orders = orders
        self._reports = reports

    async def report_fulfillment(self, call: Call, *, body: FulfillmentEvent) -> Reply[None]:
        caller, now = call.caller, self._clock.now()
        if body.store_id:
            caller.check_store(body.store_id, "storeId")
        order = await self._orders.find(body.order_id)
        if order is None:
            raise Problem(Code.NOT_FOUND)
        report = events.FulfillmentReported(
            **body.model_dump(by_alias=False, exclude={"store_id"}),
            store_id=_reporting_store(caller, order.store_ids, body.store_id),
            client=caller.subject,
            received_at=now,
        )
        if body.store_id and await self._reports.unknown_stores({body.store_id} - order.store_ids):
            raise Problem(Code.UNKNOWN_STORE, [FieldProblem("storeId", FieldCode.UNKNOWN_STORE)])
        async with self._database.transaction() as tx:
            outcome = await self._reports.apply(tx, [report])
            for refusal in outcome.refusals.values():
                raise _problem(refusal, body)
            await self._reports.publish(tx, now, outcome)
        return Reply(None, 202)


def _reporting_store(caller: Caller, of_order: set[str], named: str | None) -> str | None:
    """The store that a report is about. A token that covers only some of the order's stores reports only for those."""
    allowed = [store_id for store_id in of_order if caller.has_store(store_id)]
    if of_order and not allowed:
        raise Problem(Code.CHANNEL_NOT_ALLOWED, [FieldProblem("orderId", FieldCode.NOT_ALLOWED)])
    if named or len(allowed) == len(of_order):
        return named
    if len(allowed) > 1:
        raise invalid("storeId", FieldCode.REQUIRED)
    return allowed[0]


def _problem(refusal: ReportRefused, body: FulfillmentEvent) -> Problem:
    field, code = refusal.field, _CODES.get(refusal.field, Code.INVALID_STATE)
    if refusal.sku:
        field = f"lines[{[line.sku for line in body.lines or ()].index(refusal.sku)}]"
    return Problem(code, [FieldProblem(field, FieldCode.REFUSED, {"reason": phrase_of(refusal)})])
