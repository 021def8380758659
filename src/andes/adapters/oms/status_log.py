"""Follows the OMS's log of status changes, and translates them into events."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from typing import Any

from andes.adapters.kit import Fields, OmsDriver, Row, Rows, StatusChange, Undeliverable
from andes.adapters.kit.driver import resume, safe_code
from andes.adapters.kit.fulfillment_statuses import FULFILLMENT_MEANINGS
from andes.adapters.kit.mapping.expressions import number
from andes.adapters.oms import repository
from andes.platform.db.database import Database
from andes.shared.phrases import phrase
from andes_contracts import events
from andes_contracts.topics import OmsEventsData

_FIXED = "/status-log entries[-1].seq"


class StatusLog:
    def __init__(self, driver: OmsDriver, database: Database | None = None) -> None:
        """Without the database, as in a probe, no order is known to have been imported."""
        self._database = database
        self._driver = driver
        self._names = {name: driver.field_names.get(name, name) for name in StatusChange._fields}
        self.fields = tuple(self._names.values())

    async def fetch(self, cursor: Any) -> Rows:
        changes, after, has_more = await resume(self._driver.changes, self._driver.log_name, cursor, fixed_log=_FIXED)
        # An empty reference is that of an order from another source.
        return Rows([self._row(x) for x in await self._with_our_ids(changes) if x.order_id != ""], after, has_more)

    async def _with_our_ids(self, changes: Sequence[StatusChange]) -> Sequence[StatusChange]:
        """Gives each change of an imported order our id for that order."""
        others = {x.oms_order_id for x in changes if x.oms_order_id and not str(x.order_id).startswith("ord_")}
        if not others or self._database is None:
            return changes
        ours = await repository.imported(self._database, [str(each) for each in others if "\0" not in str(each)])
        return [x._replace(order_id=ours.get(str(x.oms_order_id), x.order_id)) for x in changes]

    def _row(self, change: StatusChange) -> Row:
        values = change._asdict() | {
            "code": change.code and safe_code(change.code),
            "lines": json.dumps(list(change.lines), default=str),
        }
        fields = {self._names[name]: value for name, value in values.items() if value is not None}
        return Row(str(change.order_id), fields, self._driver.context.clock.now())

    def translate(self, row: Fields) -> Iterator[OmsEventsData | events.FulfillmentReported]:
        name = self._names
        order_id = row.text(name["order_id"])
        if not order_id.startswith("ord_"):
            # The OMS has other sources of orders too.
            return
        sequence = row.whole_number(name["sequence"]) if row.optional(name["sequence"]) else None
        match self._driver.statuses.get(row.text(name["status"])):
            case "harmless":
                pass
            case "accepted":
                yield events.OmsOrderRegistered(
                    order_id=order_id,
                    oms_order_id=row.text(name["oms_order_id"]),
                    sequence=row.record.sequence if sequence is None else sequence,
                )
            case "refused":
                yield events.OmsOrderRefused(
                    order_id=order_id,
                    refusal_code=safe_code(row.optional(name["code"])),
                    sequence=row.record.sequence if sequence is None else sequence,
                )
            # If the OMS names the units, we use those, since a parcel may have left that we have not heard of yet.
            case "lines_cancelled" | "cancelled" if lines := self._lines(row):
                change_id = row.text(name["change_id"]) if sequence is None else str(sequence)
                yield events.OmsLinesCancelled(
                    order_id=order_id,
                    cancellation_id=row.optional(name["requested_as"]) or change_id,
                    location_id=row.optional(name["location_id"]),
                    lines=lines,
                )
            case "lines_cancelled":
                raise Undeliverable(phrase("{field} is empty", field=name["lines"]))
            case "cancelled":
                yield events.OmsOrderCancelled(order_id=order_id)
            case str(meaning) if meaning in FULFILLMENT_MEANINGS:
                yield self._report(row, order_id, meaning.upper())
            case _:
                status = row.text(name["status"])[:40]
                raise Undeliverable(
                    phrase(
                        "{field} is not a known status: {status} is not in statuses",
                        field=name["status"],
                        status=repr(status),
                    )
                )

    def _report(self, row: Fields, order_id: str, kind: str) -> events.FulfillmentReported:
        name, lines = self._names, self._lines(row)
        shipment_id, tracking_number = row.optional(name["shipment_id"]), row.optional(name["tracking_number"])
        # A change with no id gets one that is made from its content, so that reading it again has no second effect.
        content = repr((shipment_id, tracking_number, [(line.line_id, line.quantity) for line in lines]))
        change_id = row.optional(name["sequence"]) or row.optional(name["change_id"])
        return events.FulfillmentReported(
            client="the OMS",
            event_id=f"{order_id} {kind} {change_id or hashlib.sha256(content.encode()).hexdigest()[:24]}",
            order_id=order_id,
            type=kind,
            store_id=row.optional(name["location_id"]),
            shipment_id=shipment_id,
            tracking_number=tracking_number,
            order_lines=lines or None,
            received_at=row.record.changed_at,
        )

    def _lines(self, row: Fields) -> list[events.LineQuantity]:
        lines = json.loads(row.optional(self._names["lines"]) or "[]")
        try:
            return [events.LineQuantity(line_id=line, quantity=_whole(units)) for line, units in lines]
        except ValueError:
            raise Undeliverable(
                phrase("{field} has a line without an id or a whole quantity", field=self._names["lines"])
            ) from None


def _whole(units: object) -> int:
    exact = number(units)
    if exact is None or exact != exact.to_integral_value():
        raise ValueError("not a whole number")
    return int(exact)
