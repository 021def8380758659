"""Applies one batch of a file's counts to the stock levels."""

from datetime import datetime

from andes.platform.db.database import Transaction
from andes.platform.events.batch_events import only_rows
from andes.services.inventory.domain.availability import Place
from andes.services.inventory.domain.counts import CLOCK_SKEW
from andes.services.inventory.repository.counts import CountRepository
from andes.services.inventory.repository.file_counts import FileCountRepository, Findings
from andes.services.inventory.stock_counts import Change, apply_counts
from andes_contracts.events import StockBatchApplied, StockBatchImported, StockLevelChanged


async def apply_file_counts(
    files: FileCountRepository, counts: CountRepository, tx: Transaction, batch: StockBatchImported, now: datetime
) -> list[Place]:
    """Applies the batch, and returns its levels, which it has locked.

    For a level that only files count, the newer count always wins, so one statement saves all of those. Every other row
    goes through the rules in `domain/counts.py`. A property test checks that both paths agree.
    """
    rows = batch.rows
    places = list(map(Place._make, zip(rows.skus, rows.location_ids, strict=True)))
    every_row, found = set(range(len(places))), await files.lock(tx, rows, batch.as_of)
    if batch.as_of > now + CLOCK_SKEW:
        found = Findings(outdated=set(), contested=every_row, repeated=set())
    if simple := every_row - found.outdated - found.contested:
        await files.save(tx, only_rows(rows, simple), batch.as_of, now)
    if others := sorted(every_row - simple):
        await apply_counts(counts, tx, [_as_change(batch, position) for position in others], [], now)
        totals = await files.totals_at(tx, [places[position] for position in others], batch.as_of)
        await files.add_to_totals(tx, batch.import_id, totals, now)
    if news := every_row - found.outdated - found.repeated:
        applied = StockBatchApplied(
            entity=batch.entity, import_id=batch.import_id, as_of=batch.as_of, rows=only_rows(rows, news)
        )
        await files.publish(tx, applied, now)
    return places


def _as_change(batch: StockBatchImported, position: int) -> Change:
    rows = batch.rows
    return StockLevelChanged(
        sku=rows.skus[position],
        location_id=rows.location_ids[position],
        on_hand=rows.on_hand[position],
        safety_buffer=rows.safety_buffers[position],
        wms_as_of=batch.as_of,
        sequence=rows.sequences[position],
    )
