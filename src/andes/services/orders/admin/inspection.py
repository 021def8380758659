"""The gRPC service through which operations reads orders: search, timelines, statistics and the check."""

from collections.abc import AsyncIterator
from datetime import datetime, timedelta

from grpclib import GRPCError, Status

from andes.platform.crypto.encryption import Keyring
from andes.platform.rpc.conversions import to_message
from andes.platform.runtime.clock import Clock
from andes.services.orders import views
from andes.services.orders.admin import actions, customers, search, timeline, waiting_reasons
from andes.services.orders.domain.refunding import refund_audit
from andes.services.orders.personal_data import PersonalData
from andes.services.orders.repository.orders import OrderRepository
from andes.services.orders.repository.search import SearchRepository
from andes.services.orders.repository.states import StateRepository, StateRow
from andes.services.orders.repository.statistics import StatisticsRepository
from andes.shared.channels import Channels
from andes.shared.phrase_wire import phrase_message
from andes_contracts.enums import RefundOrigin, RefundStatus
from andes_contracts.rpc.andes.inspection import v1
from andes_contracts.rpc.andes.views import v1 as view_messages

# Listing this many orders at the gateway costs about as much as looking one up. One call to Stripe lists 100 charges,
# and the figure is halved because each listed order also costs some work here.
_LISTED_FOR_A_LOOKUP = 50


class OrdersInspection(v1.OrdersInspectionServiceBase):
    def __init__(
        self,
        clock: Clock,
        channels: Channels,
        orders: OrderRepository,
        searches: SearchRepository,
        states: StateRepository,
        statistics: StatisticsRepository,
        keyring: Keyring,
    ) -> None:
        self._clock = clock
        self._channels = channels
        self._orders = orders
        self._search = searches
        self._states = states
        self._statistics = statistics
        self._keyring = keyring

    async def search_orders(self, message: v1.SearchOrdersRequest) -> v1.SearchOrdersResponse:
        page = await search.find_page(self._search, self._channels, message, self._clock.now())
        return v1.SearchOrdersResponse(to_message(view_messages.FoundOrderPage, page))

    async def name_orders(self, message: v1.NameOrdersRequest) -> v1.NameOrdersResponse:
        names = [view_messages.OrderName(*x) for x in (await self._search.external_ids(message.order_ids)).items()]
        return v1.NameOrdersResponse(view_messages.OrderNameList(names))

    async def describe_order(self, message: v1.TimelineRequest) -> v1.OrderDescription:
        if (found := await self._search.in_full(message.order_id)) is None:
            raise GRPCError(Status.NOT_FOUND, "there is no such order")
        order, in_brief, encrypted = found
        steps = await self._orders.steps(order.id)
        person = PersonalData.decrypt(encrypted, self._keyring, order.id).after(order.changes) if encrypted else None
        return v1.OrderDescription(
            entries=list(timeline.entries(order, steps)),
            unshipped_phrase=phrase_message(said) if (said := waiting_reasons.of_unshipped(order)) else None,
            summary=to_message(view_messages.FoundOrder, search.summary(in_brief)),
            order=to_message(view_messages.Order, views.whole(order)),
            customer=to_message(view_messages.CustomerDetails, customers.masked(person)) if person else None,
            actions=actions.available(order, erased=person is None),
            may_ship_unpaid=order.may_ship_unpaid,
        )

    async def count_outcomes(self, message: v1.CountOutcomesRequest) -> v1.CountOutcomesResponse:
        now = self._clock.now()
        return v1.CountOutcomesResponse(
            await self._statistics.outcomes(now, message.spans, message.minutes_each),
            await self._search.count_stuck(now - (message.late or timedelta(0))),
            await self._search.count_late_to_ship(self._channels, now),
        )

    async def list_orders(self, message: v1.ListOrdersRequest) -> AsyncIterator[v1.OrderPage]:
        now = self._clock.now()
        async for page in self._selected(message.selection, message.changed_since):
            yield v1.OrderPage([_state(row, now) for row in page])

    async def _selected(
        self, selection: v1.OrderSelection | None, changed_since: datetime | None
    ) -> AsyncIterator[list[StateRow]]:
        if selection is None:
            listings = [self._states.all()]
        else:
            ranges, order_ids = [(each.first, each.last) for each in selection.ranges], set(selection.order_ids)
            if changed_since:
                order_ids.update(await self._states.active_ids(changed_since, but=ranges))
            listings = [*(self._states.between(*each) for each in ranges), self._states.named(sorted(order_ids))]
        for listing in listings:
            async for page in listing:
                yield page

    async def survey_orders(self, message: v1.SurveyOrdersRequest) -> v1.OrderSurvey:
        now = self._clock.now()
        survey = v1.OrderSurvey(now, await self._states.id_before("~", skip=0))
        if since := message.changed_since:
            survey.placed, survey.busy_since = await self._states.count_placed(since, now), since
            for day in await self._states.active_days(since):
                most = _LISTED_FOR_A_LOOKUP * day.orders
                if await self._states.count_placed(day.first_placed_at, survey.busy_since, most) == most:
                    break
                survey.busy_since = day.first_placed_at
        return survey

    async def find_older_order(self, message: v1.FindOlderOrderRequest) -> v1.FindOlderOrderResponse:
        return v1.FindOlderOrderResponse(await self._states.id_before(message.before_id, message.skip))


def _state(row: StateRow, now: datetime) -> v1.OrderState:
    state = v1.OrderState(
        order_id=row.order_id,
        status=row.status,
        payment_mode=row.payment_mode,
        total=row.total,
        prepaid=row.prepaid,
        currency=row.currency,
        waiting_for=row.waiting_for,
        in_oms=row.in_oms,
        is_imported=row.is_imported,
        units=row.units,
        overdue=max(now - row.due, timedelta(0)),
        refunded="0",
        refunds_promised="0",
        paid_by_staff="0",
        unpaid="0",
    )
    if order := row.whole:
        balance = order.balance
        by_staff = balance.total(RefundStatus.SUCCEEDED, origin=RefundOrigin.STAFF)
        state.refunded = str(balance.total(RefundStatus.SUCCEEDED, origin=RefundOrigin.ANDES) + balance.outside)
        state.refunds_promised = str(balance.sent - by_staff + balance.outside)
        state.paid_by_staff, state.unpaid = str(by_staff), str(balance.unpaid)
        state.due_from_staff, state.debt = str(balance.due_from_staff + order.surplus_owed), str(order.debt)
        asked = order.payment_authorization.capture_amount if order.payment_authorization else None
        if capture := order.charged or asked:
            state.capture, state.is_captured = str(capture), bool(order.charged)
        state.has_shipped = bool(order.shipments)
        state.registered_total = str(order.to_serve.total)
        faults = list(refund_audit.faults(order))
        state.refund_faults, state.refund_fault_phrases = list(map(str, faults)), list(map(phrase_message, faults))
        state.may_ship_unpaid = order.may_ship_unpaid
        state.disputed, state.may_ship_disputed = str(balance.disputed), order.may_ship_disputed
    return state
