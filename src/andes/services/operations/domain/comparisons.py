"""How Andes differs from the ERP, the WMS, the gateway and the OMS, and which differences are safe to repair."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from enum import Enum
from typing import NamedTuple

from andes.services.operations.domain import invariants
from andes.services.operations.domain.invariants import Charges, Violation
from andes.shared.errors import Unavailable
from andes.shared.phrase_wire import phrase_message, read_phrase
from andes.shared.phrases import (
    Amount,
    Name,
    Phrase,
    Value,
    joined,
    listed,
    phrase,
    phrase_of,
)
from andes.shared.row_names import price_row
from andes_contracts.enums import OrderStatus
from andes_contracts.rpc.andes.inspection.v1 import CatalogueEntry, Level, OrderState
from andes_contracts.rpc.andes.operations.v1 import Finding


class Repair(Enum):
    REPUBLISH_CATALOGUE = phrase("the ERP is being read again, and what it holds is then published")
    REPUBLISH_STOCK = phrase("the WMS's count was published again")
    RECHECK_CHARGE = phrase("payments looks the charge up again, and it is then refunded")
    RECHECK_REFUNDS = phrase("payments reads the charge's refunds again, and the order then records them")
    REGISTER_AGAIN = phrase("it is being registered again")


class Difference(NamedTuple):
    area: str
    subject: str
    wrong: Phrase
    repair: Repair | None = None
    # What to repair: a SKU with its location, or with its channel and segment. It cannot be parsed from `subject`,
    # because a SKU may hold any separator.
    key: tuple[str, ...] = ()
    # Set if the subject has words in it, and not only ids.
    subject_phrase: Phrase | None = None

    def as_finding(self) -> Finding:
        repair = self.repair.value if self.repair else None
        return Finding(
            *(self.area, self.subject, str(self.wrong), str(repair) if repair else None),
            subject_phrase=phrase_message(self.subject_phrase) if self.subject_phrase else None,
            difference_phrase=phrase_message(self.wrong),
            repair_phrase=phrase_message(repair) if repair else None,
        )


def not_compared(area: str, subject: Phrase, outage: Unavailable) -> Difference:
    wrong = phrase("could not be compared: no answer from {system}", system=phrase_of(outage))
    return Difference(area, str(subject), wrong, subject_phrase=subject)


def of_catalogue(theirs: CatalogueEntry | None, copies: Mapping[str, CatalogueEntry | None]) -> Difference | None:
    """Compares one product or price in the ERP with each service's copy of it."""
    entry = theirs or next(filter(None, copies.values()))

    def difference(wrong: Phrase, repair: Repair | None = None) -> Difference:
        row = price_row(entry.channel, entry.segment, entry.row_key) if entry.is_price else phrase("product")
        subject = joined([entry.sku, " (", row, ")"], "")
        key = (entry.sku, entry.channel, entry.segment, entry.row_key) if entry.is_price else (entry.sku,)
        return Difference("prices", str(subject), wrong, repair, key, subject)

    if theirs and theirs.problem:
        problem = read_phrase(theirs.problem_phrase) if theirs.problem_phrase else theirs.problem
        return difference(phrase("is set aside: {reason}", reason=problem))
    # A file or another adapter may add what the ERP does not have.
    ours = {name: copy for name, copy in copies.items() if theirs or (copy and copy.source == "erp")}
    differing = {name: copy for name, copy in ours.items() if _terms(copy) != _terms(theirs)}
    if not differing:
        return None
    here = listed(
        phrase("{terms} in {service}", terms=_in_words(copy), service=Name(name)) for name, copy in differing.items()
    )
    if theirs:
        wrong = phrase("{here}, but {terms} in the ERP", here=here, terms=_in_words(theirs))
    else:
        wrong = phrase("{here}, but the ERP has no such row", here=here)
    others = {copy.source for copy in differing.values() if copy and copy.is_price and copy.on_sale} - {"erp"}
    if others:
        # Someone set this price outside the ERP on purpose, so a person must decide whether to overwrite it.
        source = min(others) or phrase("another source")
        return difference(phrase("{difference}; it was set by {source}", difference=wrong, source=source))
    return difference(wrong, Repair.REPUBLISH_CATALOGUE)


def _terms(entry: CatalogueEntry | None) -> object:
    """What must be equal in the ERP and in a copy."""
    if entry is None or not entry.on_sale:
        return None
    return (entry.unit_price, entry.currency, entry.valid_to) if entry.is_price else sorted(entry.channels)


def _in_words(entry: CatalogueEntry | None) -> Value:
    if entry is None or not entry.on_sale:
        return phrase("not for sale")
    if entry.is_price:
        price = Amount(Decimal(entry.unit_price), entry.currency)
        return phrase("{price} until {time}", price=price, time=entry.valid_to) if entry.valid_to else price
    if entry.channels == ["*"]:
        return phrase("for sale")
    return phrase("for sale on {channels}", channels=", ".join(sorted(entry.channels)) or phrase("no channel"))


def of_stock(ours: Level | None, theirs: Level | None) -> Difference | None:
    level = ours or theirs
    assert level is not None
    subject, here = f"{level.sku} {level.location_id}", ours.on_hand if ours else None
    place = (level.sku, level.location_id)
    if theirs is None:
        if ours is None or ours.feed != "wms" or not here:
            return None
        wrong = phrase("{count} on hand here, but the WMS has no such row", count=here)
        return Difference("stock", subject, wrong, Repair.REPUBLISH_STOCK, place)
    if theirs.rows > 1:
        return Difference(
            "stock", subject, phrase("the WMS has {count} rows for this SKU and location", count=theirs.rows)
        )
    if theirs.on_hand is None:
        return Difference("stock", subject, phrase("the WMS's row cannot be translated"))
    if here == theirs.on_hand:
        return None
    if here is None:
        wrong = phrase("no count here, but {theirs} in the WMS", theirs=theirs.on_hand)
    else:
        wrong = phrase("{count} on hand here, but {theirs} in the WMS", count=here, theirs=theirs.on_hand)
    return Difference("stock", subject, wrong, Repair.REPUBLISH_STOCK, place)


def of_charges(orders: Sequence[OrderState], charges: Charges) -> Iterator[Difference]:
    def difference(violation: Violation, repair: Repair | None = None) -> Difference:
        return Difference("charges", violation.subject, violation.wrong, repair)

    yield from map(difference, invariants.lost(orders, {}, charges))
    for charged in invariants.wrong_charges(orders, charges):
        # A second charge may be an attempt that was approved late, and whose callback was lost.
        is_late = any(charge.is_unnoticed for charge in charges.get(charged.subject, ()))
        yield difference(charged, Repair.RECHECK_CHARGE if is_late and len(charges[charged.subject]) > 1 else None)
    still_charged = [difference(each, Repair.RECHECK_CHARGE) for each in invariants.unrefunded(orders, charges)]
    yield from still_charged
    unrefunded = {each.subject for each in still_charged}
    for order in orders:
        refunded = sum(Decimal(charge.refunded) for charge in charges.get(order.order_id, ()))
        disputed = sum(Decimal(charge.disputed or 0) for charge in charges.get(order.order_id, ()))
        if order.order_id in unrefunded:
            continue
        if order.waiting_for in (None, *invariants.MONEY_OWED) and refunded != Decimal(order.refunded):
            ours, theirs = Amount(Decimal(order.refunded)), Amount(Decimal(refunded))
            wrong = phrase("has {ours} refunded here, but {theirs} at the gateway", ours=ours, theirs=theirs)
            yield Difference("charges", order.order_id, wrong, Repair.RECHECK_REFUNDS)
        elif disputed != Decimal(order.disputed or 0):
            ours, theirs = Amount(Decimal(order.disputed or 0)), Amount(Decimal(disputed))
            wrong = phrase("has {ours} disputed here, but {theirs} at the gateway", ours=ours, theirs=theirs)
            yield Difference("charges", order.order_id, wrong, Repair.RECHECK_REFUNDS)
        else:
            yield from map(difference, invariants.money_owed([order]))


def of_orders(orders: Sequence[OrderState], in_oms: Mapping[str, OrderState]) -> Iterator[Difference]:
    for order in orders:
        theirs, is_cancelled = in_oms.get(order.order_id), order.status == OrderStatus.CANCELLED
        if order.waiting_for is not None or order.is_imported:
            continue
        total = order.registered_total or order.total
        if theirs is None:
            if order.in_oms and not is_cancelled:
                # Registering one that has shipped could ship it again.
                repair = Repair.REGISTER_AGAIN if order.status == OrderStatus.CONFIRMED else None
                yield Difference(
                    "orders",
                    order.order_id,
                    phrase("is {status} here, but missing from the OMS", status=Name(order.status)),
                    repair,
                )
        elif is_cancelled and order.has_shipped:
            # An OMS may or may not cancel an order whose parcels never arrived.
            continue
        elif (theirs.status == "OPEN") == is_cancelled:
            yield Difference(
                "orders",
                order.order_id,
                phrase(
                    "is {status} here, but {theirs} in the OMS", status=Name(order.status), theirs=Name(theirs.status)
                ),
            )
        elif theirs.total and (Decimal(theirs.total), theirs.currency) != (Decimal(total), order.currency):
            here, there = Amount(Decimal(total), order.currency), Amount(Decimal(theirs.total), theirs.currency)
            yield Difference(
                "orders", order.order_id, phrase("comes to {here} here, but {there} in the OMS", here=here, there=there)
            )
    for order_id in in_oms.keys() - {order.order_id for order in orders}:
        if in_oms[order_id].status == "OPEN":
            yield Difference("orders", order_id, phrase("is in the OMS, but there is no such order here"))
