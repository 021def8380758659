"""The rules that run after every other rule, so that those need not handle changes, failed parcels or payment modes."""

from datetime import datetime

from andes.services.orders.domain.decision import Decision
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.payments import deferred_payment
from andes.services.orders.domain.requests import change_rules
from andes.services.orders.domain.shipping import endings


def apply(before: Order, decision: Decision, now: datetime) -> Decision:
    """The payment comes last, because the others can change what is still to be collected."""
    return deferred_payment.follow_up(before, change_rules.follow_up(endings.follow_up(decision, now), now), now)
