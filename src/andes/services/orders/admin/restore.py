"""After a restore from a backup: rebuilds lost orders from their events, and replays what all orders missed."""

import json
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Mapping
from datetime import datetime
from functools import partial
from itertools import groupby

from andes.platform.admin.restore import events_since, moment_of, replay
from andes.platform.events import envelope
from andes.platform.events.transport import Message
from andes.platform.host import Host
from andes.services.orders.domain import allocations, restore
from andes.services.orders.domain.decision import Decision
from andes.services.orders.domain.model import UNCONFIRMED, Order
from andes.services.orders.domain.restore import History
from andes.services.orders.repository.orders import Effects, NewOrder, OrderRepository
from andes.services.orders.repository.restore import RestoreRepository
from andes.services.orders.saga import Input, Saga
from andes.shared.channels import Channels
from andes_contracts import events, topics
from andes_contracts.base import Model
from andes_contracts.enums import CancellationReason
from andes_contracts.rpc.andes.operations import v1

_BATCH_SIZE = 200
_RECOVERED = "RecoveredAfterARestore"


class OrderRestore(v1.OrderRecoveryServiceBase):
    def __init__(
        self, host: Host, channels: Channels, orders: OrderRepository, repository: RestoreRepository, saga: Saga
    ) -> None:
        self._host = host
        self._database = host.database
        self._channels = channels
        self._orders = orders
        self._repository = repository
        self._saga = saga

    async def recover_orders(self, message: v1.Since) -> AsyncIterator[v1.RecoveryNote]:
        host, since, results = self._host, moment_of(message), topics.PAYMENT_RESULTS.address
        histories = await self._read_histories(since)
        async for note in self._rebuild_lost_orders(histories, since):
            yield note
        await replay(host, results, since)
        await self._decide(histories, restore.with_early_cancellations, lambda _: "ChangeRequested")
        await self._decide(
            histories, restore.after_payment, lambda p: "StockConfirmed" if p.was_confirmed else "GivenUp"
        )
        await self._replay_in_time_order(
            since, [t for t in topics.ALL if t.address in host.consumers and _is_by_order(t)]
        )
        await self._decide(histories, restore.finish_cancellation, lambda _: "StockReleased")
        # Payment results are replayed again, because the refunds that they answer were only recreated just above.
        await replay(host, results, since, again=True)
        await self._decide(histories, restore.with_staff_actions, lambda _: "RefundsSettled")
        await self._drop_repeated_events(histories)
        # Whatever is still unanswered is asked for as soon as work resumes.
        await self._repository.move_all_timers(host.clock.now())
        async for note in self._report_recovered(since):
            yield note
        async for note in self._report_lost_addresses(histories):
            yield note

    async def list_promises(self, message: v1.Since) -> AsyncIterator[v1.Promises]:
        async for order_ids in self._repository.ids_changed_or_waiting(moment_of(message), _BATCH_SIZE):
            async with self._database.transaction() as tx:
                orders = await self._orders.lock(tx, order_ids)
            yield v1.Promises([_promise(order) for order, _ in orders.values()])

    async def _read_histories(self, since: datetime) -> dict[str, History]:
        histories: dict[str, History] = defaultdict(History)
        async for event in events_since(self._host, topics.ORDER_EVENTS, since):
            histories[event.data.order_id].add(event.data, event.time, event.trace)
        async for command in events_since(self._host, topics.PAYMENT_COMMANDS, since):
            if isinstance(command.data, events.ChargePayment) and command.data.order_id in histories:
                histories[command.data.order_id].add_charge(command.data)
        async for sent in events_since(self._host, topics.OMS_COMMANDS, since):
            if isinstance(sent.data, events.AdoptOmsOrder):
                histories[sent.data.order_id].add_import(sent.data, sent.time, sent.trace)
        async for answer in events_since(self._host, topics.OMS_EVENTS, since):
            # An event with a sequence comes from the OMS's own log, so it does not prove that we reserved the stock.
            if isinstance(answer.data, events.OmsOrderRegistered) and answer.data.sequence is None:
                histories[answer.data.order_id].was_registered = True
        return dict(histories)

    async def _rebuild_lost_orders(
        self, histories: Mapping[str, History], since: datetime
    ) -> AsyncIterator[v1.RecoveryNote]:
        accepted = [order_id for order_id, known in histories.items() if known.accepted]
        lost: dict[str, events.RegisterOrder | None] = dict.fromkeys(await self._repository.missing(accepted))
        async for command in events_since(self._host, topics.OMS_COMMANDS, since):
            if isinstance(command.data, events.RegisterOrder) and command.data.order_id in lost:
                lost[command.data.order_id] = command.data
            if isinstance(command.data, events.RegisterOrder) and command.data.order_id in histories:
                known = histories[command.data.order_id]
                known.registration = command.data if known.may_have_waited else None
        for order_id, registration in lost.items():
            known = histories[order_id]
            assert known.accepted
            event, at, following = known.accepted
            held_for = self._channels[event.channel].reservation_time_for(event.payment_method)
            order = restore.order_from(known, registration, at + held_for)
            async with self._database.transaction() as tx:
                placed_again = await self._orders.find_by_external_id(tx, order.partner_id, order.external_order_id)
                if not placed_again:
                    first_step = "Imported" if order.is_imported else "Accepted"
                    steps = [(order_id, first_step, at), (order_id, _RECOVERED, self._host.clock.now())]
                    await self._orders.insert(tx, [NewOrder(order, None, following)], Effects(steps))
            if placed_again:
                text = f"{_named(order)} was lost, and has been placed again as {placed_again.id}. Stop one of them."
                yield v1.RecoveryNote(text, v1.NoteKind.UNSETTLED)

    async def _decide(
        self,
        histories: Mapping[str, History],
        rule: Callable[[History, Order, datetime], Decision],
        name: Callable[[History], str],
    ) -> None:
        order_ids = list(histories)
        for start in range(0, len(order_ids), _BATCH_SIZE):
            async with self._database.transaction() as tx:
                here = await self._orders.lock(tx, order_ids[start : start + _BATCH_SIZE])
                await self._saga.decide(
                    tx, [Input(key, name(histories[key]), partial(rule, histories[key])) for key in here]
                )

    async def _replay_in_time_order(self, since: datetime, wanted: list[topics.Topic[Model]]) -> None:
        """Merges the topics by time, since a return needs its delivery first. Each key's events keep their order."""
        timed: list[tuple[datetime, Message]] = []
        for topic in wanted:
            latest: dict[str | None, datetime] = {}
            async for event in events_since(self._host, topic, since):
                latest[event.message.key] = at = max(event.time, latest.get(event.message.key, since))
                timed.append((at, event.message))
        timed.sort(key=lambda pair: pair[0])
        for address, run in groupby((message for _, message in timed), key=lambda message: message.topic):
            messages = list(run)
            for start in range(0, len(messages), _BATCH_SIZE):
                await self._host.consumers[address].apply(messages[start : start + _BATCH_SIZE])
        for topic in topics.ALL:
            if topic.address in self._host.consumers and not _is_by_order(topic):
                await replay(self._host, topic.address, since)

    async def _drop_repeated_events(self, histories: Mapping[str, History]) -> None:
        """Edits the events that the replay has put in the outbox, where they stay while the relay is paused.

        Events that partners already got are deleted. The rest get later sequence numbers than those, because a partner
        would otherwise discard them as repeats.
        """
        last = {order_id: known.last_sequence for order_id, known in histories.items()}
        address, after = topics.ORDER_EVENTS.address, 0
        while rows := await self._repository.outbox_page(address, after, _BATCH_SIZE):
            async with self._database.transaction() as tx:
                for after, key, payload in rows:
                    event = envelope.decode(topics.ORDER_EVENTS, Message(address, key, payload)).data
                    if key in histories and restore.content_digest(event) in histories[key].published:
                        await self._repository.delete_from_outbox(tx, after)
                    elif key in histories:
                        document = json.loads(payload)
                        document["data"]["sequence"] = last[key] = max(event.sequence, last[key] + 1)
                        await self._repository.replace_in_outbox(tx, after, json.dumps(document).encode())
        pairs = list(last.items())
        for start in range(0, len(pairs), _BATCH_SIZE):
            async with self._database.transaction() as tx:
                await self._repository.raise_sequences(tx, pairs[start : start + _BATCH_SIZE])

    async def _report_lost_addresses(self, histories: Mapping[str, History]) -> AsyncIterator[v1.RecoveryNote]:
        for order_id, known in histories.items():
            order = await self._orders.find(order_id) if known.changes else None
            if order and restore.has_lost_its_new_address(known, order):
                text = (
                    f"{_named(order)} has lost its change of address. Unless it has shipped, have it asked for again."
                )
                yield v1.RecoveryNote(text, v1.NoteKind.LOSS)

    async def _report_recovered(self, since: datetime) -> AsyncIterator[v1.RecoveryNote]:
        """Reads the recovered orders from the database, so that a run that is repeated still reports them all."""
        for order_id in await self._repository.ids_with_step(_RECOVERED, since):
            order = await self._orders.find(order_id)
            assert order is not None
            if order.purchase.lines and (order.oms_order_id or order.cancellation_reason):
                yield v1.RecoveryNote(f"{_named(order)} is recovered, as {order.status}.", v1.NoteKind.PROGRESS)
            elif order.purchase.sale:
                text = f"{_named(order)} is recovered, but its address is lost. Have its partner send it again."
                yield v1.RecoveryNote(text, v1.NoteKind.LOSS)
            elif order.purchase.lines:
                text = f"{_named(order)} is recovered, but its address is lost. Unless the OMS has it, cancel it."
                yield v1.RecoveryNote(text, v1.NoteKind.LOSS)
            else:
                text = f"{_named(order)} was lost before it was confirmed. It is cancelled, and any charge refunded."
                yield v1.RecoveryNote(text, v1.NoteKind.LOSS)


def _is_by_order(topic: topics.Topic[Model]) -> bool:
    return topic.key == "order_id"


def _named(order: Order) -> str:
    return f"{order.id} ({order.partner_id}'s {order.external_order_id})"


def _promise(order: Order) -> v1.Promise:
    is_pending = order.status in UNCONFIRMED
    reserved, cancelled = allocations.by_place(order), allocations.standing(order).cancelled
    # Undelivered units have left the store, so they are not released. They stay reserved until a count excludes them.
    is_released = order.cancellation_reason not in (None, CancellationReason.UNDELIVERED)
    return v1.Promise(
        order_id=order.id,
        channel=order.purchase.channel,
        status="RELEASED" if is_released else "HELD" if is_pending else "CONFIRMED",
        expires_at=order.reservation_expires_at,
        lines=[v1.PromisedUnits(*at, reserved[at], cancelled[at]) for at in reserved | cancelled],
        is_sold=order.purchase.sale is not None,
    )
