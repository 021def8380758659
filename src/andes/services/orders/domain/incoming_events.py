"""Chooses the rule for each event that payments, the OMS or the WMS sends about an order."""

from datetime import datetime
from typing import assert_never

from andes.services.orders.domain import rules
from andes.services.orders.domain.decision import Decision
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.payments import capture, on_delivery, surplus
from andes.services.orders.domain.refunding import disputes, outside_refunds, refunds
from andes.services.orders.domain.requests import change_rules
from andes.services.orders.domain.shipping import fulfillment
from andes_contracts import events
from andes_contracts.topics import OmsEventsData, PaymentResultsData

IncomingEvent = PaymentResultsData | OmsEventsData | events.DispatchStarted | events.DeliveryConfirmed


def apply(event: IncomingEvent, order: Order, now: datetime) -> Decision:
    match event:
        case events.PaymentApproved():
            return rules.on_payment_approved(order, event, now)
        case events.PaymentDeclined():
            return rules.on_payment_declined(order, event, now)
        case events.PaymentVoided():
            return rules.on_payment_voided(order, event, now)
        case events.PaymentActionRequired():
            return rules.on_action_required(order, event)
        case events.PaymentAuthorized():
            return capture.on_authorized(order, event, now)
        case events.PaymentCaptured():
            return capture.on_captured(order, event, now)
        case events.CaptureFailed():
            return capture.on_capture_failed(order, event)
        case events.SurplusPaymentFound():
            return surplus.on_found(order, event, now)
        case events.DisputeChanged():
            return disputes.on_changed(order, event, now)
        case events.RefundOwed():
            return refunds.on_owed(order, event)
        case events.RefundSucceeded():
            return refunds.on_succeeded(order, event, now)
        case events.RefundFailed():
            return refunds.on_failed(order, event, now)
        case events.RefundSuperseded():
            return refunds.on_superseded(order, event)
        case events.OutsideRefundFound():
            return outside_refunds.on_found(order, event, now)
        case events.OmsOrderRegistered():
            return rules.on_oms_registered(order, event)
        case events.OmsAmountChanged():
            return on_delivery.on_amount_changed(order, event)
        case events.OmsRegistrationDelayed():
            return rules.on_oms_trouble(order, None)
        case events.OmsOrderRefused():
            return rules.on_oms_refused(order, event)
        case events.OmsOrderCancelled():
            return fulfillment.on_oms_cancelled(order, now)
        case events.OmsCancellationRefused():
            return fulfillment.on_cancellation_refused(order)
        case events.OmsLinesCancelled():
            return change_rules.on_lines_cancelled(order, event, now)
        case events.OmsAddressChanged():
            return change_rules.on_address_changed(order, event, now)
        case events.OmsChangeRefused():
            return change_rules.on_refused(order, event, now)
        case events.DispatchStarted():
            return fulfillment.on_dispatch(order, event)
        case events.DeliveryConfirmed():
            return fulfillment.on_delivery(order, event)
        case _:
            assert_never(event)
