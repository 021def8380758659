"""Saga steps 2 to 5: from a valid request to a saved order, at most once."""

import json
from contextlib import suppress
from dataclasses import astuple, dataclass
from typing import Any

from andes.channels import Channels
from andes.edge.call import Call
from andes.hosting import Host
from andes.orders import intake, store, views
from andes.orders.model import Order, Purchase
from andes.orders.personal_data import PersonalData
from andes.orders.saga import Saga
from andes.orders.stockroom import Stockroom
from andes.orders.store import Claim
from andes.pricebook import store as pricebook
from andes.problems import FieldProblem, Problem
from andes.runtime.faults import Unavailable
from andes.runtime.ids import new_id
from andes.storage import idempotency
from andes.storage.database import Transaction
from andes.storage.encryption import Digester, Keyring, Sealer
from andes_contracts.models import OrderRequest, OrderSummary
from andes_contracts.problems import Code, FieldCode
from andes_contracts.routes import Reply

_REFUSALS_THAT_USE_THE_KEY = (Code.UNKNOWN_SKU, Code.PRICE_MISMATCH, Code.INSUFFICIENT_STOCK)


@dataclass(frozen=True)
class Keys:
    personal_data: Keyring
    requests: Digester
    payments: Sealer


class Placing:
    def __init__(self, host: Host, channels: Channels, keys: Keys, stockroom: Stockroom, saga: Saga) -> None:
        self._database = host.database
        self._clock = host.clock
        self._channels = channels
        self._keys = keys
        self._stockroom = stockroom
        self._saga = saga

    async def place(self, call: Call, key: str, request: OrderRequest, purchase: Purchase) -> Reply[OrderSummary]:
        claim = await self._claim(call, key, request, purchase)
        if isinstance(claim, Reply):
            return claim
        try:
            return await self._create(claim, request, purchase)
        except Problem as problem:
            if problem.code in _REFUSALS_THAT_USE_THE_KEY:
                await self._refuse(claim, problem, call.trace.correlation_id)
            raise
        except Exception:
            await self._step_aside(claim)
            raise

    async def _claim(
        self, call: Call, key: str, request: OrderRequest, purchase: Purchase
    ) -> Claim | Reply[OrderSummary]:
        """Passes both barriers. A refusal here rolls back, and so leaves the key unused."""
        partner_id, external_id = call.caller.partner, request.external_order_id
        digest, fingerprint = self._keys.requests(_meaning(request, purchase)), purchase.fingerprint()
        async with self._database.transaction() as tx:
            now = self._clock.now()
            attempt = await idempotency.begin(tx, partner_id, key, digest, now)
            if isinstance(attempt, idempotency.Finished):
                return _replay(call, attempt.reply)
            claim = await store.claim(tx, attempt, external_id, fingerprint, new_id("ord_"), now)
            # Looked for after claiming, so that an order which was being saved just then is seen.
            existing = await store.search(tx, partner_id, 1, external_order_id=external_id)
            if not existing:
                return claim
            if existing[0].purchase.fingerprint() != fingerprint:
                raise Problem(Code.EXTERNAL_ORDER_CONFLICT)
            return await _answer(tx, claim, existing[0], 200)

    async def _create(self, claim: Claim, request: OrderRequest, purchase: Purchase) -> Reply[OrderSummary]:
        order_id, policy, now = claim.order_id, self._channels[purchase.channel], self._clock.now()
        if claim.abandoned_order_id:
            await self._stockroom.release(claim.abandoned_order_id)
        versions = await pricebook.versions(
            self._database, purchase.units(), purchase.channel, purchase.customer_id, now - policy.reservation_time
        )
        purchase = intake.priced(purchase, versions, policy, now)
        expires_at = await self._stockroom.reserve(order_id, purchase)

        now, token = self._clock.now(), request.payment.token
        order = Order(
            id=order_id,
            partner_id=claim.attempt.partner_id,
            external_order_id=request.external_order_id,
            purchase=purchase,
            created_at=now,
            updated_at=now,
            waiting_since=now,
            reservation_expires_at=expires_at,
            sealed_token=self._keys.payments.seal(token.encode(), order_id) if token else None,
        )
        personal_data = PersonalData.of(request).encrypt(self._keys.personal_data, order_id)
        async with self._database.transaction() as tx:
            reply = await _answer(tx, claim, order, 202)
            await self._saga.begin(tx, order, personal_data)
        return reply

    async def _refuse(self, claim: Claim, problem: Problem, correlation_id: str) -> None:
        stored = {"problem": problem.code, "fields": problem.fields, "correlationId": correlation_id}
        async with self._database.transaction() as tx:
            await _finish(tx, claim, stored)
        if claim.inherited:
            # If this fails, the reservation expires by itself.
            with suppress(Unavailable):
                await self._stockroom.release(claim.order_id)

    async def _step_aside(self, claim: Claim) -> None:
        """Lets a retry take over at once. If this fails too, the lease runs out by itself."""
        with suppress(Unavailable):
            async with self._database.transaction() as tx:
                await idempotency.give_up(tx, claim.attempt)
                await store.lapse_claim(tx, claim)


async def _finish(tx: Transaction, claim: Claim, reply: dict[str, Any]) -> None:
    await idempotency.finish(tx, claim.attempt, reply)
    await store.end_claim(tx, claim)


async def _answer(tx: Transaction, claim: Claim, order: Order, status: int) -> Reply[OrderSummary]:
    summary = views.summary(order)
    await _finish(tx, claim, {"status": status, "order": summary.model_dump(mode="json")})
    return Reply(summary, status, {"Location": summary.links.self})


def _replay(call: Call, stored: dict[str, Any]) -> Reply[OrderSummary]:
    if "problem" in stored:
        call.resume(stored["correlationId"])
        fields = [FieldProblem(field, FieldCode(code), facts) for field, code, facts in stored["fields"]]
        raise Problem(Code(stored["problem"]), fields, idempotency.REPLAYED)
    summary = OrderSummary.model_validate(stored["order"])
    return Reply(summary, stored["status"], {"Location": summary.links.self, **idempotency.REPLAYED})


def _meaning(request: OrderRequest, purchase: Purchase) -> bytes:
    """The same for bodies that differ only in key order, spacing, trailing zeros or spelled-out defaults."""
    rest = request.model_dump(include={"external_order_id", "customer", "fulfillment"}, exclude_none=True)
    parts = [rest, request.payment.method, request.payment.token, astuple(purchase)]
    return json.dumps(parts, sort_keys=True, default=purchase.text).encode()
