"""Finds what a restore lost, so that an order that has been charged or refunded is not charged or refunded again."""

from dataclasses import replace
from datetime import datetime
from decimal import Decimal

from andes.platform.admin.restore import events_since, moment_of
from andes.platform.db.database import Transaction
from andes.platform.host import Host
from andes.platform.jobs import NewJob
from andes.platform.telemetry import trace
from andes.services.payments.domain import rules
from andes.services.payments.domain.payments import Attempt, Payment, Role, attempt_at
from andes.services.payments.domain.refunds import Refund, RefundState
from andes.services.payments.gateways import Gateways
from andes.services.payments.jobs.disputes import DisputeSweep
from andes.services.payments.jobs.kinds import CHARGE
from andes.services.payments.recorder import PaymentRecorder, PaymentUpdate
from andes.services.payments.repository import PaymentRepository
from andes.shared.payment_gateway import Intent, State
from andes_contracts import events, topics
from andes_contracts.rpc.andes.operations import v1


class PaymentRecovery(v1.PaymentRecoveryServiceBase):
    def __init__(self, host: Host, repository: PaymentRepository, gateways: Gateways) -> None:
        self._host = host
        self._database = host.database
        self._repository = repository
        self._recorder = PaymentRecorder(host, repository)
        self._gateways = gateways

    async def adopt_intents(self, message: v1.Since) -> v1.AdoptIntentsResponse:
        since, count = moment_of(message), 0
        payers, ended_refunds = await self._read_own_events(since)
        for name, gateway in self._gateways.items():
            async for page in gateway.api.intents_since(since):
                # An intent that was never submitted has moved no money, and never will, since no attempt names it.
                for listed in (each for each in page if each.intent.state is not State.NEW):
                    attempt = attempt_at(name, listed.charge, listed.created_at)
                    async with self._database.transaction() as tx:
                        await self._repository.add_if_new(tx, [(attempt, trace.current())])
                        await self._record(tx, attempt, listed.intent, payers)
                    count += 1
        # An older intent may have been approved since the backup. Until we know that, a replayed refund is refused.
        async for attempt in self._repository.unsettled_attempts():
            assert attempt.reference is not None
            intent = await self._gateways[attempt.gateway].api.look_up(attempt.reference)
            async with self._database.transaction() as tx:
                await self._record(tx, attempt, intent, payers)
        for refund in ended_refunds:
            await self._adopt_refund(refund)
        for name in self._gateways:
            await DisputeSweep(self._host, self._repository, self._gateways).sweep(name)
        return v1.AdoptIntentsResponse(count)

    async def _read_own_events(self, since: datetime) -> tuple[dict[str, int], list[Refund]]:
        """What no gateway can tell us: which attempt we chose to pay each order, and how we ended each refund."""
        payers, ended = {}, []
        async for event in events_since(self._host, topics.PAYMENT_RESULTS, since):
            match event.data:
                case events.PaymentApproved() | events.PaymentAuthorized() as paid:
                    payers[paid.order_id] = paid.attempt or 1
                case events.RefundOwed() as owed:
                    ended.append(Refund(owed.order_id, owed.refund_id, Decimal(owed.amount), RefundState.OWED))
                case events.RefundSucceeded(amount=str(amount)) as made:
                    refund = Refund(made.order_id, made.refund_id, Decimal(amount), RefundState.SUCCEEDED)
                    ended.append(
                        replace(refund, sent_at=event.time, reference=made.reference, made_at=made.occurred_at)
                    )
        return payers, ended

    async def _adopt_refund(self, refund: Refund) -> None:
        async with self._database.transaction() as tx:
            payment = (await self._repository.lock(tx, [refund.order_id])).get(refund.order_id)
            if payment is None or payment.payer is None:
                return
            keeps_ids = self._gateways[payment.payer.gateway].capabilities.keeps_refund_ids
            if keeps_ids and refund.status is RefundState.SUCCEEDED:
                # The replayed command will find this refund at the gateway, and learn whether it has failed since.
                return
            stored = (await self._repository.locked_refunds(tx, refund.order_id)).get(refund.refund_id)
            if stored is None or stored.status is RefundState.PENDING:
                await self._repository.save_refund(tx, refund, self._host.clock.now())

    async def _record(self, tx: Transaction, attempt: Attempt, intent: Intent, payers: dict[str, int]) -> None:
        """Records the intent without publishing an event, since an order that lacks its answer asks again."""
        order_id, number = attempt.order_id, attempt.number

        def rule(payment: Payment, now: datetime) -> Payment:
            after = rules.after_intent(payment, now, number, intent)
            if after.payer and not payment.payer and payers.get(order_id, number) != number:
                # The gateway lists attempts in its own order, which need not be the one in which they were paid.
                return after.changed(replace(after.payer, role=Role.SURPLUS))
            return after

        (payment,) = await self._recorder.record(tx, [PaymentUpdate(order_id, rule, trace.current(), announce=False)])
        if rules.has_work(payment):
            await self._repository.schedule_jobs(
                tx, CHARGE, [NewJob(order_id, self._host.clock.now(), trace.current())]
            )
