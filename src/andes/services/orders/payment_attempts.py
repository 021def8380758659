"""Starts another attempt to pay an order that was declined, at most once for each Idempotency-Key."""

import json
from datetime import datetime

from andes.platform.db import idempotency
from andes.platform.db.database import Transaction
from andes.platform.host import Host
from andes.services.orders import views
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.payments import attempts
from andes.services.orders.inventory_client import InventoryClient
from andes.services.orders.payment_intake import PaymentIntake
from andes.services.orders.personal_data import PersonalData
from andes.services.orders.placement import Keys
from andes.services.orders.repository.orders import OrderRepository
from andes.services.orders.saga import Input, Saga
from andes.shared.channels import Channels
from andes.shared.payment_methods import Method
from andes.shared.problems import FieldProblem, Problem
from andes_contracts.models import OrderSummary, PaymentAttemptRequest
from andes_contracts.problems import Code, FieldCode
from andes_contracts.routes import Reply


class PaymentAttempts:
    def __init__(
        self,
        host: Host,
        channels: Channels,
        keys: Keys,
        orders: OrderRepository,
        intake: PaymentIntake,
        inventory: InventoryClient,
        saga: Saga,
    ) -> None:
        self._database = host.database
        self._clock = host.clock
        self._channels = channels
        self._keys = keys
        self._orders = orders
        self._intake = intake
        self._inventory = inventory
        self._saga = saga

    async def start(self, order: Order, key: str, request: PaymentAttemptRequest) -> Reply[OrderSummary]:
        """The key and the attempt are saved in one transaction, so a refusal leaves the key unused."""
        body = ["payment attempt", order.id, request.method or Method.CARD, request.token, request.details or {}]
        digest = self._keys.requests(json.dumps(body, sort_keys=True).encode())
        email = await self._email(order) if self._intake.needs_email(order.purchase) else None
        async with self._database.transaction() as tx:
            use = await idempotency.begin(tx, order.partner_id, key, digest, self._clock.now())
            if isinstance(use, idempotency.Finished):
                return _accepted(OrderSummary.model_validate(use.reply), **idempotency.REPLAYED)
            summary = views.summary(await self._start(tx, order.id, request, email))
            await idempotency.finish(tx, use, summary.model_dump(mode="json", exclude_none=True))
        return _accepted(summary)

    async def _start(self, tx: Transaction, order_id: str, request: PaymentAttemptRequest, email: str | None) -> Order:
        """Starts the attempt under the order's lock, so that only the first of several concurrent requests succeeds."""
        order, _ = (await self._orders.lock(tx, [order_id]))[order_id]
        if reason := attempts.why_not_another(order, self._clock.now()):
            raise Problem(Code.INVALID_STATE, [FieldProblem("orderId", FieldCode.REFUSED, {"reason": reason})])
        attempt, instrument = self._intake.of_attempt(request, order.purchase, email)
        sealed = self._keys.payments.seal(instrument.to_bytes(), order_id)
        until = await self._reserve_for(order, request.method or Method.CARD)
        decision = attempts.start_another(order, attempt, sealed, until)
        await self._saga.decide(tx, [Input(order_id, "PaymentAttempted", lambda *_: decision)])
        started = await self._orders.find_in_transaction(tx, order_id)
        assert started is not None
        return started

    async def _reserve_for(self, order: Order, method: str) -> datetime:
        """Returns when the reservation ends. It starts again for a method that needs longer than any tried so far."""
        time_for = self._channels[order.purchase.channel].reservation_time_for
        if all(time_for(earlier.method) < time_for(method) for earlier in order.attempts):
            return await self._inventory.renew(order, method) or order.reservation_expires_at
        return order.reservation_expires_at

    async def _email(self, order: Order) -> str | None:
        stored = await self._orders.personal_data(order.id)
        if stored is None or stored.encrypted is None:
            return None
        return PersonalData.decrypt(stored.encrypted, self._keys.personal_data, order.id).customer.email


def _accepted(summary: OrderSummary, **headers: str) -> Reply[OrderSummary]:
    return Reply(summary, 202, {"Location": summary.links.self, **headers})
