"""The timer handlers: each order's saga timer, and the waits for a dispatch and for a customer who is to collect."""

from contextlib import suppress

from andes.platform import jobs
from andes.platform.db.database import Transaction
from andes.platform.host import Host
from andes.services.orders.domain import rules
from andes.services.orders.domain.model import Step
from andes.services.orders.domain.shipping import fulfillment, pickups, reported_parcels
from andes.services.orders.domain.shipping.reported_parcels import ReportRefused
from andes.services.orders.fulfillment_reports import FulfillmentReports
from andes.services.orders.inventory_client import InventoryClient
from andes.services.orders.repository.orders import OrderRepository
from andes.services.orders.saga import Input, Saga
from andes.services.orders.waiting_orders import WaitingOrders
from andes.shared.oms_capabilities import OmsCapabilities
from andes_contracts.rpc.andes.inventory.v1 import Sourcing


class OrderJobs:
    def __init__(
        self,
        host: Host,
        orders: OrderRepository,
        inventory: InventoryClient,
        saga: Saga,
        waiting: WaitingOrders,
        oms: OmsCapabilities,
    ) -> None:
        self._database = host.database
        self._orders = orders
        self._inventory = inventory
        self._saga = saga
        self._waiting = waiting
        self._oms = oms

    async def on_timer(self, job: jobs.Job) -> None:
        """Saga step 7: confirms a paid order's reservation, or releases a cancelled order's.

        For any other order, it sends again what has gone unanswered in step 6 or 8. If it raises, the job is
        retried.
        """
        # Whether to confirm or release was decided under the order's lock, so these calls need not hold it.
        match await self._orders.waiting_for(job.key):
            case Step.CONFIRMATION:
                step = await self._confirm(job.key)
            case Step.STOCK | Step.STOCK_CHECK if current := await self._orders.find(job.key):
                step = await self._waiting.check(current)
            case Step.RELEASE:
                await self._inventory.release(job.key)
                step = Input(job.key, "StockReleased", lambda order, _: rules.on_stock_released(order))
            case Step.LINE_RELEASE if current := await self._orders.find(job.key):
                units = await self._inventory.release_cancelled_lines(current)
                step = Input(job.key, "LinesReleased", lambda order, _: fulfillment.on_lines_released(order, units))
            case _:
                step = Input(job.key, "Timer", rules.on_timer)
        await self._database.batched_transaction(self._take_steps, step)

    async def _confirm(self, order_id: str) -> Input:
        """Confirms the reservation. If its stock is gone and the order named no store, other locations are tried."""
        reserved = await self._inventory.confirm(order_id)
        if reserved is None and (current := await self._orders.find(order_id)) and current.purchase.allowed_stores:
            pool = Sourcing(list(current.purchase.allowed_stores), one_location=not self._oms.allocations)
            reserved = await self._inventory.confirm_elsewhere(current, pool)
        if reserved is None:
            return Input(order_id, "StockGone", rules.on_stock_gone)
        return Input(order_id, "StockConfirmed", lambda order, _: rules.on_stock_confirmed(order, reserved))

    async def _take_steps(self, tx: Transaction, steps: list[Input]) -> list[None]:
        await self._saga.decide(tx, steps)
        return [None] * len(steps)

    async def on_no_dispatch(self, job: jobs.Job) -> None:
        async with self._database.transaction() as tx:
            step = Input(job.key, "NoDispatchReported", lambda order, _: reported_parcels.on_no_dispatch(order))
            await self._saga.decide(tx, [step])


class PickupJob:
    def __init__(self, host: Host, reports: FulfillmentReports) -> None:
        self._database = host.database
        self._clock = host.clock
        self._reports = reports

    async def on_time_over(self, job: jobs.Job) -> None:
        # The report is refused if the order was collected or cancelled in time.
        with suppress(ReportRefused):
            async with self._database.transaction() as tx:
                await self._reports.record(tx, self._clock.now(), job.key, pickups.NOT_COLLECTED, by="the pickup timer")
