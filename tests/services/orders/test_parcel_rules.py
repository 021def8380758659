"""The WMS, a store and a carrier tell of the same parcels, in any order."""

from dataclasses import replace
from datetime import timedelta
from itertools import count, permutations

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from andes.services.orders.domain.model import Allocation
from andes.services.orders.domain.shipping import fulfillment, reported_parcels
from andes.services.orders.domain.shipping.reported_parcels import ReportRefused
from andes_contracts import events
from tests.support.orders import NOW, a_paid_order, order_body

_EVENT_IDS = count()


def confirmed(*lines):
    return a_paid_order(order_body(*lines))


def items(units):
    return [events.ShippedItem(sku=sku, quantity=quantity) for sku, quantity in units.items()]


def report(kind, units=None, *, client="store", hours=None, **details):
    event = events.FulfillmentReported(
        **{"client": client, "event_id": f"e{next(_EVENT_IDS)}", "order_id": "ord_1", "type": kind} | details,
        lines=items(units) if units else None,
        occurred_at=None if hours is None else NOW + timedelta(hours=hours),
        received_at=NOW + timedelta(days=2),
    )
    return lambda order: reported_parcels.on_report(order, event)


def wms_dispatch(parcel, units, **details):
    at = {"occurred_at": NOW, "posted_by": NOW}
    event = events.DispatchStarted(order_id="ord_1", shipment_id=parcel, lines=items(units), **at, **details)
    return lambda order: fulfillment.on_dispatch(order, event)


def wms_delivery(parcel):
    event = events.DeliveryConfirmed(order_id="ord_1", shipment_id=parcel, occurred_at=NOW)
    return lambda order: fulfillment.on_delivery(order, event)


def after(order, *rules):
    for rule in rules:
        order = rule(order).order
    return order


def figures(order):
    return order.shipped_units().total(), order.delivered_units().total()


def test_equal_parcels_from_two_locations_are_two_parcels_and_one_that_both_report_is_one():
    split = replace(confirmed(("A", 2)), allocations=(Allocation("1", "X", 1), Allocation("1", "Y", 1)))
    from_x = wms_dispatch("90017", {"A": 1}, location_id="X")
    for store, origins in (("Y", ["X", "Y"]), ("X", ["X"])):
        for history in permutations([from_x, report("DISPATCHED", {"A": 1}, store_id=store)]):
            assert sorted(parcel.store_id for parcel in after(split, *history).shipments) == origins


def test_one_parcel_of_a_larger_order_counts_once_whoever_tells_of_it_first():
    notices = [
        report("DISPATCHED", {"A": 2}, shipment_id="S1"),
        report("DELIVERED", shipment_id="S1"),
        report("DELIVERED", {"A": 2}, client="carrier", shipment_id="C9"),
        wms_dispatch("90017", {"A": 2}),
        wms_delivery("90017"),
    ]
    for history in permutations(notices):
        order, told = confirmed(("A", 5)), []
        for rule in history * 2:
            decision = rule(order)
            order, told = decision.order, told + [type(message) for message in decision.messages]
        assert (figures(order), order.status, order.early_deliveries) == ((2, 2), "DISPATCHED", ())
        assert (len(order.shipments), len(order.deliveries), told.count(events.OrderDispatched)) == (1, 1, 1)


@seed(14)
@settings(max_examples=150, deadline=None, database=None)
@given(
    st.lists(st.dictionaries(st.sampled_from("AB"), st.integers(1, 3), min_size=1), min_size=1, max_size=3), st.data()
)
def test_every_source_telling_of_every_parcel_in_any_order_delivers_each_unit_once(parcels, data):
    order, notices = confirmed(*(line for parcel in parcels for line in parcel.items())), []
    for number, units in enumerate(parcels):
        notices += [
            wms_dispatch(f"W{number}", units),
            wms_delivery(f"W{number}"),
            report("DISPATCHED", units, shipment_id=f"S{number}"),
            report("DELIVERED", units, client="carrier", shipment_id=f"C{number}"),
        ]
    told, ordered = [], order.purchase.units()
    for rule in [*data.draw(st.permutations(notices)), *notices]:
        decision = rule(order)
        order, told = decision.order, [*told, *decision.messages]
        assert order.by_sku(order.shipped_units()) <= ordered
        assert len({parcel.id for parcel in order.shipments}) == len(order.shipments)
    assert (order.status, order.by_sku(order.delivered_units())) == ("DELIVERED", ordered)
    assert sum(isinstance(message, events.OrderDelivered) for message in told) == 1
    assert all(parcel.is_known_to_wms for parcel in order.shipments)


@pytest.mark.parametrize(
    ("notices", "expected"),
    [
        ([report("DISPATCHED", {"A": 2}), report("DISPATCHED", {"A": 2})], (4, 0)),
        ([report("DISPATCHED", {"A": 3}), report("DISPATCHED", {"A": 3})], (3, 0)),
        ([report("DISPATCHED", {"A": 2}, shipment_id="S1"), report("DISPATCHED", {"A": 2}, shipment_id="S1")], (2, 0)),
        ([report("DISPATCHED", {"A": 2}, shipment_id="S1"), report("DISPATCHED", {"A": 3}, shipment_id="S1")], (3, 0)),
        ([report("DISPATCHED", {"A": 2}, shipment_id="S1"), report("DISPATCHED", shipment_id="S1")], (2, 0)),
        ([report("DISPATCHED", {"A": 2}), report("DISPATCHED")], (5, 0)),
        ([report("DISPATCHED", {"A": 2}), wms_dispatch("W", {"A": 3})], (5, 0)),
        ([report("DISPATCHED", {"A": 2}), wms_dispatch("W", {"A": 4})], (4, 0)),
        (
            [report("DISPATCHED", {"A": 2}, tracking_number="1"), wms_dispatch("W", {"A": 2}, tracking_number="2")],
            (4, 0),
        ),
        ([report("DISPATCHED"), wms_dispatch("W", {"A": 2}), wms_delivery("W")], (5, 2)),
        ([report("DISPATCHED"), report("DELIVERED", {"A": 2})], (5, 2)),
        ([report("DISPATCHED", {"A": 2}), report("DELIVERED"), report("DELIVERED")], (2, 2)),
        ([report("DISPATCHED", {"A": 2}), report("COLLECTED")], (5, 5)),
        ([report("COLLECTED", {"A": 2}), report("DISPATCHED", {"A": 2})], (2, 2)),
        ([report("DELIVERED")], (5, 5)),
        ([report("DELIVERED", shipment_id="S2"), report("DISPATCHED", {"A": 2}, shipment_id="S1")], (2, 0)),
        ([wms_dispatch("W", {"A": 5}, tracking_number="1"), report("DELIVERED", tracking_number="2")], (5, 5)),
        (
            [report("DISPATCHED", {"A": 2}, hours=1), report("DISPATCHED", hours=3), report("DELIVERED", hours=2)],
            (5, 2),
        ),
        ([report("DISPATCHED", {"A": 2}), *[report("DELIVERED", hours=1)] * 2, report("DISPATCHED", hours=2)], (5, 2)),
    ],
)
def test_what_is_shipped_and_delivered_of_5_units(notices, expected):
    assert figures(after(confirmed(("A", 5)), *notices)) == expected


@pytest.mark.parametrize(
    ("notices", "reason"),
    [
        ([report("DISPATCHED", {"A": 6})], "fewer units"),
        ([report("DELIVERED", {"a": 1})], "no such SKU"),
        ([report("DISPATCHED", {"A": 3}), report("DISPATCHED", {"A": 4})], "only 2 of this SKU are left"),
        ([report("DISPATCHED", hours=49)], "in the future"),
    ],
)
def test_a_report_that_cannot_be_true_is_refused(notices, reason):
    with pytest.raises(ReportRefused, match=reason):
        after(confirmed(("A", 5)), *notices)


@pytest.mark.parametrize(("hours", "used"), [(5, 5), (None, 48), (-5, 48)])
def test_an_impossible_time_is_replaced_by_that_of_the_report(hours, used):
    (parcel,) = after(confirmed(("A", 5)), report("DISPATCHED", hours=hours)).shipments
    assert parcel.dispatched_at == NOW + timedelta(hours=used)


def test_a_late_dispatch_tells_inventory_when_a_delivered_parcel_really_left():
    order = after(confirmed(("A", 5)), report("DELIVERED", hours=30))
    (told,) = report("DISPATCHED", hours=2)(order).messages
    assert [(parcel.left_at, parcel.lines) for parcel in told.parcels] == [(NOW + timedelta(hours=2), items({"A": 5}))]
