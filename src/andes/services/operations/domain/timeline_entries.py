"""Describes failed jobs, webhook deliveries and staff's actions as entries of an order's timeline."""

from collections.abc import Iterator

from andes.shared.caller import RETENTION
from andes.shared.phrase_wire import read_phrase, timeline_entry
from andes.shared.phrases import Phrase, phrase
from andes_contracts import models
from andes_contracts.rpc.andes.inspection import v1
from andes_contracts.rpc.andes.operations.v1 import ShortOrder

# By service and kind of job: the area, and what the job tries to do.
_JOBS = {
    ("payments", "charge"): ("PAYMENT", phrase("take the payment")),
    ("payments", "refund"): ("REFUND", phrase("make a refund")),
    ("payments", "recheck refunds"): ("REFUND", phrase("read its refunds and disputes at the gateway")),
    ("orders", "saga"): ("STOCK", phrase("move the order on")),
    ("inventory", "expiry"): ("STOCK", phrase("end the reservation")),
    ("oms", "register"): ("OMS", phrase("register it in the OMS")),
    ("oms", "cancel"): ("OMS", phrase("ask the OMS to stop it")),
    ("crm", "purchase"): ("CRM", phrase("tell the CRM of the purchase")),
    ("crm", "reversal"): ("CRM", phrase("tell the CRM of the refund or cancellation")),
}
_UNDELIVERED = {
    "REFUSED": phrase("refused"),
    "TIMEOUT": phrase("timeout"),
    "CONNECTION_FAILED": phrase("connection failed"),
    "TLS_FAILED": phrase("tls failed"),
    "ADDRESS_NOT_ALLOWED": phrase("address not allowed"),
}
STAFF_ACTIONS = {
    "RETRY": phrase("asked for a retry"),
    "CANCEL": phrase("asked to cancel the order"),
    "SETTLE": phrase("recorded that the money owed was settled another way"),
    "WRITE_OFF": phrase("wrote off what the customer owed"),
    "GOODWILL": phrase("marked a refund as goodwill"),
    "END": phrase("said what became of the goods"),
    "CLOSE_TASKS": phrase("closed the tasks about its parcels"),
    "REVEAL": phrase("revealed the personal data"),
    "ERASE": phrase("erased the personal data"),
}


def of_failure(failure: v1.FailedAttempt) -> v1.TimelineEntry:
    return timeline_entry(failure.at, _job(failure)[0], failed_attempt(failure), trouble=True)


def failed_attempt(failure: v1.FailedAttempt) -> Phrase:
    return phrase(
        "Attempt {number} to {aim} failed ({reason}).",
        number=failure.attempt,
        aim=_job(failure)[1],
        reason=read_phrase(failure.reason_phrase) if failure.reason_phrase else failure.reason.rstrip("."),
    )


def _job(failure: v1.FailedAttempt) -> tuple[str, Phrase]:
    other = phrase("run {service}'s {kind} job", service=failure.service, kind=failure.kind)
    return _JOBS.get((failure.service, failure.kind), ("ORDER", other))


def of_shortage(short: ShortOrder) -> v1.TimelineEntry:
    units = phrase("{missing} of the {promised} units", missing=short.missing, promised=short.promised)
    units = phrase("the unit") if short.promised == 1 else units
    store, sku = short.store_id, short.sku
    if short.surely_missing == short.missing:
        said = phrase(
            "A till at {store} sold {units} of {sku} that this order was promised.", store=store, units=units, sku=sku
        )
    else:
        said = phrase(
            "A till at {store} may have sold {units} of {sku} that this order was promised.",
            store=store,
            units=units,
            sku=sku,
        )
    return timeline_entry(short.sold_at, "STOCK", said, trouble=True)


def of_delivery(delivery: models.PartnerDelivery) -> Iterator[v1.TimelineEntry]:
    event, partner = delivery.event_type, delivery.partner_id
    if not delivery.attempts:
        said = phrase("The webhook {event} was queued.", event=event)
        if failed := delivery.status == "FAILED":
            said = phrase("The webhook {event} was not sent: its subscription is disabled.", event=event)
        yield timeline_entry(delivery.created_at, "WEBHOOK", said, failed, delivery.delivery_id)
    for attempt in delivery.attempts:
        ms = attempt.duration_ms
        said = phrase("The webhook {event} reached {partner}, in {ms} ms.", event=event, partner=partner, ms=ms)
        if failed := attempt.outcome != "DELIVERED":
            said = phrase(
                "The webhook {event} did not reach {partner} ({reason}), in {ms} ms.",
                event=event,
                partner=partner,
                reason=_why_undelivered(attempt),
                ms=ms,
            )
        yield timeline_entry(attempt.at, "WEBHOOK", said, failed, delivery.delivery_id)


def _why_undelivered(attempt: models.DeliveryAttempt) -> Phrase | str:
    if attempt.status_code:
        return phrase("it answered {status}", status=attempt.status_code)
    return _UNDELIVERED.get(attempt.outcome, attempt.outcome)


def of_action(action: models.StaffAction) -> v1.TimelineEntry:
    if action.actor == RETENTION:
        said = phrase("The personal data was erased, because its retention period had ended.")
        if action.outcome == "UNKNOWN":
            said = phrase("The retention period had ended, and erasing the personal data began, with no known outcome.")
        return timeline_entry(action.at, "ORDER", said)
    did = STAFF_ACTIONS[action.action]
    said = phrase("{person} {did}.", person=action.actor, did=did)
    if action.outcome == "UNKNOWN":
        said = phrase("{person} {did}, with no known outcome.", person=action.actor, did=did)
    return timeline_entry(action.at, "STAFF", said)
