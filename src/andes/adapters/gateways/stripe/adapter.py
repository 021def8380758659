"""Declares the Stripe gateway and its capabilities."""

from andes.adapters.gateways import Capabilities, GatewayAdapter, Method, MethodSupport, Refunds
from andes.adapters.gateways.stripe.gateway import StripeGateway, StripeSettings

ADAPTER = GatewayAdapter(
    StripeSettings,
    Capabilities({Method.CARD: MethodSupport(Refunds.PARTIAL, needs_token=True, can_authorize=True)}),
    StripeGateway,
)
