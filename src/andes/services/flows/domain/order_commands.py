"""Turns LOOKUP_ORDER, REFUND_PAYMENT and CANCEL_ORDER into commands to the orders service, and reads its answers."""

from datetime import timedelta
from decimal import Decimal

from pydantic import ValidationError

from andes.services.flows.domain.progress import Failed, Outcome, Pending
from andes.services.flows.domain.request import Request
from andes.services.flows.language.engine import Call, Data, FlowError, Refusal
from andes_contracts import events
from andes_contracts.base import Model
from andes_contracts.enums import CommandOutcome

Command = tuple[type[Model], Data]


def _look_up(request: Request, version: int, inputs: Data) -> Command:
    return events.LookUpOrder, inputs | ({"withFacts": True} if version > 1 else {})


def _refund(request: Request, version: int, inputs: Data) -> Command:
    limits = None if inputs.get("approved") else inputs.get("limits")
    fields = inputs | {"limits": limits and {currency: f"{Decimal(limit):f}" for currency, limit in limits.items()}}
    if "amount" not in inputs:
        return events.ReturnGoods, fields
    if version > 1 and inputs.get("lines") and not Decimal(inputs["amount"]):
        # The goods were quoted as free. Empty limits make orders accept the return only if they still are.
        return events.ReturnGoods, fields | {"limits": {}}
    return events.RefundOrder, fields


def _cancel(request: Request, version: int, inputs: Data) -> Command:
    fields = inputs | ({"byRetailer": True} if request.started_by else {})
    return events.CancelOrderLines if "lines" in inputs else events.CancelOrder, fields


COMMANDS = {"LOOKUP_ORDER": _look_up, "REFUND_PAYMENT": _refund, "CANCEL_ORDER": _cancel}


def command(request: Request, call: Call) -> Model:
    """The command always names the request's own partner, whatever the flow's inputs say. Raises FlowError."""
    handler = call.action.handler
    model, fields = COMMANDS[handler.key](request, handler.version, call.inputs)
    try:
        ids = {"commandId": request.command_id, "partnerId": request.partner_id}
        return model.model_validate(fields | ids, by_name=False)
    except ValidationError:
        raise FlowError("INVALID_INPUT", f"The input of action {call.action.id} cannot be an order's.") from None


def outcome(answer: events.OrderLookedUp | events.OrderCommandAnswered, ask_after: timedelta) -> Outcome:
    if isinstance(answer, events.OrderLookedUp):
        facts = answer.facts.model_dump(mode="json", exclude_none=True) if answer.facts else {}
        return answer.model_dump(exclude={"command_id", "facts"}) | facts
    amount = {} if answer.amount is None else {"amount": answer.amount}
    match answer.outcome:
        case CommandOutcome.DONE if answer.refund_id:
            return {"refundId": answer.refund_id, "status": answer.refund_status} | amount
        case CommandOutcome.DONE:
            return {"status": answer.status, "refunded": answer.refunded} | amount
        case CommandOutcome.REFUSED:
            return Refusal(answer.refusal or answer.outcome)
        case CommandOutcome.FAILED:
            return Failed("REFUND_FAILED", is_final=True, reason=answer.failure_code)
        case _:
            return Pending(ask_after)


def with_return_window(call: Call, answer: Outcome) -> Outcome:
    """Makes LOOKUP_ORDER's quote a refusal once the action's `returnWindowDays` have passed since the delivery."""
    window = call.inputs.get("returnWindowDays") if call.action.handler.key == "LOOKUP_ORDER" else None
    if window is None or not isinstance(answer, dict) or not answer["quote"]["returnable"]:
        return answer
    if answer.get("daysSinceDelivery", -1) < window:
        return answer
    return answer | {"quote": answer["quote"] | {"returnable": False, "refusal": "RETURN_WINDOW_CLOSED"}}
