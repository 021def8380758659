"""Reads a file of open orders, one row for each line, naming every bad row."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from pydantic import ValidationError

from andes.platform.rpc.conversions import to_message
from andes.platform.spreadsheets.codes import damage_to
from andes.platform.spreadsheets.numbers import Numbers
from andes.platform.spreadsheets.sheet import Row, Sheet
from andes.shared import money, vocabulary
from andes.shared.errors import UserError
from andes_contracts.models import OrderRequest
from andes_contracts.rpc.andes.operations import v1

# The file is saved in one transaction.
MOST_ROWS = 20_000
_IDS = ("partner_id", "external_order_id", "oms_order_id", "store_id")
_REQUIRED = (*_IDS, "sku", "quantity", "unit_price", "currency")
# Each optional column, with words that would show it under another header. To pass over one of those would refund
# the wrong amount.
_OPTIONAL = {
    "discount": ("discount", "descuento"),
    "tax": ("tax", "impuesto"),
    "shipping": ("shippingc", "shippinga", "shippingf", "freight", "flete"),
    "channel": ("channel", "canal"),
    "type": (),
    "line_id": (),
    "customer_id": (),
    "customer_name": (),
}
_AMOUNTS = ("unit_price", "discount", "tax", "shipping")
# These are about the whole order, so its rows must agree on them. A later row may leave an optional one empty.
_OF_ORDER = ("oms_order_id", "store_id", "currency", "type", "channel", "customer_id", "customer_name", "shipping")
_NO_NAME = "Not imported"
_COLUMN_OF_FIELD = {"externalOrderId": "external_order_id", "unitPrice": "unit_price", "name": "customer_name"}

Cells = dict[str, str]


@dataclass
class _Order:
    first_row: int
    cells: Cells = field(default_factory=dict)
    # By the row that each is on.
    lines: dict[int, Cells] = field(default_factory=dict)


class OrderFile:
    """Rows with the same partner and external id become one order. Raises a UserError if any row is bad."""

    def __init__(
        self, path: Path, columns: str | None, encoding: str, decimal_mark: str | None, sheet_name: str | None = None
    ) -> None:
        self._sheet = Sheet(
            path, _REQUIRED, tuple(_OPTIONAL), columns=columns, encoding=encoding, sheet_name=sheet_name
        )
        for column, words in _OPTIONAL.items():
            self._sheet.refuse_lookalikes(column, words)
        for count, _ in enumerate(self._sheet.rows(note_faults=False), 1):
            if count > MOST_ROWS:
                raise UserError(f"{path} has more than {MOST_ROWS:,} rows. Split it, keeping each order in one file.")
        self._numbers = Numbers(self._sheet, ("quantity", *_AMOUNTS), decimal_mark)
        self._orders: dict[tuple[str, str], _Order] = {}
        self._first_with: dict[object, int] = {}
        for row in self._sheet.rows():
            faults = self._sheet.fault_count
            cells = self._cells(row)
            if self._sheet.fault_count == faults:
                self._add(row.line, cells)
        self._sheet.raise_faults()
        self.ignored = self._sheet.ignored
        if not self._orders:
            raise UserError(f"{path} has no rows under its header.")
        self.records = [record for order in self._orders.values() if (record := self._record(order))]
        self._sheet.raise_faults()

    def raise_refusals(self, refusals: Iterable[v1.OpenOrderRefusal]) -> None:
        """Names the row and column of each order that Andes has refused."""
        orders = list(self._orders.values())
        for refusal in refusals:
            self._sheet.fault(orders[refusal.position].first_row, refusal.column, refusal.reason)
        self._sheet.raise_faults()

    def _cells(self, row: Row) -> Cells:
        """The row's cells that are not empty, each in its standard form."""
        cells = {column: text for column, cell in row.cells.items() if (text := vocabulary.normalize(cell))}
        for column in (column for column in _REQUIRED if column not in cells):
            self._sheet.fault(row.line, column, "it is empty")
        for column in (*_IDS, "sku", "channel", "line_id", "customer_id"):
            if (code := cells.get(column)) and (problem := damage_to(code) or _why_no_id(column, code)):
                self._sheet.fault(row.line, column, problem)
        if "quantity" in cells and (units := self._numbers.read(row, "quantity", counts=True)) is not None:
            if units != int(units) or units < 1:
                self._sheet.fault(row.line, "quantity", f"{units:f} is not a whole number above 0")
            cells["quantity"] = str(int(units))
        if "type" in cells:
            cells["type"] = cells["type"].upper()
        currency = cells["currency"] = cells.get("currency", "").upper()
        if currency in money.DECIMALS:
            cells |= self._amounts(row, [column for column in _AMOUNTS if column in cells], currency)
        elif currency:
            self._sheet.fault(row.line, "currency", f"{currency[:40]!r} is not a currency's code, such as COP")
        return cells

    def _amounts(self, row: Row, columns: list[str], currency: str) -> Cells:
        amounts = {}
        for column in columns:
            if (amount := self._numbers.read(row, column, currency)) is None:
                continue
            if amount < 0 or not money.fits(amount, currency):
                self._sheet.fault(row.line, column, f"{amount:f} is negative, or has more decimals than {currency} has")
            else:
                amounts[column] = money.text(amount, currency)
        return amounts

    def _add(self, line: int, cells: Cells) -> None:
        key = cells["partner_id"], cells["external_order_id"]
        order = self._orders.setdefault(key, _Order(line, dict(cells)))
        order.lines[line] = cells
        for column in (column for column in _OF_ORDER if column in cells):
            if order.cells.setdefault(column, cells[column]) != cells[column]:
                self._sheet.fault(line, column, f"it contradicts an earlier row of the order in row {order.first_row}")
        if (other := self._first_with.setdefault(cells["oms_order_id"], order.first_row)) != order.first_row:
            self._sheet.fault(line, "oms_order_id", f"the order in row {other} has it too")
        same_line = key, cells.get("line_id") or (cells["sku"], cells["quantity"], cells["unit_price"])
        if (other := self._first_with.setdefault(same_line, line)) != line:
            problem = f"it repeats row {other}; delete it, or give each of the two its own line_id"
            self._sheet.fault(line, "line_id" if "line_id" in cells else "sku", problem)
        if (net := _net(cells)) < 0:
            self._sheet.fault(line, "discount", "it is more than the line's price")
        elif Decimal(cells.get("tax", 0)) > net:
            self._sheet.fault(line, "tax", "it is more than the line's price, which includes it")

    def _record(self, order: _Order) -> v1.OpenOrder | None:
        try:
            request = OrderRequest.model_validate(_request(order))
        except ValidationError as invalid:
            for error in invalid.errors():
                place, name = error["loc"], str(error["loc"][-1])
                row = list(order.lines)[place[1]] if place[1:] and isinstance(place[1], int) else order.first_row
                column = _COLUMN_OF_FIELD.get(name, name if name in order.cells else "")
                self._sheet.fault(row, column, error["msg"])
            return None
        return v1.OpenOrder(
            order.cells["partner_id"], order.cells["oms_order_id"], to_message(v1.OpenOrderRequest, request)
        )


def _why_no_id(column: str, text: str) -> str | None:
    if column in ("external_order_id", "oms_order_id", "sku"):
        return (
            None if len(text) <= 200 and vocabulary.is_printable(text) else "it is not up to 200 printable characters"
        )
    return None if vocabulary.is_identifier(text) else f"{text[:70]!r} is not an id of letters, digits and . _ : -"


def _net(line: Cells) -> Decimal:
    return int(line["quantity"]) * Decimal(line["unit_price"]) - Decimal(line.get("discount", 0))


def _request(order: _Order) -> dict[str, object]:
    """The OMS already has the address, so none is brought over."""
    cells, shipping = order.cells, order.cells.get("shipping")
    total = sum(map(_net, order.lines.values()), Decimal(shipping or 0))
    return {
        "externalOrderId": cells["external_order_id"],
        "channel": cells.get("channel"),
        "customer": {"customerId": cells.get("customer_id"), "name": cells.get("customer_name", _NO_NAME)},
        "fulfillment": {"type": cells.get("type", "DELIVERY"), "storeId": cells["store_id"]},
        "lines": [
            {
                "lineId": line.get("line_id"),
                "sku": line["sku"],
                "quantity": int(line["quantity"]),
                "unitPrice": line["unit_price"],
                "discount": line.get("discount"),
                "tax": line.get("tax"),
            }
            for line in order.lines.values()
        ],
        "charges": [{"type": "SHIPPING", "amount": shipping}] if shipping else None,
        "payment": {"mode": "EXTERNAL", "amount": f"{total:f}", "currency": cells["currency"]},
    }
