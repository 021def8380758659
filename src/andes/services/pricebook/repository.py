"""All of the pricebook's SQL."""

from collections.abc import AsyncIterator, Collection, Sequence
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from andes.platform.db import json_rows
from andes.platform.db.database import Database, Transaction, columns
from andes.platform.events import dead_letters, progress
from andes.platform.events.outbox import emit
from andes.platform.events.transport import Message
from andes.services.pricebook.domain.prices import Version
from andes.shared.channels import LONGEST_RESERVATION
from andes_contracts import topics
from andes_contracts.events import (
    CustomerSegmentChanged,
    PriceBatchApplied,
    PriceColumns,
    PriceFeedProgressed,
    ProductChanged,
)

_FEED = "erp"
# A product comes before its prices. The text columns sort by their bytes, as reconciliation expects.
_CATALOGUE = """
    SELECT sku, false AS is_price, '' AS channel, '' AS segment, '' AS row_key, active, coalesce(channels, '{*}'),
        NULL::numeric, NULL, NULL::timestamptz, source
    FROM products
    UNION ALL
    SELECT sku, true, channel, segment, row_key, unit_price IS NOT NULL, '{}', unit_price, currency, valid_to, source
    FROM price_versions WHERE replaced_at IS NULL
    ORDER BY 1, 2, 3, 4, 5"""
_FILE_ROWS = json_rows.table(
    sku="text", name="text", channel="text", segment="text", row_key="text", version="text", sequence="bigint"
)
# These are the fields of NewVersion.
_NEW_VERSIONS = json_rows.table(
    **dict.fromkeys(("sku", "channel", "segment", "row_key", "version"), "text"),
    unit_price="numeric",
    currency="text",
    correction="bool",
    **dict.fromkeys(("valid_from", "valid_to", "changed_at"), "timestamptz"),
    sequence="bigint",
)


class _VersionQuery(NamedTuple):
    skus: Collection[str]
    channel: str
    customer_id: str | None
    since: datetime


class NewVersion(NamedTuple):
    """See tables.PriceVersion."""

    sku: str
    channel: str
    segment: str
    row_key: str
    version: str
    unit_price: str | None
    currency: str | None
    correction: bool
    valid_from: datetime | None
    valid_to: datetime | None
    changed_at: datetime
    sequence: int


class CatalogueRow(NamedTuple):
    """A product, or the newest version of one of its price rows."""

    sku: str
    is_price: bool
    channel: str
    segment: str
    row_key: str
    on_sale: bool
    channels: list[str]
    unit_price: Decimal | None
    currency: str | None
    valid_to: datetime | None
    source: str | None


class PricebookRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def versions(
        self, skus: Collection[str], channel: str, customer_id: str | None, since: datetime
    ) -> dict[str, list[Version]]:
        """For each SKU on sale in the channel, the versions that apply and had not ended by `since`."""
        return await self._database.batched(_versions, _VersionQuery(skus, channel, customer_id, since)) if skus else {}

    async def known_as_of(self, skus: Collection[str]) -> dict[str, datetime | None]:
        """For each SKU, the time up to which the ERP's changes are known to have been applied here."""
        known = progress.sql(topics.PRICES.address, f"'{_FEED}'", "sku")
        rows = await self._database.fetch(f"SELECT sku, {known} FROM unnest($1::text[]) AS sku", list(skus))
        return {row[0]: row[1] for row in rows}

    async def product_names(self, skus: Collection[str]) -> dict[str, str | None]:
        rows = await self._database.fetch("SELECT sku, name FROM products WHERE sku = ANY ($1)", list(skus))
        return {row["sku"]: row["name"] for row in rows}

    async def catalogue(self) -> AsyncIterator[list[CatalogueRow]]:
        async for page in self._database.pages(_CATALOGUE, 200):
            yield [CatalogueRow(*row) for row in page]

    async def put_products(self, tx: Transaction, products: Sequence[ProductChanged], source: str) -> None:
        await tx.execute(
            """
            INSERT INTO products AS known (sku, name, gtin, active, channels, changed_at, sequence, source)
            SELECT DISTINCT ON (sku) sku, name, gtin, active, string_to_array(channels, ' '), changed_at, sequence, $8
            FROM unnest($1::text[], $2::text[], $3::text[], $4::bool[], $5::text[], $6::timestamptz[], $7::bigint[])
                AS product (sku, name, gtin, active, channels, changed_at, sequence)
            ORDER BY sku, changed_at DESC, sequence DESC
            ON CONFLICT (sku) DO UPDATE
                SET (name, gtin, active, channels, changed_at, sequence, source) = (excluded.name, excluded.gtin,
                    excluded.active, excluded.channels, excluded.changed_at, excluded.sequence, $8)
                WHERE (excluded.changed_at, excluded.sequence) >= (known.changed_at, known.sequence)
            """,
            *columns(
                (p.sku, p.name, p.gtin, p.active, None if p.channels is None else " ".join(p.channels), *_order(p))
                for p in products
            ),
            source,
        )

    async def put_listed_products(self, tx: Transaction, products: Sequence[tuple[str, str | None]]) -> None:
        """Adds the products that a price file names. They are dated at the epoch, so that the ERP's data wins."""
        await tx.execute(
            """
            INSERT INTO products AS known (sku, name, active, changed_at, sequence)
            SELECT *, true, 'epoch', 0 FROM unnest($1::text[], $2::text[]) ORDER BY 1
            ON CONFLICT (sku) DO UPDATE SET name = excluded.name
                WHERE excluded.name IS NOT NULL AND (known.name IS NULL OR known.changed_at = 'epoch')
            """,
            *columns(({sku: None for sku, _ in products} | {sku: name for sku, name in products if name}).items()),
        )

    async def lock_for_events(self, tx: Transaction) -> None:
        """Consumers of single events share the lock, since one SKU's events reach only one of them at a time."""
        await tx.execute("SELECT pg_advisory_xact_lock_shared(hashtext('prices'))")

    async def lock_for_batch(self, tx: Transaction) -> None:
        """Takes the lock exclusively, or a file's and the ERP's versions of one row could both stay current."""
        await tx.execute("SELECT pg_advisory_xact_lock(hashtext('prices'))")

    async def renew_repeats(
        self, tx: Transaction, rows: PriceColumns, row_keys: Sequence[str], changed_at: datetime
    ) -> set[int]:
        """Finds a file's rows that only repeat their current version, and gives that version the file's time.

        Returns their positions. A correction is never a repeat, since it stops orders from using earlier versions. Nor
        is a row about one of the ERP's products: an ERP change may be on its way, and users' own event consumers must
        then learn that the file's price is later.
        """
        cells = rows.skus, rows.names, rows.channels, rows.segments, row_keys, rows.price_versions, rows.sequences
        # Each version is looked up by itself, since a plan that was made for an empty table would read all of it.
        positions = await tx.value(
            f"""
            WITH renewed AS (
                UPDATE price_versions AS price SET (changed_at, sequence) = ($2, new.sequence)
                FROM {_FILE_ROWS} AS new, LATERAL (
                    SELECT ctid FROM price_versions
                    WHERE (sku, channel, segment, row_key, version)
                            = (new.sku, coalesce(new.channel, ''), coalesce(new.segment, ''), new.row_key, new.version)
                        AND replaced_at IS NULL AND NOT correction AND (changed_at, sequence) <= ($2, new.sequence)
                        AND (SELECT source IS NOT NULL OR name IS DISTINCT FROM coalesce(new.name, name)
                            FROM products WHERE sku = new.sku) IS NOT TRUE
                    LIMIT 1
                ) AS repeated
                WHERE price.ctid = repeated.ctid RETURNING position
            )
            SELECT array_agg(position) FROM renewed
            """,
            *(json_rows.argument(*cells), changed_at),
        )
        return set(positions or ())

    async def put_prices(self, tx: Transaction, prices: Sequence[NewVersion], source: str, now: datetime) -> None:
        distinct = {(p.sku, p.channel, p.segment, p.row_key, p.changed_at, p.sequence): p for p in prices}
        names = ", ".join(NewVersion._fields)
        await tx.execute(
            f"""
            INSERT INTO price_versions ({names}, seen_at, source) SELECT {names}, $2, $3 FROM {_NEW_VERSIONS} AS new
            -- The same change, translated anew. It keeps its place in time, so an old one does not come back.
            ON CONFLICT (sku, channel, segment, changed_at, sequence, row_key) DO UPDATE
                SET (version, unit_price, currency, correction, valid_to)
                    = (excluded.version, excluded.unit_price, excluded.currency, excluded.correction, excluded.valid_to)
            """,
            json_rows.argument(*columns(distinct.values())),
            now,
            source,
        )
        # A version is replaced from the moment that any later one of its row was seen, whatever order they came in.
        await tx.execute(
            """
            UPDATE price_versions AS price SET replaced_at = later.seen_at
            FROM (
                SELECT ctid, replaced_at, min(seen_at) OVER (
                    PARTITION BY sku, channel, segment, row_key ORDER BY changed_at DESC, sequence DESC
                    ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS seen_at
                FROM price_versions WHERE sku = ANY ($1::text[])
            ) AS later
            WHERE price.ctid = later.ctid AND later.replaced_at IS NULL AND later.seen_at IS NOT NULL
            """,
            list({price.sku for price in prices}),
        )

    async def put_segments(self, tx: Transaction, changes: Sequence[CustomerSegmentChanged]) -> None:
        await tx.execute(
            """
            INSERT INTO customer_segments AS known (customer_id, segment, changed_at, sequence)
            SELECT DISTINCT ON (customer_id) *
            FROM unnest($1::text[], $2::text[], $3::timestamptz[], $4::bigint[])
                AS change (customer_id, segment, changed_at, sequence)
            ORDER BY customer_id, changed_at DESC, sequence DESC
            ON CONFLICT (customer_id) DO UPDATE
                SET (segment, changed_at, sequence) = (excluded.segment, excluded.changed_at, excluded.sequence)
                WHERE (excluded.changed_at, excluded.sequence) >= (known.changed_at, known.sequence)
            """,
            *columns((change.customer_id, change.segment, *_order(change)) for change in changes),
        )

    async def supersede_dead_letters(self, tx: Transaction, skus: set[str]) -> None:
        await dead_letters.supersede(tx, topics.PRICES.address, skus)

    async def record_progress(
        self, tx: Transaction, marker: PriceFeedProgressed, message: Message, now: datetime
    ) -> None:
        await progress.record(tx, _FEED, marker.as_of, marker.held_back, message, now)

    async def publish(self, tx: Transaction, applied: PriceBatchApplied, now: datetime) -> None:
        await emit(tx, now, applied)

    async def prune(self, now: datetime) -> None:
        await self._database.prune("price_versions", "replaced_at < $1", now - LONGEST_RESERVATION)


async def _versions(database: Database, queries: list[_VersionQuery]) -> list[dict[str, list[Version]]]:
    """Answers, in one query, all the calls of `versions` that arrived together."""
    rows = await database.fetch_by_index(
        """
        SELECT n, sku, version, (channel <> '')::int * 2 + (segment <> '')::int, unit_price, currency, correction,
            price.changed_at, price.sequence, seen_at, replaced_at, (price.source = 'files') IS TRUE,
            valid_from, valid_to
        FROM unnest($1::int[], $2::text[], $3::text[], $4::text[], $5::timestamptz[])
            AS asked (n, sku, sold_in, customer, since)
        JOIN products USING (sku) JOIN price_versions AS price USING (sku)
        WHERE active AND (channels IS NULL OR sold_in = ANY (channels))
            AND (channel = '' OR channel = sold_in)
            AND (segment = '' OR segment = (SELECT segment FROM customer_segments WHERE customer_id = customer))
            AND (replaced_at IS NULL OR replaced_at > since)
            -- A version that arrived after its end may still be a correction of those before it.
            AND (valid_to IS NULL OR valid_to > since OR seen_at > since)
        """,
        *columns((n, sku, *rest) for n, (skus, *rest) in enumerate(queries) for sku in set(skus)),
    )
    found: list[dict[str, list[Version]]] = [{} for _ in queries]
    for n, sku, *version in rows:
        found[n].setdefault(sku, []).append(Version(*version))
    return found


def _order(change: ProductChanged | CustomerSegmentChanged) -> tuple[datetime, int]:
    return change.changed_at, change.sequence
