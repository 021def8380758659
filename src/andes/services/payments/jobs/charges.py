"""The job that moves an order's attempts on. It is safe to repeat because it reads their state before it acts.

One job has all the attempts of an order, so they take turns at the gateway.
"""

from functools import partial

import structlog

from andes.platform.crypto.encryption import Unsealer
from andes.platform.host import Host
from andes.platform.jobs import Job
from andes.platform.telemetry import trace
from andes.services.payments.domain import rules
from andes.services.payments.domain.payments import Attempt, Payment
from andes.services.payments.gateways import Gateways
from andes.services.payments.recorder import PaymentRecorder, PaymentUpdate, Rule
from andes.services.payments.repository import PaymentRepository
from andes.shared.payment_gateway import CaptureRefused, Gateway, Intent, KeySpent, State
from andes.shared.payment_methods import Instrument

log = structlog.get_logger()


class ChargeJob:
    def __init__(self, host: Host, repository: PaymentRepository, gateways: Gateways, unsealer: Unsealer) -> None:
        self._database = host.database
        self._repository = repository
        self._recorder = PaymentRecorder(host, repository)
        self._gateways = gateways
        self._unsealer = unsealer

    async def charge(self, job: Job) -> None:
        try:
            await self._advance(await self._repository.find(job.key))
        except KeySpent:
            # New keys are safe, because only the stored intent is ever submitted, and it takes money at most once.
            await self._repository.next_key_round(job.key)
            raise

    async def _advance(self, payment: Payment) -> None:
        numbers = [attempt.number for attempt in payment.attempts]
        for number in numbers:
            payment = await self._refresh(payment, payment.attempt(number))
        for number in numbers:
            if rules.may_submit(payment, payment.attempt(number)):
                async with self._gateways[payment.attempt(number).gateway].turn:
                    payment = await self._submit(payment, number)
            attempt = payment.attempt(number)
            if rules.must_stop(payment, attempt):
                payment = await self._stop(attempt)
            elif attempt.awaits_capture:
                payment = await self._capture(attempt)

    async def _refresh(self, payment: Payment, attempt: Attempt) -> Payment:
        """An attempt that has ended is looked up too, since a decline can turn into an approval."""
        if attempt.state is State.APPROVED:
            return payment
        if attempt.reference:
            return await self._record(attempt, await self._gateway(attempt).look_up(attempt.reference))
        if not attempt.submitted_at:
            return payment
        if intent := await self._gateway(attempt).find(attempt.id):
            return await self._record(attempt, intent)
        # Nothing has changed, but recording that sets the time of the next look.
        return await self._apply(attempt, lambda unchanged, _now: unchanged)

    async def _submit(self, payment: Payment, number: int) -> Payment:
        for earlier in payment.attempts:
            # Some gateways let a declined intent be paid with another card, so we close it first.
            if earlier.number < number and earlier.reference and earlier.state is State.DECLINED:
                payment = await self._stop(earlier)
        attempt = payment.attempt(number)
        gateway = self._gateway(attempt)
        if attempt.reference is None and rules.may_submit(payment, attempt):
            # This is stored before any money can move, so a retry days later knows what to look for.
            payment = await self._record(
                attempt, await gateway.prepare(attempt.charge, attempt.idempotency_key("create"))
            )
            attempt = payment.attempt(number)
        if not rules.may_submit(payment, attempt):
            return payment
        assert attempt.sealed_token is not None
        instrument = Instrument.from_bytes(self._unsealer.unseal(attempt.sealed_token, attempt.order_id))
        key = attempt.idempotency_key("confirm")
        return await self._record(attempt, await gateway.submit(attempt.charge, attempt.reference, instrument, key))

    async def _stop(self, attempt: Attempt) -> Payment:
        reference = attempt.reference
        intent = await self._gateway(attempt).void(reference) if reference else Intent(None, State.VOIDED)
        return await self._apply(attempt, partial(rules.after_void, number=attempt.number, intent=intent))

    async def _capture(self, attempt: Attempt) -> Payment:
        assert attempt.reference is not None
        assert attempt.amount_to_capture is not None
        try:
            intent = await self._gateway(attempt).capture(
                attempt.reference,
                attempt.amount_to_capture,
                attempt.charge.currency,
                attempt.idempotency_key("capture"),
            )
        except CaptureRefused as refusal:
            log.info("the gateway refused a capture", orderId=attempt.order_id, code=refusal.code)
            return await self._apply(
                attempt, partial(rules.after_refused_capture, number=attempt.number, code=refusal.code)
            )
        return await self._record(attempt, intent)

    def _gateway(self, attempt: Attempt) -> Gateway:
        return self._gateways[attempt.gateway].api

    async def _record(self, attempt: Attempt, intent: Intent) -> Payment:
        return await self._apply(attempt, partial(rules.after_intent, number=attempt.number, intent=intent))

    async def _apply(self, attempt: Attempt, rule: Rule) -> Payment:
        change = PaymentUpdate(attempt.order_id, rule, trace.current())
        return await self._database.batched_transaction(self._recorder.record, change)
