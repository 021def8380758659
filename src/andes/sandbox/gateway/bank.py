"""The simulated gateway's intents, refunds and callbacks. The payment token decides what happens."""

import hmac
import json
import secrets
import time
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

import aiohttp
from asyncpg import Record

from andes.hosting import Host
from andes.runtime.faults import Unavailable
from andes.sandbox.flags import Flags
from andes.storage import jobs
from andes.storage.database import Queries, Transaction

LATE_APPROVAL = timedelta(seconds=10)
_EVENTS = {"requires_payment_method": "payment_failed"}


class Refusal(Exception):
    """An error in Stripe's shape."""

    def __init__(self, status: int, code: str, kind: str = "invalid_request_error", **details: object) -> None:
        self.status = status
        self.body = {"error": {"type": kind, "code": code, "message": code.replace("_", " "), **details}}


class Bank:
    def __init__(
        self, host: Host, flags: Flags, http: aiohttp.ClientSession, url: str, callback_url: str, secret: str
    ) -> None:
        self.database = host.database
        self.clock = host.clock
        self._flags = flags
        self._http = http
        self._url = url
        self._callback_url = callback_url
        self._callback_secret = secret
        host.work("approval", self._approve_late, at_once=8)
        host.work("callback", self._send_callback, at_once=8)

    async def create(self, tx: Transaction, amount: int, currency: str, labels: Mapping[str, str]) -> Record:
        (intent,) = await tx.fetch(
            """
            INSERT INTO gateway_intents (id, order_id, amount, currency, labels, status, refunded, created_at)
            VALUES ($1, $2, $3, $4, $5, 'requires_payment_method', 0, $6) RETURNING *
            """,
            *(f"pi_{secrets.token_hex(12)}", labels.get("orderId"), amount, currency, json.dumps(labels)),
            self.clock.now(),
        )
        return intent

    async def find(self, queries: Queries, intent_id: str, *, lock: bool = False) -> Record:
        intent = await queries.row(f"SELECT * FROM gateway_intents WHERE id = $1{' FOR UPDATE' * lock}", intent_id)
        if intent is None:
            raise Refusal(404, "resource_missing", param="intent")
        return intent

    async def confirm(self, tx: Transaction, intent_id: str, token: str) -> Record:
        await self._expect(tx, intent_id, "requires_payment_method")
        if token == "tok_declined":
            intent = await self._move(tx, intent_id, "requires_payment_method", "card_declined")
            details = {"decline_code": "generic_decline", "payment_intent": self.describe(intent)}
            raise Refusal(402, "card_declined", "card_error", **details)
        if token == "tok_late":
            jobs.schedule(tx, "approval", intent_id, self.clock.now() + LATE_APPROVAL)
        status = {"tok_late": "processing", "tok_3ds": "requires_action"}.get(token, "succeeded")
        return await self._move(tx, intent_id, status)

    async def cancel(self, tx: Transaction, intent_id: str) -> Record:
        await self._expect(tx, intent_id, "requires_payment_method", "requires_action")
        return await self._move(tx, intent_id, "canceled")

    async def authenticate(self, intent_id: str, passed: bool) -> None:
        async with self.database.transaction() as tx:
            await self._expect(tx, intent_id, "requires_action")
            if passed:
                await self._move(tx, intent_id, "succeeded")
            else:
                await self._move(tx, intent_id, "requires_payment_method", "payment_intent_authentication_failure")

    async def refund(self, tx: Transaction, intent_id: str, amount: int, labels: Mapping[str, str]) -> Record:
        intent = await self._expect(tx, intent_id, "succeeded")
        if amount > intent["amount"] - intent["refunded"]:
            whole = intent["refunded"] == intent["amount"]
            raise Refusal(400, "charge_already_refunded" if whole else "amount_too_large", param="amount")
        (refund,) = await tx.fetch(
            """
            WITH charge AS (UPDATE gateway_intents SET refunded = refunded + $3 WHERE id = $2)
            INSERT INTO gateway_refunds (id, intent_id, amount, labels) VALUES ($1, $2, $3, $4) RETURNING *
            """,
            *(f"re_{secrets.token_hex(12)}", intent_id, amount, json.dumps(labels)),
        )
        return refund

    async def refunds(self, intent_id: str) -> list[Record]:
        return await self.database.fetch("SELECT * FROM gateway_refunds WHERE intent_id = $1", intent_id)

    async def page(self, after: str | None, limit: int) -> list[Record]:
        """Newest first."""
        before = (await self.find(self.database, after))["number"] if after else 2**63 - 1
        return await self.database.fetch(
            "SELECT * FROM gateway_intents WHERE number < $1 ORDER BY number DESC LIMIT $2", before, limit
        )

    async def attempts(self, order_id: str | None) -> list[Record]:
        """The intents that were confirmed and not voided."""
        return await self.database.fetch(
            f"""
            SELECT * FROM gateway_intents WHERE {"order_id = $1" if order_id else "$1::text IS NULL"}
                AND status <> 'canceled' AND (status <> 'requires_payment_method' OR error_code IS NOT NULL)
            ORDER BY number
            """,
            order_id,
        )

    def describe(self, intent: Record, *, expand_charge: bool = False) -> dict[str, Any]:
        succeeded, error = intent["status"] == "succeeded", intent["error_code"]
        charge = {"id": intent["id"].replace("pi_", "ch_"), "object": "charge", "amount_refunded": intent["refunded"]}
        redirect = {"type": "redirect_to_url", "redirect_to_url": {"url": f"{self._url}/3ds/{intent['id']}"}}
        return {
            "id": intent["id"],
            "object": "payment_intent",
            "amount": intent["amount"],
            "amount_received": intent["amount"] if succeeded else 0,
            "currency": intent["currency"],
            "created": int(intent["created_at"].timestamp()),
            "metadata": json.loads(intent["labels"]),
            "status": intent["status"],
            "last_payment_error": error and {"type": "card_error", "code": error},
            "next_action": redirect if intent["status"] == "requires_action" else None,
            "latest_charge": (charge if expand_charge else charge["id"]) if succeeded else None,
        }

    async def _expect(self, tx: Transaction, intent_id: str, *statuses: str) -> Record:
        intent = await self.find(tx, intent_id, lock=True)
        if intent["status"] not in statuses:
            raise Refusal(400, "payment_intent_unexpected_state", payment_intent=self.describe(intent))
        return intent

    async def _move(self, tx: Transaction, intent_id: str, status: str, error_code: str | None = None) -> Record:
        (intent,) = await tx.fetch(
            "UPDATE gateway_intents SET status = $2, error_code = $3 WHERE id = $1 RETURNING *",
            *(intent_id, status, error_code),
        )
        event_id, kind = f"evt_{secrets.token_hex(12)}", f"payment_intent.{_EVENTS.get(status, status)}"
        event = {"id": event_id, "object": "event", "type": kind, "data": {"object": self.describe(intent)}}
        jobs.schedule(tx, "callback", event_id, self.clock.now(), json.dumps(event))
        return intent

    async def _approve_late(self, job: jobs.Job) -> None:
        async with self.database.transaction() as tx:
            if (await self.find(tx, job.key, lock=True))["status"] == "processing":
                await self._move(tx, job.key, "succeeded")

    async def _send_callback(self, job: jobs.Job) -> None:
        self._flags.require_up("gateway")
        headers = {
            "Stripe-Signature": sign(job.payload or "", self._callback_secret),
            "Content-Type": "application/json",
        }
        async with self._http.post(self._callback_url, data=job.payload, headers=headers) as reply:
            if not reply.ok:
                raise Unavailable(f"the callback route: status {reply.status}")


def sign(payload: str, secret: str, timestamp: int | None = None) -> str:
    # The wall clock, since that is what Stripe's SDK checks against.
    timestamp = timestamp or int(time.time())
    return f"t={timestamp},v1={hmac.digest(secret.encode(), f'{timestamp}.{payload}'.encode(), 'sha256').hex()}"
