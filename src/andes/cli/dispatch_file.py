"""Reads a file of dispatches into fulfilment events, naming every bad row."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, tzinfo
from pathlib import Path

from andes.adapters.files.spellings import StoreSpellings
from andes.platform.spreadsheets.codes import damage_to
from andes.platform.spreadsheets.numbers import Numbers
from andes.platform.spreadsheets.sheet import Row, Sheet, plain_word
from andes.platform.spreadsheets.whole_orders import leave_out_bad_orders
from andes.shared import vocabulary
from andes.shared.errors import UserError
from andes_contracts import load_spec
from andes_contracts.rpc.andes.operations import v1

# The file is applied in one transaction, which holds the locks of all of its orders.
MOST_ROWS = 20_000
_SCHEMAS = load_spec("partner")["components"]["schemas"]
_TYPES: dict[str, str] = {plain_word(x): x for x in _SCHEMAS["FulfillmentEvent"]["properties"]["type"]["enum"]}
_MOST_UNITS = _SCHEMAS["FulfillmentLine"]["properties"]["quantity"]["maximum"]
_LONGEST_TEXT = _SCHEMAS["Label"]["maxLength"]
# Each optional column, with words that would show it under another header. To pass over one of those would
# ship the wrong units.
_OPTIONAL = {
    "sku": ("sku", "item", "product", "artic", "barcode"),
    "quantity": ("quant", "qty", "cant", "units", "unidad"),
    "type": ("type", "tipo", "status", "estado"),
    "store_id": ("store", "warehouse", "tienda", "bodega"),
    "shipment_id": ("shipment", "parcel", "paquete"),
    "tracking_number": ("tracking", "guia"),
    "carrier": (),
    "occurred_at": (),
    "event_id": (),
}
_TEXTS = ("order_id", "sku", "store_id", "shipment_id", "tracking_number", "carrier", "event_id")
_COLUMN_OF_FIELD = {
    "orderId": "order_id",
    "storeId": "store_id",
    "eventId": "event_id",
    "occurredAt": "occurred_at",
    "lines": "sku",
}


@dataclass
class _Event:
    record: v1.DispatchRecord
    first_row: int
    # The quantities of each SKU, each with its row.
    rows: dict[str, dict[int, int]] = field(default_factory=dict)
    covers_all: bool = False


class DispatchFile:
    """Rows that are about the same parcel become one event.

    A bad row raises a UserError or, with `skip_bad_rows`, leaves out its whole order. An event's id comes from its
    units, so a part of a parcel would be shipped again when the mended file is imported.
    """

    def __init__(
        self,
        path: Path,
        columns: str | None,
        encoding: str,
        decimal_mark: str | None,
        zone: tzinfo | None,
        *,
        sheet_name: str | None = None,
        store: str | None = None,
        store_names: Mapping[str, str] | None = None,
        skip_bad_rows: bool = False,
    ) -> None:
        self._sheet = Sheet(
            path,
            ("order_id",),
            tuple(_OPTIONAL),
            columns=columns,
            encoding=encoding,
            sheet_name=sheet_name,
            supplied={"store_id": store},
            quantity="quantity",
            codes=("order_id", "sku"),
            skip_bad_rows=skip_bad_rows,
        )
        self._skip_bad_rows = skip_bad_rows
        self._stores = StoreSpellings(self._sheet, "store_id", store_names, store_names or {})
        self._zone = zone
        # The end of today, once a row gives that day with no time.
        self._tonight: datetime | None = None
        for column, words in _OPTIONAL.items():
            self._sheet.refuse_lookalikes(column, words)
        for count, _ in enumerate(self._sheet.rows(note_faults=False), 1):
            if count > MOST_ROWS:
                raise UserError(f"{path} has more than {MOST_ROWS:,} rows. Split it, keeping each parcel in one file.")
        self._numbers = Numbers(self._sheet, ("quantity",), decimal_mark)
        events: dict[object, _Event] = {}
        for row in self._sheet.rows():
            self._read(row, events)
        self.ignored, self.notes = self._sheet.ignored, self._stores.notes.lines()
        self.left_out = self._sheet.faults
        if not events:
            self._sheet.raise_faults()
            raise UserError(f"{path} has no rows under its header.")
        # A parcel whose quantities are all 0 did not leave.
        self._events = [event for event in events.values() if event.covers_all or event.record.units]
        self.records = [_with_id(event.record) for event in self._events]
        self._act_on_faults()
        for record in self.records:
            if record.occurred_at == self._tonight:
                # A row that is dated today with no time is taken to have happened now, and not at the end of the day.
                record.occurred_at = None

    def take_refusals(self, refusals: Iterable[v1.DispatchRefusal]) -> None:
        """Names the row and column of each event that Andes has refused."""
        for refusal in sorted(refusals, key=lambda refusal: refusal.position):
            event = self._events[refusal.position]
            line = min(event.rows[refusal.sku].values()) if refusal.sku else event.first_row
            self._sheet.fault(line, _COLUMN_OF_FIELD[refusal.field], refusal.reason)
        self._act_on_faults()

    def _act_on_faults(self) -> None:
        if self._skip_bad_rows and self._sheet.faults:
            bad_orders = leave_out_bad_orders(self._sheet, "order_id")
            self._events = [event for event in self._events if event.record.order not in bad_orders]
            self.records = [event.record for event in self._events]
        if not self._skip_bad_rows or not self.records:
            self._sheet.raise_faults()

    def _read(self, row: Row, events: dict[object, _Event]) -> None:
        if self._sheet.one_unit_a_row and "sku" not in row.cells:
            # With no column of SKUs, each row is about a whole order.
            del row.cells["quantity"]
        elif ("sku" in row.cells) != ("quantity" in row.cells):
            raise UserError(
                f"{self._sheet.path} must have both of the columns 'sku' and 'quantity', or neither. "
                "Name yours with --columns NAME=HEADER,… If each row is one unit, pass --columns quantity=-"
            )
        faults = self._sheet.fault_count
        texts = {column: self._text(row, column) for column in _TEXTS}
        sku, order, event_id = texts.pop("sku"), texts.pop("order_id"), texts.pop("event_id")
        record = v1.DispatchRecord(order or "", self._type(row), event_id or "", occurred_at=self._time(row))
        for column, text in texts.items():
            setattr(record, column, text)
        quantity = self._quantity(row) if sku else 0
        if self._sheet.fault_count == faults:
            parcel = record.shipment_id or record.tracking_number or record.occurred_at
            event = events.setdefault(event_id or (order, record.type, parcel), _Event(record, row.line))
            self._add_details(event, record, row)
            self._add_units(event, sku, quantity, row)

    def _add_details(self, event: _Event, record: v1.DispatchRecord, row: Row) -> None:
        for name in ("order", "type", "store_id", "shipment_id", "tracking_number", "carrier"):
            earlier, given = getattr(event.record, name), getattr(record, name)
            if earlier and given and earlier != given:
                problem = f"it contradicts row {event.first_row}, which is about the same parcel"
                self._sheet.fault(row.line, "order_id" if name == "order" else name, problem)
                if name == "order" and self._skip_bad_rows:
                    self._sheet.fault(event.first_row, "order_id", f"it contradicts row {row.line}")
            setattr(event.record, name, earlier or given)
        event.record.occurred_at = max(filter(None, (event.record.occurred_at, record.occurred_at)), default=None)

    def _add_units(self, event: _Event, sku: str | None, quantity: int, row: Row) -> None:
        if event.covers_all if sku else event.rows:
            self._sheet.fault(
                row.line, "sku", f"give one on every row of a parcel or on none; see row {event.first_row}"
            )
        elif not sku:
            event.covers_all = True
        elif quantity not in event.rows.setdefault(sku, {}) or self._sheet.one_unit_a_row:
            event.rows[sku].setdefault(quantity, row.line)
            if quantity:
                event.record.units[sku] = event.record.units.get(sku, 0) + quantity
        elif quantity:
            problem = f"it repeats row {event.rows[sku][quantity]}; delete it, or add the two quantities up in one row"
            self._sheet.fault(row.line, "quantity", problem)

    def _text(self, row: Row, column: str) -> str | None:
        text = vocabulary.normalize(row.cells.get(column, ""))
        if not text and (column == "order_id" or (column == "sku" and row.cells.get("quantity"))):
            self._sheet.fault(row.line, column, "it is empty")
        elif len(text) > _LONGEST_TEXT or not vocabulary.is_printable(text):
            self._sheet.fault(row.line, column, f"{text[:40]!r} is not up to {_LONGEST_TEXT} printable characters")
        elif damage := damage_to(text):
            self._sheet.fault(row.line, column, damage)
        elif column == "store_id":
            text = self._stores.match(row, text)
        return text or None

    def _type(self, row: Row) -> str:
        text = row.cells.get("type", "DISPATCHED")
        if plain_word(text) not in _TYPES:
            self._sheet.fault(row.line, "type", f"{text[:40]!r} is not one of {', '.join(_TYPES.values())}")
        return _TYPES.get(plain_word(text), "")

    def _quantity(self, row: Row) -> int:
        units = self._numbers.read(row, "quantity", counts=True)
        if units is not None and (units != int(units) or not 0 <= units <= _MOST_UNITS):
            self._sheet.fault(row.line, "quantity", f"{units:f} is not a whole number from 0 to {_MOST_UNITS:,}")
        return int(units or 0)

    def _time(self, row: Row) -> datetime | None:
        if not (text := row.cells.get("occurred_at", "")):
            return None
        try:
            moment = _latest_reading(text.upper(), self._zone)
        except (ValueError, OverflowError):
            problem = (
                "is not a time like 2026-11-10T18:00-05:00. To use the time of the import, pass --columns occurred_at=-"
            )
        else:
            if moment:
                if _is_a_day(text) and date.fromisoformat(text) == datetime.now(self._zone).date():
                    self._tonight = moment
                return moment
            problem = "has no offset. Say where it is with --time-zone, such as America/Bogota"
        self._sheet.fault(row.line, "occurred_at", f"{text[:40]!r} {problem}")
        return None


def _is_a_day(text: str) -> bool:
    return len(text) <= len("2026-11-10")


def _latest_reading(text: str, zone: tzinfo | None) -> datetime | None:
    """Takes the latest time that a date, or an hour repeated by a change of clocks, could mean.

    A dispatch that is dated too late can only hide stock for a while, and never oversell it.
    """
    moment = datetime.combine(date.fromisoformat(text), time.max) if _is_a_day(text) else datetime.fromisoformat(text)
    if (zone := moment.tzinfo or zone) is None:
        return None
    return max(moment.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))


def _with_id(record: v1.DispatchRecord) -> v1.DispatchRecord:
    """An event with no id is named after what it says, so that importing it again changes nothing."""
    if not record.event_id:
        parcel = record.shipment_id, record.tracking_number, record.occurred_at and record.occurred_at.isoformat()
        content = repr((record.order, record.type, parcel, sorted(record.units.items())))
        record.event_id = f"file-{hashlib.sha256(content.encode()).hexdigest()[:24]}"
    return record
