"""Asks the OMS to cancel units or to change an address, and tells it of returns and goodwill refunds."""

from collections.abc import Awaitable, Callable

import structlog
from grpclib import GRPCError, Status

from andes.adapters.kit import OmsDriver, Refused
from andes.platform import jobs
from andes.platform.rpc.client import calling
from andes_contracts import events, topics
from andes_contracts.rpc.andes.orders.v1 import GetNewAddressRequest, OrdersServiceStub

log = structlog.get_logger()
CANCEL_LINES = "cancel lines"
CHANGE_ADDRESS = "change address"
RECORD_REFUND = "record refund"

Report = Callable[[topics.OmsEventsData], Awaitable[None]]


class OrderChanges:
    """The jobs' handlers. An OMS is never sent a call that its configuration does not declare."""

    def __init__(self, driver: OmsDriver, orders: OrdersServiceStub, report: Report) -> None:
        self._driver = driver
        self._can = driver.settings
        self._orders = orders
        self._report = report

    async def cancel_lines(self, job: jobs.Job) -> None:
        change = events.CancelOmsLines.model_validate_json(job.payload or "")
        if not self._can.cancel_lines:
            return await self._refuse(change, "CANCEL_LINES_NOT_DECLARED")
        try:
            await self._driver.cancel_lines(change)
        except Refused as refusal:
            return await self._refuse(change, refusal.code)
        lines = [events.LineQuantity(line_id=line.line_id, quantity=line.quantity) for line in change.lines]
        return await self._report(
            events.OmsLinesCancelled(order_id=change.order_id, cancellation_id=change.change_id, lines=lines)
        )

    async def change_address(self, job: jobs.Job) -> None:
        change = events.ChangeOmsAddress.model_validate_json(job.payload or "")
        if not self._can.change_address:
            return await self._refuse(change, "CHANGE_ADDRESS_NOT_DECLARED")
        try:
            # Fetched for each attempt and never kept, so the adapter holds no personal data.
            with calling("orders"):
                address = await self._orders.get_new_address(GetNewAddressRequest(change.order_id, change.change_id))
            await self._driver.change_address(change, address)
        except GRPCError as error:
            if error.status is Status.FAILED_PRECONDITION:
                # This is a late copy of a command that has been answered.
                return None
            raise
        except Refused as refusal:
            return await self._refuse(change, refusal.code)
        return await self._report(events.OmsAddressChanged(order_id=change.order_id, change_id=change.change_id))

    async def record_refund(self, job: jobs.Job) -> None:
        refund = events.RecordOmsRefund.model_validate_json(job.payload or "")
        if not self._can.record_refunds:
            return
        try:
            await self._driver.record_refund(refund)
        except Refused as refusal:
            # The customer is refunded either way, so only the OMS's own records need correcting.
            log.error("the OMS refused to record a refund", alert=True, orderId=refund.order_id, code=refusal.code)

    async def _refuse(self, change: events.CancelOmsLines | events.ChangeOmsAddress, code: str) -> None:
        await self._report(
            events.OmsChangeRefused(order_id=change.order_id, change_id=change.change_id, refusal_code=code)
        )
