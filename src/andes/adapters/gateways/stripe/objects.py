"""Turns Stripe's objects into those of the Gateway port."""

from collections.abc import Mapping
from datetime import UTC, datetime
from decimal import Decimal

from andes.adapters.gateways import (
    AttemptId,
    Charge,
    Dispute,
    DisputeStatus,
    Intent,
    ListedIntent,
    ListedRefund,
    RefundOutcome,
    State,
)
from andes.adapters.gateways.stripe.client import StripeObject
from andes.shared import money

# The currencies for which Stripe uses a different number of decimals from ISO 4217.
DECIMALS = money.DECIMALS | {"ISK": 2, "UGX": 2, "MGA": 0}
# The metadata key that marks an intent or a refund as made by Andes. Its value stands for the installation.
MARK = "andesInstallation"
# Stripe's other statuses are those of an inquiry or of a prevented dispute, for which it takes no money.
_DISPUTE_STATUSES = {
    "needs_response": DisputeStatus.OPEN,
    "under_review": DisputeStatus.OPEN,
    "appeal_needs_response": DisputeStatus.OPEN,
    "appeal_under_review": DisputeStatus.OPEN,
    "won": DisputeStatus.WON,
    "lost": DisputeStatus.LOST,
}


def minor_units(amount: Decimal, currency: str) -> int | None:
    """None if Stripe cannot express the amount."""
    scaled = amount.scaleb(DECIMALS[currency])
    return int(scaled) if scaled == int(scaled) else None


def from_minor_units(units: int, currency: str) -> Decimal:
    return Decimal(units).scaleb(-DECIMALS[currency])


def intent_of(intent: StripeObject) -> Intent:
    reference, error, action = intent["id"], intent.get("last_payment_error"), intent.get("next_action") or {}
    # It is only an id, unless the request asked for it to be expanded.
    charge = intent["latest_charge"] if isinstance(intent.get("latest_charge"), Mapping) else {}
    match intent["status"]:
        case "succeeded":
            captured = from_minor_units(intent["amount_received"], intent["currency"].upper())
            # A charge that is captured later was created when it was authorised.
            at = None if _is_manual(intent) else _time(charge.get("created"))
            return Intent(reference, State.APPROVED, captured=captured, captured_at=at)
        case "requires_capture":
            card = (charge.get("payment_method_details") or {}).get("card") or {}
            return Intent(reference, State.AUTHORIZED, capture_before=_time(card.get("capture_before")))
        case "canceled":
            return Intent(reference, State.VOIDED)
        case "requires_payment_method" if error:
            return Intent(reference, State.DECLINED, decline_code(error))
        case "requires_payment_method" | "requires_confirmation":
            return Intent(reference, State.NEW)
        case "requires_action" if redirect := action.get("redirect_to_url"):
            return Intent(reference, State.ACTION_REQUIRED, redirect["url"])
        case _:
            return Intent(reference, State.PROCESSING)


def decline_code(error: StripeObject) -> str:
    return error.get("decline_code") or error.get("code") or "declined"


def listed_intent(intent: StripeObject) -> ListedIntent:
    currency, labels = intent["currency"].upper(), intent["metadata"]
    charge = Charge(
        AttemptId(labels["orderId"], int(labels.get("attempt", 1))),
        from_minor_units(intent["amount"], currency),
        currency,
        authorize_only=_is_manual(intent),
        external_order_id=labels.get("externalOrderId", ""),
        partner_id=labels.get("partnerId", ""),
    )
    return ListedIntent(charge, intent_of(intent), datetime.fromtimestamp(intent["created"], UTC))


def refund_outcome(refund: StripeObject) -> RefundOutcome:
    status = refund["status"]
    failure = (refund.get("failure_reason") or status) if status in ("failed", "canceled") else None
    pending = not failure and status != "succeeded"
    return RefundOutcome(pending, failure, reference=refund["id"], made_at=_time(refund.get("created")))


def listed_refund(refund: StripeObject, currency: str) -> ListedRefund:
    metadata: Mapping[str, str] = refund.get("metadata") or {}
    # Another integration may write a `refundId` too. Those that we made before there was a mark begin with `rf_`.
    is_ours = MARK in metadata or metadata.get("refundId", "").startswith("rf_")
    refund_id = metadata.get("refundId") if is_ours else None
    return ListedRefund(refund["id"], refund_id, from_minor_units(refund["amount"], currency), refund_outcome(refund))


def dispute_of(dispute: StripeObject) -> Dispute | None:
    """None if it is no chargeback, or is about a charge that cannot be ours."""
    status, currency = _DISPUTE_STATUSES.get(dispute["status"]), dispute["currency"].upper()
    if status is None or not dispute.get("payment_intent") or currency not in DECIMALS:
        return None
    amount, opened_at = from_minor_units(dispute["amount"], currency), datetime.fromtimestamp(dispute["created"], UTC)
    return Dispute(dispute["id"], dispute["payment_intent"], amount, status, opened_at, dispute.get("reason"))


def _is_manual(intent: StripeObject) -> bool:
    return intent.get("capture_method") == "manual"


def _time(timestamp: int | None) -> datetime | None:
    return datetime.fromtimestamp(timestamp, UTC) if timestamp else None
