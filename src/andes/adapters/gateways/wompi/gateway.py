"""Wompi's transactions API, behind the Gateway port.

Wompi has no idempotency keys. Each attempt has a reference of its own instead, which we look up before we send it, and
which Wompi refuses to charge a second time.
"""

import hashlib
import hmac
import json
from collections.abc import AsyncIterator, Mapping
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import reduce
from operator import getitem
from urllib.parse import quote

from andes.adapters.gateways import (
    AttemptId,
    BadSignature,
    Callback,
    Charge,
    Gateway,
    GatewayContext,
    Instrument,
    Intent,
    LedgerByDate,
    LedgerEntry,
    ListedIntent,
    ListedRefund,
    Method,
    RefundOutcome,
    State,
)
from andes.adapters.gateways.wompi import transactions
from andes.adapters.gateways.wompi.client import WompiClient, WompiObject, WompiRefusal, WompiSettings
from andes.adapters.gateways.wompi.transactions import cents, pesos

# A listing needs a first day, and Wompi has no transactions from before this one.
_FIRST_DAY = date(2018, 1, 1)
# Wompi voids a payment only until the card network has settled it, and does not say when that is. This allows for a
# weekend.
_SETTLED_WITHIN = timedelta(days=3)
# For each acceptance token: its key in `payment.details`, its field in a transaction, and where the merchant has it.
_TERMS = (
    ("acceptanceToken", "acceptance_token", "presigned_acceptance"),
    ("personalDataToken", "accept_personal_auth", "presigned_personal_data_auth"),
)


class WompiGateway(Gateway, LedgerByDate):
    def __init__(self, settings: WompiSettings, context: GatewayContext) -> None:
        self._settings = settings
        self._return_url = context.return_url
        self._mark = context.mark
        self._wompi = WompiClient(settings, context)

    async def submit(self, charge: Charge, reference: str | None, instrument: Instrument, key: str) -> Intent:
        # Wompi is reported to take a reference again after a decline, so we do not rely on its refusal alone.
        if earlier := await self.find(charge.id):
            return earlier
        ours, amount = transactions.reference_of(charge.id, self._mark), cents(charge.amount)
        body = {
            "reference": ours,
            "amount_in_cents": amount,
            "currency": charge.currency,
            "signature": _sha256(ours, amount, charge.currency, self._settings.integrity_secret.get_secret_value()),
            "redirect_url": self._return_url,
            **transactions.payer_fields(charge, instrument),
            **await self._acceptance(instrument),
        }
        try:
            return transactions.intent_of(await self._wompi.post("/transactions", body))
        except WompiRefusal as refusal:
            # An earlier request whose reply was lost may have just used the reference, and the tokens with it.
            if earlier := await self.find(charge.id):
                return earlier
            if code := _decline_code(refusal, charge, instrument):
                return Intent(None, State.DECLINED, code)
            raise

    async def _acceptance(self, instrument: Instrument) -> dict[str, str]:
        """Gives the acceptance tokens. Each works only once, so none is stored.

        Only a channel that shows Wompi's terms to the customer may leave them out of its order.
        """
        given = instrument.details
        merchant = {} if all(name in given for name, _, _ in _TERMS) else await self._wompi.merchant()
        return {field: given.get(name) or merchant[offer]["acceptance_token"] for name, field, offer in _TERMS}

    async def find(self, attempt: AttemptId) -> Intent | None:
        ours = transactions.reference_of(attempt, self._mark)
        found = [each for each in await self._wompi.get("/transactions", reference=ours) if each["reference"] == ours]
        if not found:
            return None
        # If there are several, the one that matters has taken money, or still may.
        chosen = max(found, key=lambda each: (transactions.was_paid(each), each["status"] == "PENDING"))
        return transactions.intent_of(chosen)

    async def look_up(self, reference: str) -> Intent:
        return transactions.intent_of(await self._wompi.get(_path(reference)))

    async def refund(self, reference: str, refund_id: str, amount: Decimal, currency: str, key: str) -> RefundOutcome:
        """Voids a card payment. That can be done only once, so a repeat cannot refund twice."""
        try:
            void = await self._wompi.post(f"{_path(reference)}/void", {"amount_in_cents": cents(amount)})
        except WompiRefusal as refusal:
            if refusal.status != 422:
                raise
            void = None
        if voided := await self.refunds(reference, currency):
            return voided[0].outcome
        if void is None:
            return RefundOutcome(owed=True)
        if void.get("status") in ("DECLINED", "ERROR"):
            return RefundOutcome(failure_code="void_declined")
        return RefundOutcome(pending=True)

    async def refunds(self, reference: str, currency: str) -> list[ListedRefund]:
        transaction = await self._wompi.get(_path(reference))
        if transaction["status"] != "VOIDED":
            return []
        # A void has no id of its own, and does not say who asked for it.
        void = f"{reference}-void"
        return [ListedRefund(void, None, pesos(transaction["amount_in_cents"]), RefundOutcome(reference=void))]

    async def ledger(self) -> AsyncIterator[list[LedgerEntry]]:
        async for page in self._wompi.pages(_FIRST_DAY):
            yield [self._ledger_entry(each) for each in page if transactions.was_paid(each)]

    async def ledger_between(self, start: datetime | None, end: datetime | None) -> AsyncIterator[list[LedgerEntry]]:
        async for page in self._wompi.pages(start.date() if start else _FIRST_DAY, end.date() if end else None):
            paid = filter(transactions.was_paid, page)
            yield [self._ledger_entry(each) for each in paid if _is_between(each, start, end)]

    async def ledger_entry(self, reference: str) -> LedgerEntry | None:
        try:
            transaction = await self._wompi.get(_path(reference))
        except WompiRefusal as refusal:
            if refusal.status == 404:
                return None
            raise
        return self._ledger_entry(transaction) if transactions.was_paid(transaction) else None

    async def refunded_since(self, moment: datetime) -> set[str]:
        """Wompi cannot list voids by their own date, so this gives all those of the payments that were not settled."""
        pages = self._wompi.pages((moment - _SETTLED_WITHIN).date(), moment.date())
        return {each["id"] async for page in pages for each in page if each["status"] == "VOIDED"}

    def _ledger_entry(self, transaction: WompiObject) -> LedgerEntry:
        attempt, amount = self._attempt(transaction), pesos(transaction["amount_in_cents"])
        refunded = amount if transaction["status"] == "VOIDED" else Decimal(0)
        return LedgerEntry(attempt.order_id if attempt else None, transaction["id"], amount, "COP", refunded)

    async def intents_since(self, moment: datetime) -> AsyncIterator[list[ListedIntent]]:
        async for page in self._wompi.pages(moment.date()):
            ours = (_listed(attempt, each) for each in page if (attempt := self._attempt(each)))
            # Wompi's times may have no fraction of a second.
            yield [each for each in ours if each.created_at >= moment.replace(microsecond=0)]

    def _attempt(self, transaction: WompiObject) -> AttemptId | None:
        return transactions.attempt_of(str(transaction.get("reference")), self._mark)

    def read_callback(self, body: bytes, headers: Mapping[str, str]) -> Callback | None:
        """An event may be retried for a day, so its age is not checked."""
        try:
            event = json.loads(body)
            signed = (reduce(getitem, name.split("."), event["data"]) for name in event["signature"]["properties"])
            expected = _sha256(*signed, event["timestamp"], self._settings.events_secret.get_secret_value())
            is_genuine = hmac.compare_digest(expected, event["signature"]["checksum"].lower())
        except (ValueError, LookupError, TypeError, AttributeError):
            raise BadSignature from None
        if not is_genuine:
            raise BadSignature
        match event:
            case {"event": "transaction.updated", "data": {"transaction": {"id": str(reference)} as transaction}}:
                return Callback(reference, transaction.get("status") == "VOIDED", self._attempt(transaction))
        return None


def _sha256(*parts: object) -> str:
    return hashlib.sha256("".join(map(str, parts)).encode()).hexdigest()


def _path(reference: str) -> str:
    return f"/transactions/{quote(reference, safe='')}"


def _is_between(transaction: WompiObject, start: datetime | None, end: datetime | None) -> bool:
    created_at = transactions.moment(transaction["created_at"])
    return (start is None or start <= created_at) and (end is None or created_at < end)


def _decline_code(refusal: WompiRefusal, charge: Charge, instrument: Instrument) -> str | None:
    """None if the fault is not in the order, such as a wrong integrity secret. An operator can mend that."""
    codes = {
        "amount_in_cents": "invalid_amount",
        "valid_amount_in_cents": "invalid_amount",
        "currency": "invalid_amount",
        "customer_email": "invalid_email",
        "customer_data": "invalid_details",
        "payment_method": "invalid_token" if charge.method is Method.CARD else "invalid_details",
    } | {field: "invalid_acceptance_token" for name, field, _ in _TERMS if name in instrument.details}
    # A used reference means that a transaction exists, even if the look-up does not show it yet.
    if refusal.status != 422 or "reference" in refusal.fields:
        return None
    return next((code for field, code in codes.items() if field in refusal.fields), None)


def _listed(attempt: AttemptId, transaction: WompiObject) -> ListedIntent:
    method = transactions.METHODS[transaction["payment_method_type"]]
    charge = Charge(attempt, pesos(transaction["amount_in_cents"]), transaction["currency"], method)
    return ListedIntent(charge, transactions.intent_of(transaction), transactions.moment(transaction["created_at"]))
