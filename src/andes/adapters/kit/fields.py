"""Reads a raw row. What is missing or malformed is an error that names its field, and is never read as 0."""

import re
from collections.abc import Collection
from decimal import Decimal

from andes.adapters.kit.row_faults import FaultyRow, RowFault
from andes.platform.events.envelope import Undeliverable
from andes.shared import money, vocabulary
from andes.shared.phrases import phrase
from andes_contracts.events import RawRecord

_NUMBER = re.compile(r"-?[0-9]{1,20}(\.[0-9]{1,20})?")


class Fields:
    def __init__(self, record: RawRecord) -> None:
        self.record = record

    def optional(self, name: str | None) -> str | None:
        """None for a field that is null, blank or not mapped. Legacy columns are often padded."""
        return self.record.fields.get(name or "", "").strip() or None

    def text(self, name: str) -> str:
        if (value := self.optional(name)) is None:
            raise Undeliverable(phrase("{field} is empty", field=name))
        return value

    def identifier(self, name: str) -> str:
        if not vocabulary.is_identifier(value := self.text(name)):
            raise Undeliverable(phrase("{field} is not an identifier", field=name))
        return value

    def optional_identifier(self, name: str | None) -> str | None:
        return self.identifier(name) if name and self.optional(name) else None

    def sku(self, name: str) -> str:
        if not vocabulary.is_sku(value := vocabulary.normalize(self.text(name))):
            raise Undeliverable(
                phrase(
                    "{field} is not a SKU of 1 to {limit} printable characters",
                    field=name,
                    limit=vocabulary.MAX_SKU_LENGTH,
                )
            )
        return value

    def number(self, name: str) -> Decimal:
        if not _NUMBER.fullmatch(value := self.text(name)):
            raise Undeliverable(phrase("{field} is not a number", field=name))
        return Decimal(value)

    def whole_number(self, name: str) -> int:
        if (value := self.number(name)) != int(value):
            raise Undeliverable(phrase("{field} is not a whole number", field=name))
        return int(value)

    def currency(self, name: str) -> str:
        if (code := self.text(name).upper()) not in money.DECIMALS:
            raise Undeliverable(phrase("{field} is not an ISO 4217 currency", field=name))
        return code

    def amount(self, name: str, currency: str) -> str:
        value = self.number(name)
        text = money.text(value, currency)
        if Decimal(text) != value or not vocabulary.is_amount(text):
            raise Undeliverable(
                phrase(
                    "{field} is negative, too large, or has more decimals than {currency}",
                    field=name,
                    currency=currency,
                )
            )
        return text

    def flag(self, name: str, yes: Collection[str], no: Collection[str]) -> bool:
        if (value := self.optional(name) or "") not in (*yes, *no):
            raise FaultyRow(
                RowFault.UNLISTED_FLAG_VALUE, phrase("{field} has a value that the mapping does not list", field=name)
            )
        return value in yes
