"""Holds back a read that would withdraw many rows at once, until an operator releases it.

Such a read is usually of a table that is being reloaded, or of half a file. Other modules call this check the guard.
"""

from datetime import datetime, timedelta

import structlog
from pydantic import BaseModel

from andes.adapters.kit import repository
from andes.platform.db.database import Queries
from andes.platform.host import Host
from andes_contracts.enums import AttentionKind
from andes_contracts.rpc.andes.inspection.v1 import Concern

log = structlog.get_logger()
_MOST_PERCENT = 20
_FEWEST_HELD = 25
# A table that was caught in the middle of a reload is usually whole again soon.
RETRY_AFTER = timedelta(seconds=30)
CURSOR_PREFIX = "held read "


class HeldRead(BaseModel):
    entity: str
    withdrawn: int
    known: int
    since: datetime
    # An operator has agreed to the withdrawal of this many rows.
    is_released: bool = False


def is_mass_withdrawal(withdrawn: int, known: int) -> bool:
    return withdrawn >= _FEWEST_HELD and withdrawn * 100 > known * _MOST_PERCENT


async def admit(host: Host, entity: str, withdrawn: int, known: int) -> bool:
    """Whether a read may be published. If not, it is recorded as held. Call `clear` once one has been published."""
    if not is_mass_withdrawal(withdrawn, known):
        return True
    async with host.database.transaction() as tx:
        held = (await _locked(tx)).get(entity)
        if held and held.is_released and withdrawn <= held.withdrawn:
            return True
        since = held.since if held else host.clock.now()
        await _save(tx, HeldRead(entity=entity, withdrawn=withdrawn, known=known, since=since))
    if not held or held.is_released:
        log.error("a mass withdrawal is held", alert=True, adapter=host.name, entity=entity, rows=withdrawn, of=known)
    return False


async def clear(queries: Queries, entity: str) -> None:
    await repository.delete_cursor(queries, CURSOR_PREFIX + entity)


async def release(host: Host, entity: str | None) -> list[HeldRead]:
    """Lets the next read through, unless it withdraws more rows than the held one. None stands for every entity."""
    async with host.database.transaction() as tx:
        released = [held for held in (await _locked(tx)).values() if entity in (None, held.entity)]
        for held in released:
            held.is_released = True
            await _save(tx, held)
    for held in released:
        log.warning("a mass withdrawal was released", adapter=host.name, entity=held.entity, rows=held.withdrawn)
    return released


async def listing(queries: Queries) -> dict[str, HeldRead]:
    """The reads that are held, by entity."""
    stored = await repository.cursors_starting_with(queries, CURSOR_PREFIX)
    return {held.entity: held for held in map(HeldRead.model_validate, stored)}


async def concerns(host: Host) -> list[Concern]:
    withdrawn = sum(held.withdrawn for held in (await listing(host.database)).values() if not held.is_released)
    return [Concern(AttentionKind.HELD_READ, withdrawn, host.name)]


async def _locked(tx: Queries) -> dict[str, HeldRead]:
    """Without the lock, a read that is held again could overwrite an operator's release."""
    await repository.lock_held_reads(tx)
    return await listing(tx)


async def _save(queries: Queries, held: HeldRead) -> None:
    await repository.move_cursor(queries, CURSOR_PREFIX + held.entity, held.model_dump(mode="json"))
