"""Stripe's PaymentIntents API, behind the Gateway port."""

import json
import re
from collections.abc import AsyncIterator, Mapping
from datetime import datetime
from decimal import Decimal
from urllib.parse import quote_plus

import stripe

from andes.adapters.gateways import (
    BadSignature,
    Callback,
    CaptureRefused,
    Charge,
    Dispute,
    Gateway,
    GatewayContext,
    GatewaySettings,
    Instrument,
    Intent,
    LedgerByDate,
    LedgerEntry,
    ListedIntent,
    ListedRefund,
    RefundOutcome,
    Secret,
    State,
    Url,
)
from andes.adapters.gateways.stripe import objects
from andes.adapters.gateways.stripe.client import StripeClient, StripeObject, StripeRefusal
from andes.adapters.gateways.stripe.objects import MARK, from_minor_units, intent_of, minor_units
from andes.platform.settings import StripeLimits

# The codes and parameters that Stripe names when it cannot take an amount.
_BAD_AMOUNT = ("amount_too_small", "amount_too_large", "amount", "currency")
# The codes that Stripe gives when the fault is in our account, settings or timing. The customer's card may still be
# good.
_NOT_THE_CARD = (
    "account_invalid",
    "api_key_expired",
    "lock_timeout",
    "parameter_unknown",
    "payment_intent_unexpected_state",
    "return_url",
    "secret_key_required",
    "testmode_charges_only",
)
_MONEY_BACK_EVENTS = ("refund.", "charge.refund", "charge.dispute.")
_ORDER_ID = re.compile(r"ord_[0-9A-HJKMNP-TV-Z]{26}")


class StripeSettings(GatewaySettings):
    api_key: Secret
    callback_secret: Secret
    api_url: Url = stripe.DEFAULT_API_BASE
    limits: StripeLimits = StripeLimits()


class StripeGateway(Gateway, LedgerByDate):
    def __init__(self, settings: StripeSettings, context: GatewayContext) -> None:
        self._callback_secret = settings.callback_secret.get_secret_value()
        self._return_url = context.return_url
        self._mark = context.mark
        api_key = settings.api_key.get_secret_value()
        self._stripe = StripeClient(api_key, settings.api_url, context.http, context.protection, context.clock)

    async def prepare(self, charge: Charge, key: str) -> Intent:
        units = minor_units(charge.amount, charge.currency)
        if units is None:
            return Intent(None, State.DECLINED, "invalid_amount")
        try:
            made = await self._stripe.post(
                "/payment_intents",
                amount=units,
                currency=charge.currency.lower(),
                allowed_payment_method_types=["card"],
                metadata={**_labels(charge), MARK: self._mark},
                idempotency_key=key,
                **({"capture_method": "manual"} if charge.authorize_only else {}),
            )
        except StripeRefusal as refusal:
            # Nothing else in this request comes from the order, so any other refusal is for an operator to mend.
            if _names(refusal, _BAD_AMOUNT):
                return Intent(None, State.DECLINED, refusal.code or "invalid_amount")
            raise
        return intent_of(made)

    async def submit(self, charge: Charge, reference: str | None, instrument: Instrument, key: str) -> Intent:
        assert reference is not None
        token = instrument.token or ""
        path, customer = _path(reference), await self._customer_of(token)
        try:
            if customer:
                # Stripe charges a saved card only on an intent of its customer, and confirming cannot set that.
                await self._stripe.post(path, customer=customer)
            params = {"return_url": self._return_url, "idempotency_key": key, **_card(token)}
            if charge.authorize_only:
                # The charge says when the authorisation lapses.
                params["expand"] = ["latest_charge"]
            return intent_of(await self._stripe.post(f"{path}/confirm", **params))
        except StripeRefusal as refusal:
            if refusal.error.get("type") == "card_error":
                return Intent(reference, State.DECLINED, objects.decline_code(refusal.error))
            intent = await self.look_up(reference)
            if intent.state is not State.NEW:
                return intent
            if _names(refusal, _NOT_THE_CARD):
                raise
            # Some refusals have no code or parameter, such as that of a PaymentMethod that was used before. A retry
            # would be refused too.
            return Intent(
                reference, State.DECLINED, "invalid_amount" if _names(refusal, _BAD_AMOUNT) else "invalid_token"
            )

    async def _customer_of(self, token: str) -> str | None:
        """The Stripe customer that the card is saved to, if it is."""
        method: StripeObject = {}
        try:
            if token.startswith("ctoken_"):
                confirmation = await self._stripe.get(f"/confirmation_tokens/{quote_plus(token)}")
                method = confirmation.get("payment_method_preview") or {}
            elif token.startswith(("pm_", "card_", "src_")):
                method = await self._stripe.get(f"/payment_methods/{quote_plus(token)}")
        except StripeRefusal:
            # Stripe does not know the token. Confirming then declines it, unless the intent has moved on meanwhile.
            return None
        return method.get("customer")

    async def look_up(self, reference: str) -> Intent:
        return intent_of(await self._stripe.get(_path(reference), expand=["latest_charge"]))

    async def void(self, reference: str) -> Intent:
        try:
            return intent_of(await self._stripe.post(f"{_path(reference)}/cancel"))
        except StripeRefusal:
            return await self.look_up(reference)

    async def capture(self, reference: str, amount: Decimal, currency: str, key: str) -> Intent:
        units = minor_units(amount, currency)
        if units is None:
            raise CaptureRefused("invalid_amount")
        try:
            path = f"{_path(reference)}/capture"
            return intent_of(await self._stripe.post(path, amount_to_capture=units, idempotency_key=key))
        except StripeRefusal as refusal:
            intent = await self.look_up(reference)
            if intent.state is not State.AUTHORIZED:
                return intent
            if _names(refusal, _NOT_THE_CARD):
                raise
            unnamed = "invalid_amount" if refusal.param == "amount_to_capture" else "refused"
            raise CaptureRefused(refusal.code or unnamed) from None

    async def refund(self, reference: str, refund_id: str, amount: Decimal, currency: str, key: str) -> RefundOutcome:
        units = minor_units(amount, currency)
        if units is None:
            return RefundOutcome(failure_code="invalid_amount")
        metadata = {"refundId": refund_id, MARK: self._mark}
        try:
            made = await self._stripe.post(
                "/refunds", payment_intent=reference, amount=units, metadata=metadata, idempotency_key=key
            )
        except StripeRefusal as refusal:
            unnamed = "invalid_amount" if refusal.param == "amount" else "refused"
            return RefundOutcome(failure_code=refusal.code or unnamed)
        return objects.refund_outcome(made)

    async def refunds(self, reference: str, currency: str) -> list[ListedRefund]:
        pages = self._stripe.pages("/refunds", payment_intent=reference)
        return [objects.listed_refund(refund, currency) async for page in pages for refund in page][::-1]

    async def disputes(self, reference: str) -> list[Dispute]:
        return await self._list_disputes(payment_intent=reference)

    async def disputes_since(self, moment: datetime) -> list[Dispute]:
        return await self._list_disputes(created={"gte": int(moment.timestamp())})

    async def _list_disputes(self, **filters: object) -> list[Dispute]:
        pages = self._stripe.pages("/disputes", **filters)
        return [dispute async for page in pages for each in page if (dispute := objects.dispute_of(each))]

    def ledger(self) -> AsyncIterator[list[LedgerEntry]]:
        return self.ledger_between(None, None)

    async def ledger_between(self, start: datetime | None, end: datetime | None) -> AsyncIterator[list[LedgerEntry]]:
        created = {name: int(moment.timestamp()) for name, moment in (("gte", start), ("lt", end)) if moment}
        pages = self._stripe.pages("/payment_intents", created=created, expand=["data.latest_charge.refunds"])
        async for page in pages:
            yield [await self._ledger_entry(each) for each in page if _is_in_ledger(each)]

    async def ledger_entry(self, reference: str) -> LedgerEntry | None:
        try:
            intent = await self._stripe.get(_path(reference), expand=["latest_charge.refunds"])
        except StripeRefusal as refusal:
            if refusal.code == "resource_missing":
                return None
            raise
        return await self._ledger_entry(intent) if _is_in_ledger(intent) else None

    async def refunded_since(self, moment: datetime) -> set[str]:
        pages = self._stripe.pages("/refunds", created={"gte": int(moment.timestamp())})
        return {reference async for page in pages for refund in page if (reference := refund.get("payment_intent"))}

    async def _ledger_entry(self, intent: StripeObject) -> LedgerEntry:
        currency, charge = intent["currency"].upper(), intent.get("latest_charge") or {}
        refunded = from_minor_units(charge.get("amount_refunded", 0), currency)
        # Stripe does not promise to take a failed refund out of that figure, so where one may be in it, we add them up.
        newest = charge.get("refunds")
        if (
            refunded
            and newest
            and (newest["has_more"] or any(objects.refund_outcome(r).failure_code for r in newest["data"]))
        ):
            refunds = await self.refunds(intent["id"], currency)
            refunded = sum((each.amount for each in refunds if not each.outcome.failure_code), Decimal(0))
        amount = from_minor_units(intent["amount_received"], currency)
        return LedgerEntry(
            self._our_order(intent), intent["id"], amount, currency, refunded, bool(charge.get("disputed"))
        )

    async def intents_since(self, moment: datetime) -> AsyncIterator[list[ListedIntent]]:
        created = {"gte": int(moment.timestamp())}
        async for page in self._stripe.pages("/payment_intents", created=created, expand=["data.latest_charge"]):
            yield [objects.listed_intent(intent) for intent in page if self._our_order(intent)]

    def _our_order(self, intent: StripeObject) -> str | None:
        """The order that the intent is for, if this installation made it."""
        metadata: Mapping[str, str] = intent.get("metadata") or {}
        order_id = metadata.get("orderId", "")
        if MARK in metadata:
            is_ours = metadata[MARK] == self._mark
        else:
            # Intents that we made before there was a mark are known by their three keys and the form of the id.
            is_ours = bool(_ORDER_ID.fullmatch(order_id)) and {"externalOrderId", "partnerId"} <= metadata.keys()
        return order_id if is_ours and order_id else None

    def read_callback(self, body: bytes, headers: Mapping[str, str]) -> Callback | None:
        try:
            signature, tolerance = headers.get("stripe-signature", ""), stripe.Webhook.DEFAULT_TOLERANCE
            stripe.WebhookSignature.verify_header(body, signature, self._callback_secret, tolerance)
            event = json.loads(body)
        except (stripe.SignatureVerificationError, ValueError, TypeError):
            raise BadSignature from None
        match event:
            case {"type": str(kind), "data": {"object": {"id": str(intent)}}} if kind.startswith("payment_intent."):
                return Callback(intent)
            case {"type": str(kind), "data": {"object": {"payment_intent": str(intent)}}} if kind.startswith(
                _MONEY_BACK_EVENTS
            ):
                return Callback(intent, is_about_money_back=True)
        return None


def _path(reference: str) -> str:
    return f"/payment_intents/{quote_plus(reference)}"


def _is_in_ledger(intent: StripeObject) -> bool:
    # Another integration's intent can be in a currency that ISO 4217 does not list. None of ours is.
    return intent["status"] == "succeeded" and intent["currency"].upper() in objects.DECIMALS


def _labels(charge: Charge) -> dict[str, str]:
    labels = {
        "orderId": charge.id.order_id,
        "externalOrderId": charge.external_order_id,
        "partnerId": charge.partner_id,
    }
    return labels if charge.id.number == 1 else {**labels, "attempt": str(charge.id.number)}


def _names(refusal: StripeRefusal, causes: tuple[str, ...]) -> bool:
    return refusal.code in causes or refusal.param in causes


def _card(token: str) -> dict[str, object]:
    if token.startswith("tok_"):
        # A card token is not a PaymentMethod, but Stripe makes one from it. Stripe supports this parameter, though its
        # API reference leaves it out.
        return {"payment_method_data": {"type": "card", "card": {"token": token}}}
    if token.startswith("ctoken_"):
        # By default, such a token leaves 3-D Secure to Stripe.js, and we would get no address to send the customer to.
        return {"confirmation_token": token, "use_stripe_sdk": False}
    return {"payment_method": token}
