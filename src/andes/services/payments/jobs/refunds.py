"""The jobs that make and follow refunds, which are safe to repeat because they read the gateway's lists first."""

from dataclasses import replace
from datetime import timedelta

import structlog

from andes.platform.db.database import Transaction
from andes.platform.events.outbox import NewEvent
from andes.platform.host import Host
from andes.platform.jobs import Job, NewJob
from andes.platform.telemetry import trace
from andes.services.payments.domain import disputes, refunds
from andes.services.payments.domain.payments import Attempt, Payment
from andes.services.payments.domain.refunds import MoneyBack, Refund, RefundState, RefundStep
from andes.services.payments.domain.rules import IN_DOUBT_FOR, SLOW_POLLING
from andes.services.payments.gateways import Gateways
from andes.services.payments.jobs.kinds import CHARGE, RECHECK_REFUNDS, REFUND, refund_job_key
from andes.services.payments.repository import PaymentRepository
from andes.shared.payment_gateway import DisputeStatus, KeySpent, RefundOutcome, State
from andes_contracts.topics import PaymentResultsData

log = structlog.get_logger()


class RefundJobs:
    def __init__(self, host: Host, repository: PaymentRepository, gateways: Gateways) -> None:
        self._database = host.database
        self._repository = repository
        self._clock = host.clock
        self._gateways = gateways
        # Callbacks can be lost, so a pending refund is also looked up this often.
        self._poll_interval = host.backoff.longest

    async def refund(self, job: Job) -> None:
        order_id, refund_id = job.key.split(" ", 1)
        refund = (await self._repository.refunds(order_id))[refund_id]
        if refund.status is not RefundState.PENDING:
            return
        payment = await self._repository.find(order_id)
        attempt = refunds.attempt_of(refund, payment)
        # A gateway forgets an idempotency key, or has none, so these lists are also what makes a late retry safe.
        found = await self._list_at_gateway(attempt)
        async with self._database.transaction() as tx:
            stored, found = await self._record_lists(tx, payment, attempt, found)
            if not await self._should_send(tx, payment, stored[refund_id], found):
                return
            refund = replace(stored[refund_id], sent_at=self._clock.now())
            await self._repository.save_refund(tx, refund, self._clock.now())
        await self._send(payment, attempt, refund)

    async def recheck(self, job: Job) -> None:
        """Finds an order's disputes, its refunds that were made outside Andes, and ours that have ended or failed."""
        payment = await self._repository.find(job.key)
        for attempt in (each for each in payment.attempts if each.reference):
            found = await self._list_at_gateway(attempt)
            if not found.refunds and not found.disputes:
                continue
            async with self._database.transaction() as tx:
                if attempt.state is State.APPROVED:
                    await self._record_lists(tx, payment, attempt, found, repeat=True)
                else:
                    # Only money that was taken can go back, so we missed its approval.
                    # The orders service must hear of the approval first.
                    await self._repository.ensure_jobs(tx, CHARGE, [self._job(job.key, timedelta(0))])
                    await self._repository.repeat_jobs(tx, RECHECK_REFUNDS, [self._job(job.key, self._poll_interval)])

    async def _list_at_gateway(self, attempt: Attempt) -> MoneyBack:
        assert attempt.reference is not None
        gateway = self._gateways[attempt.gateway].api
        listed = await gateway.refunds(attempt.reference, attempt.charge.currency)
        return MoneyBack(listed, await gateway.disputes(attempt.reference))

    async def _send(self, payment: Payment, attempt: Attempt, sent: Refund) -> None:
        assert attempt.reference is not None
        try:
            outcome = await self._gateways[attempt.gateway].api.refund(
                attempt.reference, sent.refund_id, sent.amount, attempt.charge.currency, sent.idempotency_key
            )
        except KeySpent:
            async with self._database.transaction() as tx:
                refund = (await self._lock(tx, sent.order_id))[sent.refund_id]
                await self._repository.save_refund(tx, replace(refund, key_round=sent.key_round + 1), self._clock.now())
                await self._run_again(tx, refund, IN_DOUBT_FOR)
            return
        if outcome.failure_code or outcome.owed:
            await self._record_refusal(payment, attempt, sent, outcome)
            return
        async with self._database.transaction() as tx:
            refund = (await self._lock(tx, sent.order_id))[sent.refund_id]
            await self._record(tx, payment, refund, refunds.after_outcome(refund, outcome, self._clock.now()))
            if outcome.pending:
                await self._run_again(tx, refund, self._poll_interval)

    async def _record_refusal(self, payment: Payment, attempt: Attempt, sent: Refund, outcome: RefundOutcome) -> None:
        # We read the lists again, because a refund or a dispute since our first look may be the refusal's cause.
        found = await self._list_at_gateway(attempt)
        async with self._database.transaction() as tx:
            stored, found = await self._record_lists(tx, payment, attempt, found)
            refund, now = stored[sent.refund_id], self._clock.now()
            if refund != sent:
                # It has ended meanwhile, or another run of this job has sent it again and may yet succeed.
                await self._run_again(tx, refund, self._poll_interval)
                return
            # The gateway would answer the same key with the same refusal, even once its cause is gone.
            refused = replace(refund, sent_at=None, key_round=refund.key_round + 1)
            await self._repository.save_refund(tx, refused, now)
            if await self._should_send(tx, payment, refused, found):
                await self._record(tx, payment, refused, refunds.after_outcome(refused, outcome, now))

    async def _should_send(self, tx: Transaction, payment: Payment, refund: Refund, found: MoneyBack) -> bool:
        """Whether the refund still has to be sent. If it is pending but must not be, this ends it or polls it later."""
        if refund.status is not RefundState.PENDING:
            return False
        attempt = refunds.attempt_of(refund, payment)
        can = self._gateways[attempt.gateway].capabilities.methods[attempt.method].refunds
        match refunds.next_step(refund, attempt, found, can, self._clock.now()):
            case RefundStep.SEND:
                return True
            case RefundStep.WAIT:
                await self._run_again(tx, refund, self._poll_interval)
            case RefundStep.WAIT_FOR_DISPUTE:
                await self._run_again(tx, refund, self._poll_interval * SLOW_POLLING)
            case Refund() as changed:
                await self._record(tx, payment, refund, changed)
                await self._run_again(tx, changed, timedelta(0))
        return False

    async def _lock(self, tx: Transaction, order_id: str) -> dict[str, Refund]:
        """The lock on the payment covers its refunds and disputes."""
        await self._repository.lock(tx, [order_id])
        return await self._repository.locked_refunds(tx, order_id)

    async def _record_lists(
        self, tx: Transaction, payment: Payment, attempt: Attempt, found: MoneyBack, *, repeat: bool = False
    ) -> tuple[dict[str, Refund], MoneyBack]:
        """Records what the gateway lists. Returns the attempt's refunds, and the lists with our own refunds marked.

        With `repeat`, each earlier failure is also published again.
        """
        everything, now = await self._lock(tx, attempt.order_id), self._clock.now()
        stored = {key: r for key, r in everything.items() if refunds.attempt_of(r, payment).number == attempt.number}
        if not self._gateways[attempt.gateway].capabilities.keeps_refund_ids:
            found = found._replace(refunds=refunds.claim_by_amount(found.refunds, stored.values()))
        await self._publish(tx, refunds.outside_refund_events(attempt, found.refunds))
        has_ended = await self._record_disputes(tx, attempt, found)
        for each in found.refunds:
            if each.refund_id is None:
                continue
            if each.refund_id not in stored and not each.outcome.failure_code:
                # A restore lost our record of it. The orders service either has its answer, or will ask again.
                continue
            before = stored.get(each.refund_id) or Refund(attempt.order_id, each.refund_id, each.amount)
            stored[each.refund_id] = refunds.after_outcome(before, replace(each.outcome, reference=each.reference), now)
            await self._record(tx, payment, before, stored[each.refund_id])
            if repeat and before.status is RefundState.FAILED:
                await self._publish(tx, refunds.result_events(before, payment))
        for refund in stored.values():
            await self._record(tx, payment, refund, refunds.after_paid_by_hand(refund, attempt, found))
            if has_ended:
                await self._run_again(tx, refund, timedelta(0))
        return stored, found

    async def _record_disputes(self, tx: Transaction, attempt: Attempt, found: MoneyBack) -> bool:
        """Returns whether one of them has just ended, so that the refunds that waited for it can go on."""
        if not found.disputes:
            return False
        stored, has_ended = await self._repository.locked_disputes(tx, attempt.order_id), False
        for seen in found.disputes:
            dispute = disputes.after_look_up(stored.get(seen.id), attempt, seen, self._clock.now())
            if is_news := dispute != stored.get(seen.id):
                await self._repository.save_dispute(tx, dispute)
            # Unchanged disputes are published too, since an order that missed one would keep asking to refund too much.
            await self._publish(tx, [disputes.result_event(dispute, attempt)])
            has_ended |= is_news and dispute.status is not DisputeStatus.OPEN
        return has_ended

    async def _record(self, tx: Transaction, payment: Payment, before: Refund, refund: Refund) -> None:
        if refund != before:
            await self._repository.save_refund(tx, refund, self._clock.now())
        if refund.status is not before.status:
            await self._publish(tx, refunds.result_events(refund, payment))
            if refund.status is RefundState.FAILED:
                log.error("refund failed", alert=True, orderId=refund.order_id, code=refund.failure_code)

    async def _run_again(self, tx: Transaction, refund: Refund, wait: timedelta) -> None:
        if refund.status is RefundState.PENDING:
            key = refund_job_key(refund.order_id, refund.refund_id)
            await self._repository.repeat_jobs(tx, REFUND, [self._job(key, wait)])

    def _job(self, key: str, wait: timedelta) -> NewJob:
        return NewJob(key, self._clock.now() + wait, trace.current())

    async def _publish(self, tx: Transaction, events: list[PaymentResultsData]) -> None:
        await self._repository.publish(tx, [NewEvent(event, self._clock.now(), trace.current()) for event in events])
