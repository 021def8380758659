"""Records the orders service's commands to charge, void, capture and refund, and leaves the gateway calls to jobs."""

from datetime import datetime

from andes.platform.db.database import Transaction
from andes.platform.events.envelope import Event, Undeliverable
from andes.platform.events.outbox import NewEvent
from andes.platform.jobs import NewJob
from andes.platform.runtime.clock import Clock
from andes.services.payments.domain import refunds, results, rules
from andes.services.payments.domain.payments import Payment
from andes.services.payments.domain.refunds import Refund, RefundState
from andes.services.payments.jobs.kinds import RECHECK_REFUNDS, REFUND, refund_job_key
from andes.services.payments.repository import Effects, PaymentRepository
from andes.shared.phrases import phrase
from andes_contracts.events import CaptureFailed, CapturePayment, ChargePayment, RefundPayment, VoidPayment
from andes_contracts.topics import PaymentCommandsData, PaymentResultsData


class PaymentCommandConsumer:
    def __init__(self, clock: Clock, repository: PaymentRepository) -> None:
        self._repository = repository
        self._clock = clock

    async def handle(self, tx: Transaction, commands: list[Event[PaymentCommandsData]]) -> None:
        now = self._clock.now()
        opened = [
            (rules.new_attempt(command.data, now), command.trace)
            for command in commands
            if isinstance(command.data, ChargePayment | VoidPayment)
        ]
        await self._repository.add_if_new(tx, opened)
        stored = await self._repository.lock(tx, {command.data.order_id for command in commands})
        payments, answers = dict(stored), list[NewEvent]()
        charges, to_refund, rechecks = [], [], []
        for command in commands:
            order_id = command.data.order_id
            if order_id not in payments:
                raise Undeliverable(phrase("a refund or a capture for an order that was never charged"))
            if isinstance(command.data, RefundPayment):
                refund = await self._find_or_add_refund(tx, payments[order_id], command.data, now)
                told = refunds.result_events(refund, payments[order_id])
                if refund.status is RefundState.PENDING:
                    to_refund.append(NewJob(refund_job_key(order_id, refund.refund_id), now, command.trace))
                elif refund.status is RefundState.SUPERSEDED:
                    # Orders asked again, so it may have missed the events about the outside refunds. Resend them.
                    rechecks.append(NewJob(order_id, now, command.trace))
            else:
                payments[order_id], told = _obey(payments[order_id], command.data)
                if rules.has_work(payments[order_id]):
                    charges.append(NewJob(order_id, now, command.trace))
            answers += [NewEvent(answer, now, command.trace) for answer in told]
        await self._repository.save(tx, stored, payments, Effects(answers, charges=charges))
        await self._repository.ensure_jobs(tx, RECHECK_REFUNDS, rechecks)
        await self._repository.ensure_jobs(tx, REFUND, to_refund)

    async def _find_or_add_refund(
        self, tx: Transaction, payment: Payment, command: RefundPayment, now: datetime
    ) -> Refund:
        earlier = await self._repository.locked_refunds(tx, payment.order_id)
        refund = earlier.get(command.refund_id)
        if refund is None:
            refund = refunds.new_refund(payment, command, earlier.values())
            await self._repository.save_refund(tx, refund, now)
        return refund


def _obey(
    payment: Payment, command: ChargePayment | VoidPayment | CapturePayment
) -> tuple[Payment, list[PaymentResultsData]]:
    """Applies a command, and answers with the payment's current state, since an earlier answer may have been lost."""
    if isinstance(command, CapturePayment):
        if payment.payer is None:
            return payment, [CaptureFailed(order_id=payment.order_id, failure_code="not_authorized")]
        payment = rules.on_capture(payment, command)
        return payment, results.standing(payment)
    if isinstance(command, VoidPayment):
        payment = rules.on_void(payment, command)
    return payment, results.standing(payment, command.attempt or 1)
