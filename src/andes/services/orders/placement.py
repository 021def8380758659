"""Saga steps 2 to 5: from a valid request to a saved order, at most once.

Requests that arrive together share each step's statements, and its commit.
"""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from andes.platform.crypto.encryption import Digester, Keyring, Sealer
from andes.platform.db import idempotency
from andes.platform.db.database import Transaction
from andes.platform.db.idempotency import RequestAttempt
from andes.platform.host import Host
from andes.platform.http.call import Call
from andes.services.orders import views
from andes.services.orders.domain import price_check, sold_orders
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.purchase import Purchase
from andes.services.orders.inventory_client import InventoryClient, Reservation
from andes.services.orders.payment_intake import Tender
from andes.services.orders.personal_data import PersonalData
from andes.services.orders.repository.claims import Arrival, Claim, ClaimRepository
from andes.services.orders.repository.orders import NewOrder, OrderRepository
from andes.services.orders.saga import Saga
from andes.services.pricebook.repository import PricebookRepository
from andes.shared.channels import Channels
from andes.shared.errors import Unavailable
from andes.shared.oms_capabilities import OmsCapabilities
from andes.shared.problems import FieldProblem, Problem
from andes_contracts.enums import OrderStatus, PaymentMode
from andes_contracts.models import OrderRequest, OrderSummary
from andes_contracts.problems import Code, FieldCode
from andes_contracts.routes import Reply
from andes_contracts.rpc.andes.inventory.v1 import HoldTakeover, Sourcing

_REFUSALS_THAT_USE_THE_KEY = (
    Code.UNKNOWN_SKU,
    Code.PRICE_MISMATCH,
    Code.INSUFFICIENT_STOCK,
    Code.UNKNOWN_STORE,
    Code.UNKNOWN_HOLD,
    Code.HOLD_ALREADY_USED,
)
_PURCHASE = TypeAdapter(Purchase)


@dataclass(frozen=True)
class Keys:
    personal_data: Keyring
    requests: Digester
    payments: Sealer


class _Outcome(NamedTuple):
    claim: Claim
    # The reply in the form in which it is stored under the Idempotency-Key.
    reply: dict[str, Any]
    new: NewOrder | None = None


class Placement:
    def __init__(
        self,
        host: Host,
        channels: Channels,
        keys: Keys,
        orders: OrderRepository,
        claims: ClaimRepository,
        pricebook: PricebookRepository,
        inventory: InventoryClient,
        saga: Saga,
        oms: OmsCapabilities,
    ) -> None:
        self._database = host.database
        self._clock = host.clock
        self._channels = channels
        self._keys = keys
        self._orders = orders
        self._claims = claims
        self._pricebook = pricebook
        self._inventory = inventory
        self._saga = saga
        self._oms = oms

    async def place(
        self, call: Call, key: str, request: OrderRequest, purchase: Purchase, tender: Tender | None
    ) -> Reply[OrderSummary]:
        """Saga step 2: answers a repeated request with its first reply, and lets only a new one go on."""
        digest = self._keys.requests(_canonical_body(request, purchase))
        attempt = idempotency.attempt(call.caller.partner, key, digest, self._clock.now())
        arrival = Arrival(attempt, request.external_order_id, purchase.fingerprint())
        has_key, claim, has_order = await self._claims.take(arrival)
        if not has_key:
            return _replay(call, (await idempotency.earlier(self._database, attempt)).reply)
        try:
            if claim is None or has_order:
                return await self._answer_repeat(arrival, claim, request)
            return await self._create(call, claim, request, purchase, tender)
        except Problem as problem:
            if claim and problem.code in _REFUSALS_THAT_USE_THE_KEY:
                await self._refuse(claim, problem, call.trace.correlation_id)
            raise
        except Exception:
            await self._give_up_leases(attempt, claim)
            raise

    async def _answer_repeat(self, arrival: Arrival, claim: Claim | None, request: OrderRequest) -> Reply[OrderSummary]:
        """Answers a new key whose externalOrderId already has an order, or is claimed by another request."""
        attempt, external_order_id, fingerprint = arrival
        async with self._database.transaction() as tx:
            order = await self._orders.find_by_external_id(tx, attempt.partner_id, external_order_id)
            is_same = order is not None and order.purchase.fingerprint() == fingerprint
            reply = _reply(views.summary(order), 200) if order and is_same else None
            if order and reply and sold_orders.may_lack_its_address(order):
                sealed = PersonalData.of(request).encrypt(self._keys.personal_data, order.id)
                await self._orders.replace_lost_personal_data(tx, order.id, sealed)
            if reply:
                await idempotency.finish(tx, attempt, _to_store(reply))
            else:
                await idempotency.put_back(tx, attempt)
            if claim:
                await self._claims.end(tx, claim)
        if reply is None:
            raise Problem(Code.EXTERNAL_ORDER_CONFLICT) if order else idempotency.in_progress()
        return reply

    async def _create(
        self, call: Call, claim: Claim, request: OrderRequest, purchase: Purchase, tender: Tender | None
    ) -> Reply[OrderSummary]:
        """Saga steps 3 to 5: checks the prices, reserves the stock, and saves the order with its 202 reply."""
        order_id, policy, now = claim.order_id, self._channels[purchase.channel], self._clock.now()
        if claim.abandoned_order_id:
            await self._inventory.release(claim.abandoned_order_id)
        versions = await self._pricebook.versions(
            purchase.units(), purchase.channel, purchase.customer_id, now - policy.reservation_time
        )
        if policy.accepts_sold_orders and purchase.payment_mode is PaymentMode.EXTERNAL:
            purchase = price_check.accept_as_sold(purchase, list(call.caller.stores), versions, policy, now)
        else:
            purchase = price_check.check_prices(purchase, versions, policy, now)
        if purchase.store_id is None:
            purchase = replace(purchase, allowed_stores=tuple(sorted(call.caller.stores)))
        expires_at, allocations = await self._reserve(call, order_id, request, purchase)

        now = self._clock.now()
        order = Order(
            id=order_id,
            partner_id=claim.attempt.partner_id,
            external_order_id=request.external_order_id,
            purchase=purchase,
            created_at=now,
            updated_at=now,
            waiting_since=now,
            reservation_expires_at=expires_at,
            allocations=allocations,
            sealed_token=self._keys.payments.seal(tender.instrument.to_bytes(), order_id) if tender else None,
            attempts=(tender.attempt,) if tender else (),
        )
        if purchase.sale and order.missing_units():
            order = replace(order, status=OrderStatus.AWAITING_STOCK)
        new = NewOrder(order, PersonalData.of(request).encrypt(self._keys.personal_data, order_id), call.trace)
        reply = _reply(views.summary(order), 202)
        await self._database.batched_transaction(self._save, _Outcome(claim, _to_store(reply), new))
        return reply

    async def _reserve(self, call: Call, order_id: str, request: OrderRequest, purchase: Purchase) -> Reservation:
        """Saga step 4. Inventory chooses the locations of an order that names no store."""
        sourcing, hold, address = None, None, request.fulfillment.address
        if purchase.store_id is None and address:
            sourcing = Sourcing(
                list(call.caller.stores), address.latitude, address.longitude, not self._oms.allocations
            )
        if request.hold_id:
            hold = HoldTakeover(request.hold_id, call.caller.partner, request.external_order_id)
        return await self._inventory.reserve(order_id, purchase, sourcing, hold, self._clock.now())

    async def _refuse(self, claim: Claim, problem: Problem, correlation_id: str) -> None:
        """Stores a refusal of step 3 or 4 under the key, and releases what an earlier attempt may have reserved."""
        stored = {"problem": problem.code, "fields": problem.fields, "correlationId": correlation_id}
        await self._database.batched_transaction(self._save, _Outcome(claim, stored))
        if claim.inherited:
            # If this fails, the reservation expires by itself.
            with suppress(Unavailable):
                await self._inventory.release(claim.order_id)

    async def _save(self, tx: Transaction, outcomes: list[_Outcome]) -> list[None]:
        """Saga step 5: one transaction stores the replies, ends the claims and saves the new orders."""
        await self._claims.finish(tx, [(outcome.claim, outcome.reply) for outcome in outcomes])
        await self._saga.begin(tx, [outcome.new for outcome in outcomes if outcome.new])
        return [None] * len(outcomes)

    async def _give_up_leases(self, attempt: RequestAttempt, claim: Claim | None) -> None:
        """Lets a retry take over at once. If this fails too, the lease runs out by itself."""
        with suppress(Unavailable):
            async with self._database.transaction() as tx:
                await idempotency.give_up(tx, attempt)
                if claim:
                    await self._claims.lapse(tx, claim)


def _reply(summary: OrderSummary, status: int, **headers: str) -> Reply[OrderSummary]:
    return Reply(summary, status, {"Location": summary.links.self, **headers})


def _to_store(reply: Reply[OrderSummary]) -> dict[str, Any]:
    return {"status": reply.status, "order": reply.body}


def _replay(call: Call, stored: dict[str, Any]) -> Reply[OrderSummary]:
    if "problem" in stored:
        call.resume(stored["correlationId"])
        fields = [FieldProblem(field, FieldCode(code), facts) for field, code, facts in stored["fields"]]
        raise Problem(Code(stored["problem"]), fields, idempotency.REPLAYED)
    return _reply(OrderSummary.model_validate(stored["order"]), stored["status"], **idempotency.REPLAYED)


def _canonical_body(request: OrderRequest, purchase: Purchase) -> bytes:
    """The same for bodies that differ only in key order, spacing, trailing zeros or spelled-out defaults."""
    rest = request.model_dump(include={"external_order_id", "customer", "fulfillment", "hold_id"}, exclude_none=True)
    # Newer fields are included only when used, so that a key stored before an upgrade still matches its request.
    bought = _PURCHASE.dump_python(purchase, exclude={"payment_method"}, exclude_defaults=True)
    details = [request.payment.details] if request.payment.details else []
    parts = [rest, request.payment.method, request.payment.token, bought, *details]
    return json.dumps(parts, sort_keys=True, default=purchase.text).encode()
