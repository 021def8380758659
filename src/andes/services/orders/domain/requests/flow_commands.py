"""Rules for the commands with which flows refunds an order, takes goods back, or cancels some or all of it."""

from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal

from andes.services.orders.domain import rules
from andes.services.orders.domain.decision import CommandRefused, Decision
from andes.services.orders.domain.model import MONEY_OWED, Order, Step
from andes.services.orders.domain.refunding import arrears, refunds
from andes.services.orders.domain.refunding.balance import Refund
from andes.services.orders.domain.requests import change_rules, lookup
from andes.services.orders.domain.requests.order_change import ChangeStatus, OrderChange
from andes.services.orders.domain.shipping import fulfillment
from andes.shared.frozen import replace
from andes_contracts import events
from andes_contracts.enums import CancellationReason, CommandOutcome, OrderStatus, RefundStatus

_Refunding = events.RefundOrder | events.ReturnGoods
Command = _Refunding | events.CancelOrder | events.CancelOrderLines
Answer = events.OrderCommandAnswered

# A cancellation is still pending during these steps: its units are not yet on sale again, or could still be charged.
_STILL_CANCELLING = (Step.RELEASE, Step.LINE_RELEASE, Step.STOCK_CHECK, Step.PAYMENT, Step.VOID, Step.OMS_AMOUNT)


def execute(command: Command, order: Order, now: datetime) -> Decision:
    """Applies the command to the order, or raises CommandRefused. The caller runs it once for each command."""
    if isinstance(command, events.CancelOrder):
        return _cancel(order, command, now)
    if isinstance(command, events.CancelOrderLines):
        return _cancel_lines(order, command, now)
    if _refund_for(command, order):
        # An operator has retried the request because its refund failed. The debt is recorded, so only pay it.
        return arrears.retry(order, now)
    return _take_back(order, command, now) if isinstance(command, events.ReturnGoods) else _refund(order, command, now)


def action_of(command_id: str) -> str:
    """The id of the flow action that sent a command. An operator's retry changes only the command id's last part."""
    return command_id.rpartition("_")[0]


def _refund(order: Order, command: events.RefundOrder, now: datetime) -> Decision:
    if command.if_refund_count not in (None, lookup.refund_count(order)):
        raise CommandRefused("ORDER_CHANGED")
    amount = Decimal(command.amount)
    decision = refunds.request(Decision(order), _refund_id(command), amount, lookup.units_of(command.lines), now)
    # The limit is checked last, so that an invalid refund is refused as invalid and not as OVER_LIMIT.
    _check_limit(order, amount, command.limits)
    return decision


def _take_back(order: Order, command: events.ReturnGoods, now: datetime) -> Decision:
    """Refunds a return. Its price and limit are worked out under the order's lock, so racing returns need no retry."""
    units = lookup.units_of(command.lines)
    if code := lookup.why_not_returnable(order, units):
        raise CommandRefused(code)
    if amount := lookup.refund_for_returning(order, units):
        _check_limit(order, amount, command.limits)
    return refunds.on_request(Decision(order), _refund_id(command), amount, units, now)


def _check_limit(order: Order, amount: Decimal, limits: Mapping[str, str] | None) -> None:
    if limits is not None and lookup.refunded_after(order, amount) >= Decimal(limits.get(order.purchase.currency, 0)):
        raise CommandRefused("OVER_LIMIT")


def _cancel_lines(order: Order, command: events.CancelOrderLines, now: datetime) -> Decision:
    if order.change(action_of(command.command_id)):
        # An operator has retried the request, since the gateway failed its refund.
        return arrears.retry(order, now)
    if not (units := lookup.units_of(command.lines)):
        raise CommandRefused("NO_SUCH_LINE")
    change = OrderChange(action_of(command.command_id), now, dict(units), by_retailer=bool(command.by_retailer))
    return change_rules.request(order, change)


def answer(command: Command, order: Order) -> Answer:
    """The current answer to a command that was already carried out."""
    standing = _standing(command, order)
    if standing.outcome == CommandOutcome.FAILED:
        standing.failure_code = order.refund_failure_code
    return standing


def _standing(command: Command, order: Order) -> Answer:
    if isinstance(command, events.RefundOrder):
        return _answer_about_refund(command, order)
    if isinstance(command, events.ReturnGoods):
        return _answer_about_return(command, order)
    if isinstance(command, events.CancelOrderLines):
        return _answer_about_lines(command, order)
    if order.status is OrderStatus.CANCELLED and order.waiting_for in (None, Step.PARCEL_TASK, *MONEY_OWED):
        outcome = CommandOutcome.FAILED if order.balance.unpaid else CommandOutcome.DONE
        return _answer(command, outcome, status=order.status, refunded=order.purchase.text(order.balance.refunded))
    if order.cancellation_reason or (order.cancellation_requested and not order.shipments):
        return _answer(command, CommandOutcome.PENDING)
    return refusal(command, "ALREADY_SHIPPED" if order.shipments else "OMS_REFUSED")


def _answer_about_lines(command: events.CancelOrderLines, order: Order) -> Answer:
    change, text = order.change(action_of(command.command_id)), order.purchase.text
    assert change is not None
    if change.refusal:
        return refusal(command, change.refusal)
    is_refunding = any(refund.status is RefundStatus.PENDING for refund in order.refunds)
    if change.status is not ChangeStatus.DONE or is_refunding or order.waiting_for in _STILL_CANCELLING:
        return _answer(command, CommandOutcome.PENDING)
    has_failed = any(refund.id == change.refund_id and refund.status is RefundStatus.FAILED for refund in order.refunds)
    outcome = CommandOutcome.FAILED if has_failed and order.balance.unpaid else CommandOutcome.DONE
    refunded = text(order.balance.refunded)
    return _answer(command, outcome, status=order.status, refunded=refunded, amount=text(change.amount))


def _answer_about_return(command: events.ReturnGoods, order: Order) -> Answer:
    refund = _refund_for(command, order)
    assert refund is not None
    amount = order.purchase.text(refund.value)
    if not refund.value:
        return _answer(command, CommandOutcome.DONE, refund_id=refund.id, refund_status=refund.status, amount=amount)
    return _answer_about_refund(command, order).model_copy(update={"amount": amount})


def _answer_about_refund(command: _Refunding, order: Order) -> Answer:
    refund = _refund_for(command, order)
    assert refund is not None
    if refund.status is RefundStatus.FAILED:
        # A later refund, or staff, may have paid in its place.
        if any(other.status is RefundStatus.PENDING for other in order.refunds):
            return _answer(command, CommandOutcome.PENDING)
        if order.balance.unpaid:
            return _answer(command, CommandOutcome.FAILED, refund_id=refund.id, refund_status=refund.status)
    if refund.status is RefundStatus.PENDING:
        return _answer(command, CommandOutcome.PENDING, refund_id=refund.id, refund_status=refund.status)
    if refund.amount and refund.status is not RefundStatus.FAILED:
        return _answer(command, CommandOutcome.DONE, refund_id=refund.id, refund_status=refund.status)
    if refund.to_prepaid and not refund.amount:
        return _answer(command, CommandOutcome.DONE, refund_id=refund.prepaid_id, refund_status=RefundStatus.DUE)
    return _answer(command, CommandOutcome.DONE, refund_id=_last_paid(order), refund_status=RefundStatus.SUCCEEDED)


def _last_paid(order: Order) -> str:
    """The id of the latest refund that has reached the customer."""
    ours = [(r.created_at, r.id) for r in order.refunds if r.amount and r.status is RefundStatus.SUCCEEDED]
    outside = [(r.found_at, r.id) for r in order.outside_refunds if not r.failed]
    return max(ours + outside)[1] if ours or outside else order.refunds[-1].id


def refusal(command: Command | events.LookUpOrder, code: str) -> Answer:
    return _answer(command, CommandOutcome.REFUSED, refusal=code)


def _cancel(order: Order, command: events.CancelOrder, now: datetime) -> Decision:
    decision = Decision(order)
    if order.cancellation_reason and order.balance.unpaid:
        # The order is already cancelled but its refund failed, so the refund is retried.
        return arrears.retry(order, now)
    if order.cancellation_reason or order.shipments:
        return decision
    if command.by_retailer:
        return fulfillment.cancel_as_staff(order, now)
    if order.status is OrderStatus.CONFIRMED or order.oms_order_id:
        decision = fulfillment.request_cancellation(order)
        return decision.with_order(replace(decision.order, partner_asked_to_cancel=True))
    return rules.cancel_unconfirmed(order, CancellationReason.CANCELLED_BY_PARTNER, now)


def _refund_id(command: _Refunding) -> str:
    return f"rf_{command.command_id}"


def _refund_for(command: _Refunding, order: Order) -> Refund | None:
    action = action_of(_refund_id(command))
    return next((refund for refund in reversed(order.refunds) if action_of(refund.id) == action), None)


def _answer(command: Command | events.LookUpOrder, outcome: CommandOutcome, **details: str) -> Answer:
    return Answer(command_id=command.command_id, order_id=command.order_id, outcome=outcome, **details)
