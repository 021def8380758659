"""Applies what stores, carriers, files, adapters and staff report about parcels, each report once."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple
from uuid import uuid4

from andes.platform import jobs
from andes.platform.db.database import Transaction
from andes.platform.events.envelope import Event
from andes.platform.telemetry import trace
from andes.services.orders.domain.decision import Decision
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.shipping import incoming_reports, reported_parcels
from andes.services.orders.domain.shipping.reported_parcels import ReportRefused
from andes.services.orders.inventory_client import InventoryClient
from andes.services.orders.repository.fulfillment_reports import FulfillmentReportRepository, digest
from andes.services.orders.repository.orders import OrderRepository
from andes.services.orders.saga import Input, Saga, input_from
from andes.shared.channels import Channels
from andes.shared.phrases import phrase
from andes_contracts import events
from andes_contracts.topics import FulfillmentData


class AppliedReports(NamedTuple):
    new: list[events.FulfillmentReported]
    # The refused reports, by their position in the batch. If there are any, the caller must roll back.
    refusals: dict[int, ReportRefused]


@dataclass
class _Timers:
    """The timers that a batch of reports has started."""

    for_dispatches: list[jobs.NewJob] = field(default_factory=list)
    for_customers: list[jobs.NewJob] = field(default_factory=list)


class FulfillmentReports:
    def __init__(
        self,
        channels: Channels,
        orders: OrderRepository,
        repository: FulfillmentReportRepository,
        inventory: InventoryClient,
        saga: Saga,
    ) -> None:
        self._channels = channels
        self._orders = orders
        self._repository = repository
        self._inventory = inventory
        self._saga = saga

    async def unknown_stores(self, store_ids: Collection[str]) -> set[str]:
        """Check these before `apply`. A mistyped store would free the units at the store that they really left."""
        return await self._inventory.unknown_stores(store_ids)

    async def publish(self, tx: Transaction, now: datetime, outcome: AppliedReports) -> None:
        """Publishes reports that are already applied, so that they can be replayed after a restore."""
        await self._repository.publish(tx, now, outcome.new)

    async def apply_from_log(self, tx: Transaction, received: Sequence[Event[FulfillmentData]]) -> None:
        """Applies the adapters' events, and the reports that a restore has undone, in the order in which they came."""
        reports = [event.data for event in received if isinstance(event.data, events.FulfillmentReported)]
        applied, inputs = await self._repository.digests(tx, reports), []
        timers = _Timers()
        for data in (event.data for event in received):
            if isinstance(data, events.DispatchStarted | events.DeliveryConfirmed):
                inputs.append(input_from(data))
            elif isinstance(data, events.FulfillmentReported) and (data.client, data.event_id) not in applied:
                await self._orders.lock(tx, [data.order_id])
                if await self._repository.add_new(tx, [data]):
                    inputs.append(Input(data.order_id, "FulfillmentReported", partial(self._decide, timers, data)))
        if inputs:
            await self._saga.decide(tx, inputs)
            await self._start(tx, timers)

    async def apply(self, tx: Transaction, reports: Sequence[events.FulfillmentReported]) -> AppliedReports:
        """Applies reports from the API or a file. Their orders must exist, and their event ids must differ."""
        await self._orders.lock(tx, {report.order_id for report in reports})
        fresh, digests = await self._repository.add_new(tx, reports), await self._repository.digests(tx, reports)
        outcome, inputs, timers = AppliedReports([], {}), [], _Timers()

        def attempt(position: int, order: Order, now: datetime) -> Decision:
            try:
                return self._decide(timers, reports[position], order, now)
            except ReportRefused as refusal:
                outcome.refusals[position] = refusal
                return Decision(order)

        for position, report in enumerate(reports):
            if (key := (report.client, report.event_id)) in fresh:
                outcome.new.append(report)
                inputs.append(Input(report.order_id, "FulfillmentReported", partial(attempt, position)))
            elif digests[key] != digest(report):
                outcome.refusals[position] = ReportRefused(
                    "eventId", phrase("this id was used before, for another event")
                )
        await self._saga.decide(tx, inputs)
        await self._start(tx, timers)
        return outcome

    async def record(
        self, tx: Transaction, now: datetime, order_id: str, kind: str, *, by: str, shipment_id: str | None = None
    ) -> None:
        """Applies and publishes a report from staff or a timer, so that it can be replayed after a restore.

        Raises ReportRefused if the order's state rules it out.
        """
        event_id = uuid4().hex
        report = events.FulfillmentReported(
            client=by, event_id=event_id, order_id=order_id, type=kind, shipment_id=shipment_id, received_at=now
        )
        outcome = await self.apply(tx, [report])
        for refusal in outcome.refusals.values():
            raise refusal
        await self.publish(tx, now, outcome)

    def _decide(self, timers: _Timers, report: events.FulfillmentReported, order: Order, now: datetime) -> Decision:
        """Adds to `timers` if the order now waits for its customer, or for the dispatch of a delivered parcel."""
        pickup_time = timedelta(days=self._channels[order.purchase.channel].pickup_days)
        decision = incoming_reports.apply(report, pickup_time, order, now)
        if decision.order.early_deliveries and not decision.order.shipments:
            due = now + reported_parcels.WAIT_FOR_DISPATCH
            timers.for_dispatches.append(jobs.NewJob(order.id, due, trace.current()))
        if decision.order.pickup and not order.pickup:
            timers.for_customers.append(jobs.NewJob(order.id, decision.order.pickup.collect_by, trace.current()))
        return decision

    async def _start(self, tx: Transaction, timers: _Timers) -> None:
        await self._repository.wait_for_dispatches(tx, timers.for_dispatches)
        await self._repository.wait_for_customers(tx, timers.for_customers)
