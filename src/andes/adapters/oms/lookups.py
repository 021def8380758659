"""Makes it safe to repeat calls to an OMS that would create an order again each time that it is sent.

Each order is looked up before it is sent, also the first time, since after a crash or a restore nothing proves that it
is the first. A lookup can miss an order that is still on its way, so each send is recorded beforehand. Until that send
has had time to settle, "not found" is not believed.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from datetime import timedelta

import structlog

from andes.adapters.kit import (
    AlreadyCancelled,
    DeliveryDetails,
    OmsDriver,
    OmsOrder,
    Refused,
    RegisterOrder,
    Unavailable,
)
from andes.adapters.oms import repository
from andes.adapters.oms.repository import Cancellation
from andes.platform.db.database import Database
from andes.shared.phrases import phrase

log = structlog.get_logger()
_UNSETTLED = phrase("the OMS does not show the order yet, and may still be taking it")


class LookUpFirst(OmsDriver):
    is_idempotent = True

    def __init__(self, driver: OmsDriver, database: Database) -> None:
        super().__init__(driver.settings, driver.context)
        self.statuses = driver.statuses
        self._driver = driver
        self._database = database
        self._clock = driver.context.clock
        self._settling = timedelta(seconds=driver.settings.settle_seconds)
        # A call may have to wait for another to end before it starts.
        self._longest_send = timedelta(seconds=2 * driver.settings.limits.timeout_seconds)

    async def create(self, order: RegisterOrder, details: DeliveryDetails) -> str:
        order_id = order.order_id
        # We read this before the lookup. So if it says that the last send has settled, the lookup will show its result.
        before = await repository.registration(self._database, order_id, self._clock.now())
        if held := await self.find(order_id):
            return await self._adopt(held)
        if before.cancellation is Cancellation.AGREED:
            raise AlreadyCancelled
        if not before.is_settled:
            if before.oms_order_id:
                return before.oms_order_id
            raise Unavailable(_UNSETTLED)
        settled_at = self._clock.now() + self._longest_send + self._settling
        if not await repository.begin_send(self._database, order_id, before.sends, settled_at):
            raise Unavailable(phrase("the order is being sent to the OMS, or cancelled there, by another job"))
        return await self._send(order, details, before.sends + 1)

    async def _send(self, order: RegisterOrder, details: DeliveryDetails, number: int) -> str:
        oms_order_id, settling = None, self._settling
        try:
            async with asyncio.timeout(self._longest_send.total_seconds()):
                oms_order_id = await self._driver.create(order, details)
                return oms_order_id
        except Refused:
            settling = timedelta(0)
            raise
        finally:
            await repository.end_send(
                self._database, order.order_id, number, self._clock.now() + settling, oms_order_id
            )

    async def _adopt(self, held: Sequence[OmsOrder]) -> str:
        """Uses the copy of the order that the OMS already has.

        Even a refused order is not sent again, since someone in the OMS may yet correct and ship that copy.
        """
        standing = self._standing(held)
        if not standing:
            raise AlreadyCancelled
        order = next((each for each in standing if self.statuses.get(each.status) != "refused"), None)
        if order is None:
            raise Refused(standing[0].status)
        await repository.note_found(self._database, order.order_id, _id_of(order))
        return _id_of(order)

    async def find(self, order_id: str) -> Sequence[OmsOrder]:
        held = await self._driver.find(order_id)
        if len(self._standing(held)) > 1:
            log.error("the OMS holds an order twice", alert=True, orderId=order_id)
        return held

    async def cancel(self, order_id: str, oms_order_id: str | None) -> bool:
        # From here on, no job can begin to send the order.
        await repository.set_cancellation(self._database, order_id, Cancellation.ASKED)
        before = await repository.registration(self._database, order_id, self._clock.now())
        if held := await self.find(order_id):
            copies = [_id_of(order) for order in self._standing(held)]
        elif known := before.oms_order_id or oms_order_id:
            copies = [known]
        elif before.is_settled:
            copies = []
        else:
            raise Unavailable(_UNSETTLED)
        agreed = all([await self._driver.cancel(order_id, copy) for copy in copies])
        await repository.set_cancellation(self._database, order_id, Cancellation.AGREED if agreed else None)
        return agreed

    async def change_amount_to_collect(
        self, order_id: str, oms_order_id: str | None, revision: int, amount: str
    ) -> None:
        """This OMS knows nothing of revisions, so the call that reaches it last must carry the latest amount."""
        latest = await repository.keep_latest_collection(self._database, order_id, revision, amount)
        held = await self.find(order_id)
        if not held:
            known = await repository.registration(self._database, order_id, self._clock.now())
            if known.cancellation is not Cancellation.AGREED:
                raise Unavailable(phrase("the OMS does not have the order yet"))
        sent = None
        while latest != sent:
            for order in self._standing(held):
                await self._driver.change_amount_to_collect(order_id, _id_of(order), *latest)
            # Another job may have sent a later amount while this one was on its way.
            sent, latest = latest, await repository.keep_latest_collection(self._database, order_id, *latest)

    def orders(self) -> AsyncIterator[Sequence[OmsOrder]]:
        return self._driver.orders() or self._one_by_one("", "~")

    def orders_between(self, first_id: str, last_id: str) -> AsyncIterator[Sequence[OmsOrder]] | None:
        """Only the OMS's own listing shows the orders that we have no record of, so lookups never replace it."""
        pages = self._driver.orders_between(first_id, last_id)
        return pages or (None if self._driver.orders() else self._one_by_one(first_id, last_id))

    async def _one_by_one(self, first_id: str, last_id: str) -> AsyncIterator[Sequence[OmsOrder]]:
        after = ""
        while order_ids := await repository.order_ids(self._database, first_id, last_id, after):
            for after in order_ids:
                held = await self.find(after)
                yield (self._standing(held) or held)[:1]

    def _standing(self, held: Sequence[OmsOrder]) -> list[OmsOrder]:
        return [order for order in held if self.statuses.get(order.status) != "cancelled"]


def _id_of(order: OmsOrder) -> str:
    if not order.oms_order_id:
        raise Unavailable(phrase("the OMS's driver found the order, but gave no oms_order_id"))
    return order.oms_order_id
