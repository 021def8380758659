"""Chooses the rule for each type of fulfilment report."""

from datetime import datetime, timedelta

from andes.services.orders.domain.decision import Decision
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.shipping import (
    endings,
    failed_parcels,
    parcel_tasks,
    pickups,
    reported_parcels,
    returned_goods,
)
from andes.services.orders.domain.shipping.records import FailureReport
from andes.services.orders.domain.shipping.shipment import STAFF, Failure
from andes_contracts import events


def apply(report: events.FulfillmentReported, pickup_time: timedelta, order: Order, now: datetime) -> Decision:
    """Records the report on the order, or raises ReportRefused."""
    if report.type == parcel_tasks.TASKS_CLOSED:
        return endings.close_tasks(order, report.received_at)
    notice, units = reported_parcels.notice_of(order, report), reported_parcels.units_of(order, report)
    failure = Failure(report.type) if notice.mention.is_failure else None
    match report.type:
        case "READY_FOR_PICKUP":
            return pickups.on_ready(order, notice.at, pickup_time)
        case pickups.NOT_COLLECTED:
            return pickups.on_not_collected(order, notice.at)
        case "RETURN_RECEIVED":
            return returned_goods.on_received(order, notice, units)
        case _ if report.client == STAFF:
            return endings.as_staff(order, notice, failure, now)
        case _ if failure:
            return failed_parcels.on_report(order, FailureReport(failure, notice, dict(units)), now)
        case _:
            return reported_parcels.on_report(order, report)
