"""The event handlers: results from payments and the OMS, parcels from the WMS, and commands from flows."""

from collections.abc import Sequence
from functools import partial

from andes.platform.db.database import Transaction
from andes.platform.events.envelope import Event
from andes.platform.runtime.clock import Clock
from andes.platform.telemetry import trace
from andes.services.orders.domain.decision import CommandRefused
from andes.services.orders.domain.incoming_events import IncomingEvent
from andes.services.orders.domain.requests import flow_commands, lookup
from andes.services.orders.fulfillment_reports import FulfillmentReports
from andes.services.orders.repository.flow_commands import FlowCommandRepository
from andes.services.orders.repository.orders import OrderRepository
from andes.services.orders.saga import Input, Saga, input_from
from andes.shared.oms_capabilities import OmsCapabilities
from andes_contracts import events
from andes_contracts.enums import CommandOutcome
from andes_contracts.topics import FulfillmentData, OrderAnswersData, OrderCommandsData

_STEPS = {
    events.RefundOrder: "RefundRequested",
    events.ReturnGoods: "RefundRequested",
    events.CancelOrder: "CancellationRequestedByPartner",
    events.CancelOrderLines: "ChangeRequested",
}


class SagaConsumer:
    def __init__(self, saga: Saga) -> None:
        self._saga = saga

    async def handle(self, tx: Transaction, received: Sequence[Event[IncomingEvent]]) -> None:
        """Takes the answers to saga step 6, from payments, and to step 8, from the OMS adapter."""
        await self._saga.decide(tx, [input_from(event.data) for event in received])


class FulfillmentConsumer:
    def __init__(self, reports: FulfillmentReports) -> None:
        self._reports = reports

    async def handle(self, tx: Transaction, received: Sequence[Event[FulfillmentData]]) -> None:
        await self._reports.apply_from_log(tx, received)


class FlowCommandConsumer:
    """Answers flows. A command takes effect once, and a final answer stays the same however often it is asked for."""

    def __init__(
        self, clock: Clock, orders: OrderRepository, commands: FlowCommandRepository, saga: Saga, oms: OmsCapabilities
    ) -> None:
        self._clock = clock
        self._orders = orders
        self._commands = commands
        self._oms = oms
        self._saga = saga

    async def handle(self, tx: Transaction, received: Sequence[Event[OrderCommandsData]]) -> None:
        await self._orders.lock(tx, {event.data.order_id for event in received})
        for event in received:
            with trace.following(event.trace):
                await self._commands.publish(tx, self._clock.now(), await self._answer(tx, event.data))

    async def _answer(self, tx: Transaction, command: OrderCommandsData) -> OrderAnswersData:
        order = await self._orders.find_in_transaction(tx, command.order_id)
        if order is None or order.partner_id != command.partner_id:
            return flow_commands.refusal(command, "ORDER_NOT_FOUND")
        if isinstance(command, events.LookUpOrder):
            return lookup.look_up(order, command, self._clock.now())
        known = await self._commands.find(tx, command.command_id)
        if known and known.final_answer:
            return known.final_answer
        answer = flow_commands.answer(command, order) if known else await self._carry_out(tx, command)
        is_final = answer.outcome != CommandOutcome.PENDING
        if is_final or not known:
            await self._commands.save(tx, command.command_id, answer if is_final else None)
        return answer

    async def _carry_out(self, tx: Transaction, command: flow_commands.Command) -> flow_commands.Answer:
        if isinstance(command, events.CancelOrderLines) and not self._oms.cancel_lines:
            return flow_commands.refusal(command, "OMS_CANNOT_CANCEL_LINES")
        step = Input(command.order_id, _STEPS[type(command)], partial(flow_commands.execute, command))
        try:
            await self._saga.decide(tx, [step])
        except CommandRefused as refused:
            return flow_commands.refusal(command, refused.args[0])
        order = await self._orders.find_in_transaction(tx, command.order_id)
        assert order is not None
        return flow_commands.answer(command, order)
