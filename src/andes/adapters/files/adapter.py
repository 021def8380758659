"""The gRPC service through which `andes import` publishes a file's rows, in batches."""

from collections.abc import AsyncIterator, Iterator
from datetime import datetime

from grpclib import GRPCError, Status

from andes.adapters.files.columns import ImportBatch
from andes.adapters.files.copies import Copies
from andes.adapters.files.parser import KINDS
from andes.adapters.files.raw_rows import translate_count, translate_price
from andes.adapters.kit import Adapter, Context, Feed, Section
from andes.adapters.kit.feed import CLOCK_SKEW
from andes.platform.events import envelope
from andes.platform.events.batch_events import BatchConsumer, only_rows
from andes.platform.events.outbox import emit_encoded
from andes.platform.events.transport import LARGEST_BATCH_BYTES, Message
from andes.platform.host import Host
from andes.platform.runtime.ids import new_id
from andes.shared.row_names import price_row, stock_row
from andes_contracts import topics
from andes_contracts.events import PriceBatchImported, StockBatchImported
from andes_contracts.rpc.andes.operations import v1


class _ImportService(v1.ImportServiceBase):
    def __init__(self, host: Host) -> None:
        self._database = host.database
        self._clock = host.clock
        self._sequence = 0

    async def import_rows(self, messages: AsyncIterator[v1.ImportRequest]) -> v1.Done:
        """Imports the whole file in one transaction, so that a file which is cut short leaves nothing behind."""
        began, own_id, has_rows = self._clock.now(), new_id("imp_"), False
        async with self._database.transaction() as tx:
            async for message in messages:
                if message.columns:
                    if (as_of := message.as_of or began) > began + CLOCK_SKEW:
                        raise _dated_in_the_future(began)
                    try:
                        batch = self._batch(message, message.import_id or own_id, as_of)
                    except ValueError as error:
                        raise GRPCError(Status.INVALID_ARGUMENT, f"a batch of rows is malformed: {error}") from None
                    await emit_encoded(tx, self._clock.now(), self._encoded(batch))
                    has_rows = has_rows or bool(batch.rows.skus)
                if message.last:
                    if not has_rows:
                        # An earlier release's command sends its rows in a field that is no longer read.
                        raise GRPCError(Status.FAILED_PRECONDITION, "No rows arrived. Upgrade the `andes` command.")
                    return v1.Done()
            raise GRPCError(Status.ABORTED, "the file was cut short")

    def _batch(
        self, message: v1.ImportRequest, import_id: str, as_of: datetime
    ) -> PriceBatchImported | StockBatchImported:
        batch = ImportBatch(message.columns)
        # The sequence starts from the clock, so that it keeps growing across restarts.
        first = max(self._sequence, int(self._clock.now().timestamp() * 1_000_000))
        self._sequence = first + batch.size
        sequences = range(first, self._sequence)
        if message.entity == "prices":
            return PriceBatchImported(entity="prices", import_id=import_id, as_of=as_of, rows=batch.prices(sequences))
        if message.entity == "stock":
            return StockBatchImported(entity="stock", import_id=import_id, as_of=as_of, rows=batch.counts(sequences))
        raise ValueError("the entity must be prices or stock")

    def _encoded(self, batch: PriceBatchImported | StockBatchImported) -> Iterator[Message]:
        """Halves the batch until it is small enough. An event that Kafka refuses would block the outbox."""
        message, size = envelope.encode(batch, self._database.name, self._clock.now()), len(batch.rows.skus)
        if len(message.payload) <= LARGEST_BATCH_BYTES:
            yield message
        elif size > 1:
            for half in (range(size // 2), range(size // 2, size)):
                yield from self._encoded(batch.model_copy(update={"rows": only_rows(batch.rows, half)}))
        else:
            reason = f"The row of {''.join(batch.rows.skus)} has over {LARGEST_BATCH_BYTES:,} bytes. Shorten it."
            raise GRPCError(Status.FAILED_PRECONDITION, reason)


def _dated_in_the_future(now: datetime) -> GRPCError:
    """The error for a file whose export time is in the future.

    We cannot import it under any time. Its own would outrank later counts, and using the present could put units that
    have shipped since the export back on sale.
    """
    return GRPCError(
        Status.FAILED_PRECONDITION,
        f"--as-of is in the future, since it is {now:%Y-%m-%d %H:%M:%S} UTC for Andes. Check this machine's clock.",
    )


def _mount(context: Context, _: Section) -> None:
    host = context.host
    for entity, translate, name_row in (
        ("prices", translate_price, lambda row: price_row(row.optional("channel"), row.optional("segment"))),
        ("stock", translate_count, lambda row: stock_row(row.optional("store"))),
    ):
        Feed(host, entity, KINDS[entity].required + KINDS[entity].optional, translate, name_row=name_row)
    host.consume(topics.FILE_CHANGES, Copies(host).publish, kind=BatchConsumer)
    host.add_rpc(_ImportService(host), to="operations")


ADAPTER = Adapter(Section, _mount, feeds=("prices", "stock"))
