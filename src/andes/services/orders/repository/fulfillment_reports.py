"""Remembers which fulfilment reports have been applied, so that each takes effect once."""

import hashlib
from collections.abc import Sequence
from datetime import datetime

from andes.platform import jobs
from andes.platform.db.database import Transaction, columns
from andes.platform.events.outbox import emit
from andes.services.orders.domain.shipping import parcel_matching
from andes_contracts import events

# The kind of the job that waits for the dispatch of a parcel whose delivery was reported first.
EARLY_DELIVERY_TIMER = "early delivery"
# The kind of the job that runs when the time to collect an order is over.
PICKUP_TIMER = "pickup"


class FulfillmentReportRepository:
    async def add_new(self, tx: Transaction, reports: Sequence[events.FulfillmentReported]) -> set[tuple[str, str]]:
        """Stores the reports, and returns the client and event id of each that was not stored before."""
        rows = await tx.fetch(
            """
            INSERT INTO fulfillment_events (client, event_id, digest)
            SELECT * FROM unnest($1::text[], $2::text[], $3::bytea[]) ON CONFLICT DO NOTHING RETURNING client, event_id
            """,
            *columns((report.client, report.event_id, digest(report)) for report in reports),
        )
        return {(client, event_id) for client, event_id in rows}

    async def digests(
        self, tx: Transaction, reports: Sequence[events.FulfillmentReported]
    ) -> dict[tuple[str, str], bytes]:
        """The digest that is stored under each report's client and event id, where there is one."""
        if not reports:
            return {}
        rows = await tx.fetch(
            """
            SELECT client, event_id, digest FROM fulfillment_events
            JOIN unnest($1::text[], $2::text[]) AS asked (client, event_id) USING (client, event_id)
            """,
            *columns((report.client, report.event_id) for report in reports),
        )
        return {(client, event_id): digest for client, event_id, digest in rows}

    async def publish(self, tx: Transaction, now: datetime, reports: Sequence[events.FulfillmentReported]) -> None:
        await emit(tx, now, *reports)

    async def wait_for_dispatches(self, tx: Transaction, timers: Sequence[jobs.NewJob]) -> None:
        await jobs.ensure_all(tx, EARLY_DELIVERY_TIMER, timers)

    async def wait_for_customers(self, tx: Transaction, timers: Sequence[jobs.NewJob]) -> None:
        await jobs.ensure_all(tx, PICKUP_TIMER, timers)


def digest(report: events.FulfillmentReported) -> bytes:
    """Hashes a report, without its time and carrier details, which a sender may change when it retries."""
    units = sorted(parcel_matching.summed(report.lines or ()).items())
    return hashlib.sha256(repr((report.order_id, str(report.type), report.shipment_id, units)).encode()).digest()
