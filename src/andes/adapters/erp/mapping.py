"""The settings that map the ERP's tables and columns, and the translation of its rows into events."""

import hashlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import Annotated, ClassVar, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import model_validator

from andes.adapters.erp import validity
from andes.adapters.erp.validity import read_date
from andes.adapters.kit import Fields, Undeliverable
from andes.adapters.kit.row_faults import FaultyRow, RowFault
from andes.adapters.sources.port import Selection
from andes.adapters.sources.settings import Fault, Flag, Origin, SourceSettings
from andes.platform.settings import matching
from andes.shared.dates import DateOrder
from andes.shared.periods import Period, utc_text
from andes.shared.phrase_wire import phrase_model, read_phrase
from andes.shared.phrases import Phrase, phrase
from andes.shared.row_names import price_row
from andes.shared.vocabulary import is_identifier, normalize
from andes_contracts import models
from andes_contracts.events import PriceChanged, PriceWithdrawn, ProductChanged

Name = Annotated[
    str, matching(r"[a-z_][a-z0-9_]{0,62}", "up to 63 lower-case letters, digits or underscores, the first not a digit")
]
Currency = Annotated[str, matching("[A-Z]{3}", "a currency's three capital letters, such as COP")]

# An extra field that we add to a raw row. It says why the adapter refuses the ERP's rows for this product or price.
REFUSAL = "#refusal"
# The same reason as a phrase, in JSON.
_REFUSAL_PHRASE = "#refusal_phrase"
# Two more such fields: a price's start and end in UTC. They are worked out when the row is read, and kept with it. So
# after a change to the mapping or its time zone, the price is withdrawn under the dates that it was published with.
_FROM, _UNTIL = "#from", "#until"
# What a row is about: its SKU and, for a price, its channel and segment. Empty text stands for all. A price with dates
# has its period's key as a fourth part.
Subject = tuple[str, ...]
_SETTING = "adapters.erp"


class TableMapping(Origin):
    sku: str
    # The settings that name a column, and those of them that say what a row is about.
    COLUMNS: ClassVar[tuple[str, ...]]
    SUBJECT: ClassVar[tuple[str, ...]]
    SUBJECT_IN_WORDS: ClassVar[Phrase]

    @property
    def selection(self) -> Selection:
        raise NotImplementedError

    def columns(self) -> list[str]:
        return self._columns

    @cached_property
    def _columns(self) -> list[str]:
        return list(dict.fromkeys(self.mapped(*self.COLUMNS).values()))

    def raw_fields(self) -> list[str]:
        """The fields that a raw row may hold."""
        return [*self.columns(), REFUSAL, _REFUSAL_PHRASE, _FROM, _UNTIL]

    def with_period(self, fields: Mapping[str, str]) -> dict[str, str]:
        """The row as it must be remembered and published. Every row that is read passes through here."""
        return dict(fields)

    def date_problem(self, fields: Mapping[str, str]) -> Undeliverable | None:
        """The error that says why the row's mapped dates cannot be used, or None if they can."""
        return None

    def name_row(self, row: Fields) -> Phrase:
        return phrase("product")

    def refused(self, subject: Subject, rows: Collection[Mapping[str, str]], reason: Phrase) -> dict[str, str]:
        """The raw row that takes a subject off sale, until the last of the ERP's rows about it ends."""
        why = {REFUSAL: str(reason), _REFUSAL_PHRASE: phrase_model(reason).model_dump_json(exclude_none=True)}
        fields, ends = self.fields_about(subject) | why, [_period_in(row).end for row in rows]
        return fields | {_UNTIL: utc_text(max(filter(None, ends)))} if all(ends) else fields

    def subject_of(self, fields: Mapping[str, str]) -> Subject:
        return tuple(normalize(fields.get(getattr(self, name), "")) for name in self.SUBJECT)

    def fields_about(self, subject: Subject) -> dict[str, str]:
        """Returns the key columns of a row about this subject, with their values."""
        columns = (getattr(self, name) for name in self.SUBJECT)
        return {column: value for column, value in zip(columns, subject, strict=True) if column}

    def translate(self, row: Fields) -> Iterator[ProductChanged | PriceChanged | PriceWithdrawn]:
        if row.record.deleted:
            # A row whose SKU cannot be read was never on sale, so there is nothing to withdraw.
            with suppress(Undeliverable):
                yield self._withdrawal(row)
        elif refusal := row.optional(REFUSAL):
            stored = row.optional(_REFUSAL_PHRASE)
            raise Undeliverable(read_phrase(models.Phrase.model_validate_json(stored)) if stored else refusal)
        else:
            yield self._change(row)

    def _change(self, row: Fields) -> ProductChanged | PriceChanged:
        raise NotImplementedError

    def _withdrawal(self, row: Fields) -> ProductChanged | PriceWithdrawn:
        raise NotImplementedError


class Products(TableMapping):
    COLUMNS = ("sku", "name", "gtin", "active", "channels")
    SUBJECT = ("sku",)
    SUBJECT_IN_WORDS = phrase("SKU")
    name: str | None = None
    gtin: str | None = None
    active: Flag | None = None
    # A list with commas, or an array. Null for every channel.
    channels: str | None = None

    @property
    def selection(self) -> Selection:
        return Selection(
            "products", f"{_SETTING}.products", self, self.mapped(*self.COLUMNS, "updated_at"), (self.sku,)
        )

    def _change(self, row: Fields) -> ProductChanged:
        listed = row.optional(self.channels)
        channels = None if listed is None else listed.strip("{}").replace(",", " ").split()
        if not all(map(is_identifier, channels or ())):
            raise Undeliverable(phrase("{field} is not a list of identifiers", field=self.channels or ""))
        return self._product(row, self.active is None or self.active.read(row), channels)

    def _withdrawal(self, row: Fields) -> ProductChanged:
        return self._product(row, False, None)

    def _product(self, row: Fields, active: bool, channels: list[str] | None) -> ProductChanged:
        return ProductChanged(
            sku=row.sku(self.sku),
            name=row.optional(self.name),
            gtin=row.optional(self.gtin),
            active=active,
            channels=channels,
            changed_at=row.record.changed_at,
            sequence=row.record.sequence,
        )


class Prices(TableMapping):
    COLUMNS = ("sku", "price", "currency", "channel", "segment", "correction", "revision", "valid_from", "valid_to")
    SUBJECT = ("sku", "channel", "segment")
    SUBJECT_IN_WORDS = phrase("SKU, channel and segment")
    price: str
    currency: str | None = None
    # For an ERP with one currency and no column for it.
    fixed_currency: Currency | None = None
    channel: str | None = None
    segment: str | None = None
    correction: Flag | None = None
    # A column whose change makes a new version even of the same price.
    revision: str | None = None
    valid_from: str | None = None
    # A date with no time is the price's last day.
    valid_to: str | None = None
    # Many ERPs write 0 for "not priced yet".
    sell_at_zero: bool = False
    # Columns that are named like validity dates, but do not say when the price applies.
    ignore_columns: tuple[str, ...] = ()
    # The time zone of the validity dates that do not state one.
    time_zone: ZoneInfo | None = None
    # For dates that are kept as text like 03/04/2027.
    date_order: DateOrder | None = None

    @model_validator(mode="after")
    def _has_one_currency(self) -> Self:
        if (self.currency is None) == (self.fixed_currency is None):
            raise ValueError("give either currency or fixed_currency")
        return self

    @model_validator(mode="after")
    def _has_a_zone_for_its_dates(self) -> Self:
        if (self.valid_from or self.valid_to) and self.time_zone is None:
            raise ValueError('valid_from and valid_to need a time_zone, such as "America/Bogota"')
        if self.valid_from and self.valid_from == self.valid_to:
            raise ValueError("valid_from and valid_to must be different columns")
        return self

    @property
    def selection(self) -> Selection:
        return Selection(
            "prices",
            f"{_SETTING}.prices",
            self,
            self.mapped(*self.COLUMNS, "updated_at"),
            keys=(self.sku,),
            optional_keys=(self.channel or "", self.segment or ""),
            parts=tuple(filter(None, [self.valid_from or self.valid_to])),
            also=self.is_unmapped_date,
            amounts=(self.price,),
            currency_of=lambda row: self.fixed_currency or row.get(self.currency or "", "").upper() or None,
        )

    def is_unmapped_date(self, column: str) -> bool:
        if column in self.columns() or column in (*self.ignore_columns, self.updated_at, self.exported_at):
            return False
        return validity.is_start(column) or validity.is_end(column)

    def with_period(self, fields: Mapping[str, str]) -> dict[str, str]:
        kept = {name: value for name, value in fields.items() if name not in (_FROM, _UNTIL)}
        for name, is_end in ((_FROM, False), (_UNTIL, True)):
            # A date that cannot be read is left out, so the row's refusal covers all the time that it could mean.
            with suppress(Undeliverable):
                if moment := self._date(fields, is_end=is_end):
                    kept[name] = utc_text(moment)
        return kept

    def date_problem(self, fields: Mapping[str, str]) -> Undeliverable | None:
        try:
            period = Period(self._date(fields, is_end=False), self._date(fields, is_end=True))
        except Undeliverable as error:
            return error
        if period.is_backwards:
            return Undeliverable(
                phrase("{end} is before {start}", end=self.valid_to or "", start=self.valid_from or "")
            )
        return None

    def name_row(self, row: Fields) -> Phrase:
        return price_row(row.optional(self.channel), row.optional(self.segment), _period_in(row.record.fields).key)

    def subject_of(self, fields: Mapping[str, str]) -> Subject:
        key = _period_in(fields).key
        return (*super().subject_of(fields), key) if key else super().subject_of(fields)

    def fields_about(self, subject: Subject) -> dict[str, str]:
        sku, channel, segment, *key = subject
        word, _, moment = "".join(key).partition(" ")
        dates = {{"from": _FROM, "until": _UNTIL}[word]: moment} if word else {}
        return super().fields_about((sku, channel, segment)) | dates

    def _date(self, fields: Mapping[str, str], *, is_end: bool) -> datetime | None:
        column = self.valid_to if is_end else self.valid_from
        if column is None or self.time_zone is None:
            return None
        return read_date(fields, column, self.time_zone, self.date_order, is_end=is_end)

    def _change(self, row: Fields) -> PriceChanged:
        subject = self._subject_and_order(row)
        if not self.sell_at_zero and not row.number(self.price):
            raise FaultyRow(RowFault.ZERO_PRICE, phrase("{field} is 0, and sell_at_zero is off", field=self.price))
        currency = self.fixed_currency or row.currency(self.currency or "")
        price = subject | {"unit_price": row.amount(self.price, currency), "currency": currency}
        correction = self.correction is not None and self.correction.read(row)
        return PriceChanged.model_validate(price | {"price_version": version_of(price), "correction": correction})

    def _withdrawal(self, row: Fields) -> PriceWithdrawn:
        subject, suspended = self._subject_and_order(row), True if row.optional(REFUSAL) else None
        return PriceWithdrawn.model_validate(subject | {"price_version": version_of(subject), "suspended": suspended})

    def _subject_and_order(self, row: Fields) -> dict[str, object]:
        start, end = _period_in(row.record.fields)
        # A price with no dates has neither key, because the keys are part of what its version is made from.
        dates = {"valid_from": start, "valid_to": end} if start or end else {}
        return {
            "sku": row.sku(self.sku),
            "channel": row.optional_identifier(self.channel),
            "segment": row.optional_identifier(self.segment),
            "changed_at": row.record.changed_at,
            "sequence": row.record.sequence,
            **dates,
        }


def _period_in(fields: Mapping[str, str]) -> Period:
    return Period(*(datetime.fromisoformat(fields[name]) if name in fields else None for name in (_FROM, _UNTIL)))


def version_of(price: object) -> str:
    """Returns a version id that is a hash of the price, so translating the same row again gives the same id."""
    return "pv_" + hashlib.blake2b(repr(price).encode(), digest_size=10).hexdigest()


class ErpSettings(SourceSettings):
    SYSTEM = "the ERP"
    SETTING = _SETTING

    source: Literal["log", "query", "debezium", "folder"] = "log"
    slot: Name = "andes"
    publication: Name = "andes"
    products: Products
    prices: Prices

    @property
    def origins(self) -> Mapping[str, TableMapping]:
        return {"prices": self.prices, "products": self.products}

    def _faults(self) -> Iterator[Fault]:
        if self.source == "log" and "://" in self.address and not self.address.startswith("postgres"):
            yield "source", 'the default, "log", reads only PostgreSQL. For another database, write source = "query"'
        else:
            yield from super()._faults()
