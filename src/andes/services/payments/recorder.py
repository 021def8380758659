"""Stores what the gateway says of payments, together with the events and jobs that follow from it."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import structlog

from andes.platform.db.database import Transaction
from andes.platform.events.outbox import NewEvent
from andes.platform.host import Host
from andes.platform.jobs import NewJob
from andes.platform.telemetry.trace import Trace
from andes.services.payments.domain import refunds, results, rules
from andes.services.payments.domain.payments import Attempt, Payment, Role
from andes.services.payments.jobs.kinds import REFUND, refund_job_key
from andes.services.payments.repository import Effects, PaymentRepository

log = structlog.get_logger()

# Takes the payment as it stands under its lock, and the time.
Rule = Callable[[Payment, datetime], Payment]


class PaymentUpdate(NamedTuple):
    order_id: str
    rule: Rule
    trace: Trace
    announce: bool = True


class PaymentRecorder:
    def __init__(self, host: Host, repository: PaymentRepository) -> None:
        self._repository = repository
        self._clock = host.clock
        self._poll_interval = host.backoff.longest

    async def record(self, tx: Transaction, changes: Sequence[PaymentUpdate]) -> list[Payment]:
        stored = await self._repository.lock(tx, {change.order_id for change in changes})
        now, payments, recorded = self._clock.now(), dict(stored), []
        news: list[NewEvent] = []
        looks, to_refund = [], []
        for order_id, rule, order_trace, announce in changes:
            before = payments[order_id]
            after = payments[order_id] = rule(before, now)
            told = results.news(before, after) if announce else []
            for attempt in _new_surplus(before, after):
                log.warning("an order was paid twice, and the second payment is being refunded", orderId=order_id)
                refund = refunds.of_surplus(attempt)
                await self._repository.save_refund(tx, refund, now)
                told += refunds.result_events(refund, after)
                to_refund.append(NewJob(refund_job_key(order_id, refund.refund_id), now, order_trace))
            news += [NewEvent(event, now, order_trace) for event in told]
            if due := rules.next_look(after, now, self._poll_interval):
                looks.append(NewJob(order_id, due, order_trace))
            recorded.append(after)
        await self._repository.save(tx, stored, payments, Effects(news, next_looks=looks))
        await self._repository.ensure_jobs(tx, REFUND, to_refund)
        return recorded


def _new_surplus(before: Payment, after: Payment) -> Iterator[Attempt]:
    for was, attempt in zip(before.attempts, after.attempts, strict=True):
        if attempt.role is Role.SURPLUS and attempt.captured and not was.captured:
            yield attempt
