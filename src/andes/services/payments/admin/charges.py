"""Reads the gateways' ledgers for the check and reconciliation: whole, by date, or for some orders."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Sequence
from datetime import UTC, datetime
from decimal import Decimal

from andes.services.payments.domain import refunds
from andes.services.payments.domain.payments import Attempt, Role
from andes.services.payments.domain.refunds import RefundState
from andes.services.payments.gateways import Gateways
from andes.services.payments.repository import PaymentRepository
from andes.shared.errors import Unavailable
from andes.shared.payment_gateway import Dispute, DisputeStatus, LedgerByDate, LedgerEntry, State
from andes.shared.phrases import phrase
from andes_contracts.rpc.andes.inspection import v1

_EVER = datetime(2000, 1, 1, tzinfo=UTC)


class ChargeReader:
    def __init__(self, repository: PaymentRepository, gateways: Gateways) -> None:
        self._repository = repository
        self._gateways = gateways

    @property
    def can_select(self) -> bool:
        return all(isinstance(gateway.api, LedgerByDate) for gateway in self._gateways.values())

    async def whole_ledger(self) -> AsyncIterator[list[v1.Charge]]:
        for name, gateway in self._gateways.items():
            disputed = _taken_back(await gateway.api.disputes_since(_EVER))
            async for page in gateway.api.ledger():
                yield await self._ours(name, page, disputed)

    async def by_date(
        self, periods: Sequence[v1.Period], changed_since: datetime | None
    ) -> AsyncIterator[list[v1.Charge]]:
        """The charges that were created in the periods, and the others that the gateway has changed."""
        for name in self._gateways:
            changed = await self._changed(name, changed_since) if changed_since else set()
            for period in periods:
                async for page in self._ledger(name).ledger_between(period.start, period.end):
                    changed -= {entry.reference for entry in page}
                    yield await self._ours_with_disputes(name, page)
            for reference in sorted(changed):
                yield await self._look_up(name, reference)

    async def others(self, asked: v1.FindOtherChargesRequest) -> list[v1.Charge]:
        """The charges of these orders that `by_date` has not given.

        An attempt that took no money is in no ledger. If it was made in a listed period, we need not ask about it.
        """
        wanted = {(each.gateway, each.reference) for each in asked.also} | {
            (attempt.gateway, attempt.reference)
            for attempt in await self._repository.attempts_at_gateways(asked.order_ids)
            if attempt.state is State.APPROVED or not _is_within(attempt.created_at, asked.listed_periods)
        }
        listed, order_ids, found = set(asked.listed_references), set(asked.order_ids), []
        for name, reference in sorted(wanted):
            # A gateway that is no longer configured is skipped, as it is when the whole ledger is read.
            if reference not in listed and name in self._gateways:
                found += await self._look_up(name, reference)
        return [charge for charge in found if charge.order_id in order_ids]

    def _ledger(self, name: str) -> LedgerByDate:
        if not isinstance(gateway := self._gateways[name].api, LedgerByDate):
            raise Unavailable(phrase("gateways.{name} cannot list its ledger by date", name=name))
        return gateway

    async def _changed(self, name: str, since: datetime) -> set[str]:
        """The references of the charges with a new refund or dispute, or whose dispute has ended unnoticed."""
        believed_open = await self._repository.open_disputes(name)
        disputes = await self._gateways[name].api.disputes_since(min([since, *believed_open.values()]))
        return await self._ledger(name).refunded_since(since) | {
            each.reference
            for each in disputes
            if each.opened_at >= since or (each.id in believed_open and each.status is not DisputeStatus.OPEN)
        }

    async def _look_up(self, name: str, reference: str) -> list[v1.Charge]:
        entry = await self._ledger(name).ledger_entry(reference)
        return await self._ours_with_disputes(name, [entry]) if entry else []

    async def _ours_with_disputes(self, name: str, entries: list[LedgerEntry]) -> list[v1.Charge]:
        gateway = self._gateways[name].api
        disputes = [each for entry in entries if entry.is_disputed for each in await gateway.disputes(entry.reference)]
        return await self._ours(name, entries, _taken_back(disputes))

    async def _ours(self, name: str, entries: list[LedgerEntry], disputed: dict[str, Decimal]) -> list[v1.Charge]:
        stored = await self._repository.attempts_by_reference(name, [entry.reference for entry in entries])
        charges = [c for e in entries if (c := await self._our_charge(name, e, stored.get(e.reference)))]
        for charge in (each for each in charges if each.reference in disputed):
            charge.disputed = f"{disputed[charge.reference]:f}"
        return charges

    async def _our_charge(self, name: str, entry: LedgerEntry, attempt: Attempt | None) -> v1.Charge | None:
        # A charge that we stored is ours, even if its metadata was edited or the installation was renamed.
        order_id = entry.order_id or (attempt.order_id if attempt else None)
        if not order_id or (attempt and attempt.role is Role.SURPLUS and await self._is_accounted_for(entry, attempt)):
            return None
        return v1.Charge(
            *(order_id, entry.reference, f"{entry.amount:f}", entry.currency, f"{entry.refunded:f}"),
            is_unnoticed=attempt is not None and attempt.state is not State.APPROVED,
            gateway=name,
            is_unrecorded=attempt is None or attempt.order_id != order_id,
        )

    async def _is_accounted_for(self, entry: LedgerEntry, surplus: Attempt) -> bool:
        """Whether to leave a surplus payment out of the charges, because it is refunded, being refunded or owed.

        If we think that it was refunded and the gateway disagrees, it is listed, and so is seen as a second charge.
        """
        refund = (await self._repository.refunds(surplus.order_id)).get(refunds.surplus_refund_id(surplus))
        if refund is None:
            return False
        return refund.status is not RefundState.SUCCEEDED or bool(
            refund.made_at is None or entry.refunded == entry.amount
        )


def _taken_back(disputes: Iterable[Dispute]) -> dict[str, Decimal]:
    """What open and lost disputes have taken from each charge, by its reference."""
    amounts = defaultdict[str, Decimal](Decimal)
    for dispute in disputes:
        amounts[dispute.reference] += 0 if dispute.status is DisputeStatus.WON else dispute.amount
    return amounts


def _is_within(moment: datetime, periods: Sequence[v1.Period]) -> bool:
    return any((x.start is None or x.start <= moment) and (x.end is None or moment < x.end) for x in periods)
