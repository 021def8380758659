"""The kinds of bad row for which `andes doctor` has a remedy of its own."""

from enum import Enum, auto

from andes.platform.events.envelope import Undeliverable
from andes.shared.phrases import Phrase


class RowFault(Enum):
    REPEATED_PRODUCT = auto()
    REPEATED_PRICE = auto()
    REPEATED_COUNT = auto()
    # A column that is named like a validity date, but is not mapped, keeps the price off sale.
    UNMAPPED_DATE = auto()
    AMBIGUOUS_DATE = auto()
    UNLISTED_FLAG_VALUE = auto()
    ZERO_PRICE = auto()


class FaultyRow(Undeliverable):
    """A row that cannot be translated, for a known kind of reason. Any other bad row raises plain Undeliverable."""

    def __init__(self, fault: RowFault, reason: Phrase, *, summary: str | None = None) -> None:
        """`summary` is the reason without the details that differ from row to row, so that like faults are grouped."""
        super().__init__(reason)
        self.fault = fault
        self.summary = summary or str(reason)
