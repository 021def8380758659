"""Converts a file's rows to the columns in which gRPC carries them, and those to the columns of a batch event."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from hashlib import blake2b

from andes.shared import packed_text
from andes_contracts.events import CountColumns, PriceColumns
from andes_contracts.rpc.andes.operations.v1 import ImportColumn

_TERMS = ("sku", "channel", "segment", "price", "currency", "correction", "valid_from", "valid_to")


def to_columns(rows: Sequence[Mapping[str, str]]) -> list[ImportColumn]:
    """A row leaves out its empty cells."""
    names = sorted(set[str]().union(*rows))
    return [ImportColumn(name, packed_cells=packed_text.pack([row.get(name, "") for row in rows])) for name in names]


class ImportBatch:
    """Some rows of a file. It raises ValueError for what `andes import` would not have sent."""

    def __init__(self, columns: Sequence[ImportColumn]) -> None:
        self._cells = {column.name: packed_text.unpack(column.packed_cells) for column in columns}
        self.size = len(self._cells.get("sku", ()))
        if any(len(cells) != self.size for cells in self._cells.values()):
            raise ValueError("each column must have one cell for each SKU")

    def counts(self, sequences: range) -> CountColumns:
        return CountColumns(
            skus=self._text("sku"),
            location_ids=self._text("store"),
            on_hand=[int(cell) for cell in self._text("on_hand")],
            safety_buffers=[int(cell) if cell else None for cell in self._text("safety_buffer")],
            sequences=list(sequences),
        )

    def prices(self, sequences: range) -> PriceColumns:
        if any(bool(price) == bool(flag) for price, flag in zip(*map(self._text, ("price", "withdraw")), strict=True)):
            raise ValueError("each row must either have a price or withdraw one")
        return PriceColumns(
            skus=self._text("sku"),
            names=self._optional("name"),
            channels=self._optional("channel"),
            segments=self._optional("segment"),
            unit_prices=self._optional("price"),
            currencies=self._optional("currency"),
            corrections=[bool(cell) for cell in self._text("correction")],
            valid_from=self._moments("valid_from"),
            valid_to=self._moments("valid_to"),
            price_versions=[_version(terms) for terms in zip(*map(self._text, _TERMS), strict=True)],
            sequences=list(sequences),
        )

    def _text(self, name: str) -> list[str]:
        return self._cells.get(name) or [""] * self.size

    def _optional(self, name: str) -> list[str | None]:
        return [cell or None for cell in self._text(name)]

    def _moments(self, name: str) -> list[datetime | None]:
        return [datetime.fromisoformat(cell) if cell else None for cell in self._text(name)]


def _version(terms: Sequence[str]) -> str:
    """Returns a price's version id, which is a hash of its terms.

    So pricing and orders give the price the same version, even if only one of them already had it.
    """
    return "pv_f" + blake2b("\0".join(terms).encode(), digest_size=10).hexdigest()
