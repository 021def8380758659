"""Checks a request's payment against what the channel's gateway and the OMS can do, before anything is reserved."""

from collections.abc import Mapping
from typing import NamedTuple

from andes.services.orders.domain.payments.payment import AttemptRecord
from andes.services.orders.domain.purchase import Purchase
from andes.services.orders.personal_data import PersonalData
from andes.shared.channels import Channels
from andes.shared.oms_capabilities import OmsCapabilities
from andes.shared.payment_methods import Capabilities, Instrument, Method
from andes.shared.problems import FieldProblem, refuse_if_any
from andes_contracts.enums import PaymentMode
from andes_contracts.models import OrderRequest, PaymentAttemptRequest, PaymentRequest
from andes_contracts.problems import FieldCode


class Tender(NamedTuple):
    """What a customer offers to pay with at a gateway."""

    attempt: AttemptRecord
    instrument: Instrument


class PaymentIntake:
    def __init__(self, channels: Channels, gateways: Mapping[str, Capabilities], oms: OmsCapabilities) -> None:
        self._channels = channels
        self._gateways = gateways
        self._oms = oms

    def of_order(self, request: OrderRequest, purchase: Purchase) -> Tender | None:
        """None if no gateway has anything to take. Raises a 400 if the order could not be paid in this way."""
        payment = request.payment
        if purchase.payment_mode is PaymentMode.ON_DELIVERY and not self._oms.collect:
            refuse_if_any([FieldProblem("payment.mode", FieldCode.OMS_CANNOT_COLLECT)])
        if not purchase.uses_gateway:
            return None
        email = PersonalData.of(request).customer.email if self.needs_email(purchase) else None
        return self._tender(purchase, payment, email, at="payment.")

    def of_attempt(self, request: PaymentAttemptRequest, purchase: Purchase, email: str | None) -> Tender:
        """Raises a 400 if the order could not be paid in this way."""
        return self._tender(purchase, request, email, at="")

    def needs_email(self, purchase: Purchase) -> bool:
        return self._gateways[self._channels[purchase.channel].gateway].needs_email

    def _tender(
        self, purchase: Purchase, given: PaymentRequest | PaymentAttemptRequest, email: str | None, at: str
    ) -> Tender:
        policy, method = self._channels[purchase.channel], given.method or Method.CARD
        # Like any optional field, a detail that is left blank counts as left out.
        instrument = Instrument(given.token, {key: text for key, text in (given.details or {}).items() if text}, email)
        problems = self._gateways[policy.gateway].problems(
            method,
            purchase.amount,
            purchase.currency,
            instrument,
            authorize_only=purchase.payment_mode is PaymentMode.AUTHORIZE,
            shows_terms=policy.shows_gateway_terms,
            at=at,
        )
        refuse_if_any(problems)
        return Tender(AttemptRecord(method, policy.gateway), instrument)
