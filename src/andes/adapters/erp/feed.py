"""The ERP's two raw topics. Only prices have a progress marker, which covers products too."""

from collections.abc import Iterable
from datetime import datetime

from andes.adapters.erp.mapping import TableMapping
from andes.adapters.kit import Feed, Row, repository
from andes.adapters.kit.feed import Progressed
from andes.platform.db.database import Transaction
from andes.platform.host import Host
from andes_contracts.events import PriceFeedProgressed, RawRecord


class ErpFeed(Feed):
    def __init__(self, host: Host, entity: str, mapping: TableMapping, progressed: Progressed | None = None) -> None:
        super().__init__(host, entity, mapping.raw_fields(), mapping.translate, progressed, name_row=mapping.name_row)
        # Products have no progress marker of their own, but a product's discarded dead letter must still keep its price
        # stale.
        host.feed_topics.add(self.topic.address)
        self.mapping = mapping
        self._publications = 0
        # How many publications are known to be translated. It starts at -1, because those of an earlier run may still
        # be waiting.
        self._translated = -1

    async def publish(self, tx: Transaction, rows: Iterable[Row]) -> None:
        await super().publish(tx, rows)
        tx.after_commit(self._count_publication)

    async def wait_until_translated(self) -> None:
        if self._translated < (publications := self._publications):
            for queue in ("outbox", self.topic.address):
                async for _ in self.host.draining(queue):
                    pass
            self._translated = publications

    def _count_publication(self) -> None:
        self._publications += 1

    def _row_of(self, record: RawRecord) -> str | None:
        # Earlier releases identified a row by its primary key, so we work the id out again instead of using
        # `record.row`.
        return repository.row_id(self.mapping.subject_of(record.fields)).hex()


class PriceFeed(ErpFeed):
    def __init__(self, host: Host, mapping: TableMapping, products: ErpFeed) -> None:
        super().__init__(host, "prices", mapping, _progressed)
        self._products = products

    async def report_progress(self, as_of: datetime) -> None:
        # Products travel on a raw topic of their own, but the prices' progress marker covers them too, so they must be
        # translated before it is sent.
        await self._products.wait_until_translated()
        async with self.host.database.transaction() as tx:
            await self.publish_progress(tx, as_of)

    async def _held_back(self, tx: Transaction) -> list[str]:
        return sorted({*await super()._held_back(tx), *await self._products._held_back(tx)})


def _progressed(as_of: datetime, held_back: list[str] | None) -> PriceFeedProgressed:
    return PriceFeedProgressed(as_of=as_of, held_back=held_back)
