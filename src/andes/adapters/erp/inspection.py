"""The gRPC services through which reconciliation lists the ERP's catalogue, and has rows published again."""

import json
import sqlite3
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import closing
from datetime import datetime
from itertools import groupby, islice
from typing import Protocol

from andes.adapters.erp.feed import ErpFeed
from andes.adapters.erp.mapping import ErpSettings, Subject, TableMapping
from andes.adapters.erp.rows import translated
from andes.adapters.kit import Undeliverable
from andes.platform.rpc.refusals import refused
from andes.platform.runtime.clock import Clock
from andes.shared.errors import UserError
from andes.shared.phrase_wire import phrase_message
from andes.shared.phrases import phrase_of
from andes_contracts.events import PriceChanged, ProductChanged
from andes_contracts.rpc.andes.inspection import v1
from andes_contracts.rpc.andes.operations.v1 import CatalogueRepairServiceBase, Done, RepublishCatalogueRequest

_PAGE_SIZE = 200


class ErpCatalogue(Protocol):
    """The ERP's products and prices, as they are followed through its log or through another source."""

    def start(self) -> None:
        """Adds the work of following them to the host."""

    def rows(self) -> AsyncIterator[tuple[ErpFeed, list[dict[str, str]]]]:
        """Pages of all the rows, as the adapter keeps them.

        It catches up first, so that a change which is only on its way is not reported as a difference.
        """

    async def republish(self, products: Sequence[Subject], prices: Sequence[Subject], *, last: bool) -> None:
        """Reads these again, and publishes them even if they have not changed. Raises UserError if it cannot."""


class ErpInspection(v1.ErpInspectionServiceBase):
    def __init__(self, catalogue: ErpCatalogue, settings: ErpSettings, clock: Clock) -> None:
        self._catalogue = catalogue
        self._settings = settings
        self._clock = clock

    async def list_catalogue(self, message: v1.ListCatalogueRequest) -> AsyncIterator[v1.CataloguePage]:
        # Sorted here, in a temporary file: the ERP's collation, encoding and padding would give another order.
        with closing(sqlite3.connect("")) as file:
            file.execute("CREATE TABLE rows (sku, is_price, channel, segment, row_key, fields)")
            file.execute("CREATE INDEX in_order ON rows (sku, is_price, channel, segment, row_key)")
            async for feed, page in self._catalogue.rows():
                rows = (_sortable(feed.mapping, feed.entity == "prices", fields) for fields in page)
                file.executemany("INSERT INTO rows VALUES (?, ?, ?, ?, ?, ?)", rows)
            entries = self._entries(file)
            while some := list(islice(entries, _PAGE_SIZE)):
                yield v1.CataloguePage(some)

    def _entries(self, file: sqlite3.Connection) -> Iterator[v1.CatalogueEntry]:
        rows = file.execute("SELECT * FROM rows ORDER BY sku, is_price, channel, segment, row_key")
        for (sku, is_price, channel, segment, row_key), group in groupby(rows, key=lambda row: row[:5]):
            entry = v1.CatalogueEntry(sku, bool(is_price), channel, segment, row_key=row_key)
            mapping = self._settings.prices if is_price else self._settings.products
            _describe(entry, mapping, [json.loads(row[5]) for row in group], self._clock.now())
            yield entry


def _sortable(mapping: TableMapping, is_price: bool, fields: dict[str, str]) -> tuple[object, ...]:
    sku, *scope = mapping.subject_of(fields)
    return sku, is_price, *[*scope, "", "", ""][:3], json.dumps(fields)


def _describe(entry: v1.CatalogueEntry, mapping: TableMapping, rows: list[dict[str, str]], now: datetime) -> None:
    """Translates the rows as the feed would, and writes the result, or the error, into the entry."""
    try:
        event = translated(mapping, rows, now)
    except Undeliverable as error:
        entry.problem, entry.problem_phrase = str(error), phrase_message(phrase_of(error))
        return
    if isinstance(event, PriceChanged):
        entry.on_sale, entry.unit_price, entry.currency = True, event.unit_price, event.currency
        entry.valid_to = event.valid_to
    elif isinstance(event, ProductChanged):
        entry.on_sale, entry.channels = event.active, ["*"] if event.channels is None else event.channels


class CatalogueRepair(CatalogueRepairServiceBase):
    def __init__(self, catalogue: ErpCatalogue) -> None:
        self._catalogue = catalogue

    async def republish_catalogue(self, message: RepublishCatalogueRequest) -> Done:
        products: list[Subject] = [(sku,) for sku in message.products]
        prices: list[Subject] = [(p.sku, p.channel, p.segment, *filter(None, [p.row_key])) for p in message.prices]
        try:
            await self._catalogue.republish(products, prices, last=message.last)
        except UserError as refusal:
            raise refused(phrase_of(refusal)) from None
        return Done()
