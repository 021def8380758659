"""Keeps the pricebook up to date from the price and segment topics."""

from collections.abc import Awaitable, Callable, Collection
from datetime import datetime
from decimal import Decimal

from andes.platform.db.database import Transaction
from andes.platform.events.batch_events import only_rows
from andes.platform.events.envelope import Event, Undeliverable
from andes.platform.runtime.clock import Clock
from andes.services.pricebook.repository import NewVersion, PricebookRepository
from andes.shared import money
from andes.shared.periods import Period
from andes.shared.phrases import phrase
from andes_contracts import topics
from andes_contracts.events import (
    CustomerSegmentChanged,
    PriceBatchApplied,
    PriceBatchImported,
    PriceChanged,
    PriceColumns,
    PriceFeedProgressed,
    PriceWithdrawn,
    ProductChanged,
    ProductListed,
)

# This is called, in the same transaction, with the SKUs whose product or price has changed, and the time.
OnChange = Callable[[Transaction, Collection[str], datetime], Awaitable[None]]


class PricebookConsumers:
    def __init__(self, repository: PricebookRepository, clock: Clock, on_change: OnChange | None) -> None:
        """Only pricing's copy has an `on_change`, and only that copy publishes which rows of a file changed."""
        self._repository = repository
        self._on_change = on_change
        self._clock = clock

    async def on_prices(self, tx: Transaction, events: list[Event[topics.PricesData]]) -> None:
        now = self._clock.now()
        await self._repository.lock_for_events(tx)
        for source in dict.fromkeys(event.source for event in events):
            changes, adapter = [e.data for e in events if e.source == source], source.rpartition("/")[2]
            if products := [change for change in changes if isinstance(change, ProductChanged)]:
                await self._repository.put_products(tx, products, adapter)
            if listed := [(change.sku, change.name) for change in changes if isinstance(change, ProductListed)]:
                await self._repository.put_listed_products(tx, listed)
            if prices := [
                _version_in(change) for change in changes if isinstance(change, PriceChanged | PriceWithdrawn)
            ]:
                await self._repository.put_prices(tx, prices, adapter, now)
                await self._repository.supersede_dead_letters(tx, {price.sku for price in prices})
        skus = {event.data.sku for event in events if not isinstance(event.data, PriceFeedProgressed)}
        if self._on_change and skus:
            await self._on_change(tx, skus, now)
        for event in events:
            if isinstance(event.data, PriceFeedProgressed):
                await self._repository.record_progress(tx, event.data, event.message, now)

    async def on_file(self, tx: Transaction, events: list[Event[PriceBatchImported]]) -> None:
        now = self._clock.now()
        await self._repository.lock_for_batch(tx)
        for event in events:
            batch, rows = event.data, event.data.rows
            repeats = await self._repository.renew_repeats(tx, rows, _row_keys(rows), batch.as_of)
            await self._repository.supersede_dead_letters(tx, set(rows.skus))
            if news := set(range(len(rows.skus))) - repeats:
                applied = PriceBatchApplied(
                    entity=batch.entity, import_id=batch.import_id, as_of=batch.as_of, rows=only_rows(rows, news)
                )
                await self._put_news(tx, applied, event.source.rpartition("/")[2], now)

    async def _put_news(self, tx: Transaction, batch: PriceBatchApplied, adapter: str, now: datetime) -> None:
        rows = batch.rows
        products = zip(rows.skus, rows.names, rows.unit_prices, strict=True)
        if listed := [(sku, name) for sku, name, price in products if price is not None]:
            await self._repository.put_listed_products(tx, listed)
        await self._repository.put_prices(tx, _versions_in(rows, batch.as_of), adapter, now)
        if self._on_change:
            await self._on_change(tx, set(rows.skus), now)
            await self._repository.publish(tx, batch, now)

    async def on_segments(self, tx: Transaction, events: list[Event[CustomerSegmentChanged]]) -> None:
        await self._repository.put_segments(tx, [event.data for event in events])


def _version_in(change: PriceChanged | PriceWithdrawn) -> NewVersion:
    terms: tuple[str | None, str | None, bool]
    if isinstance(change, PriceChanged):
        _require_money(change.unit_price, change.currency)
        terms = change.unit_price, change.currency, change.correction
    else:
        terms = None, None, bool(change.suspended)
    period = Period(change.valid_from, change.valid_to)
    row = change.sku, change.channel or "", change.segment or "", period.key
    return NewVersion._make((*row, change.price_version, *terms, *period, change.changed_at, change.sequence))


def _versions_in(rows: PriceColumns, changed_at: datetime) -> list[NewVersion]:
    for price, currency in set(zip(rows.unit_prices, rows.currencies, strict=True)):
        if price is not None:
            _require_money(price, currency)
    versions = zip(
        rows.skus,
        [channel or "" for channel in rows.channels],
        [segment or "" for segment in rows.segments],
        _row_keys(rows),
        *(rows.price_versions, rows.unit_prices, rows.currencies, rows.corrections, rows.valid_from, rows.valid_to),
        [changed_at] * len(rows.skus),
        rows.sequences,
        strict=True,
    )
    return list(map(NewVersion._make, versions))


def _row_keys(rows: PriceColumns) -> list[str]:
    periods = list(zip(rows.valid_from, rows.valid_to, strict=True))
    keys = {period: Period(*period).key for period in set(periods)}
    return [keys[period] for period in periods]


def _require_money(amount: str, currency: str | None) -> None:
    if currency not in money.DECIMALS or not money.fits(Decimal(amount), currency):
        raise Undeliverable(phrase("a price in an unknown currency, or with more decimals than it has"))
