"""How far the adapter has got in the ERP's log, and whether the slot still agrees with that."""

from dataclasses import dataclass, replace
from datetime import datetime

from pydantic import TypeAdapter

from andes.adapters.kit import repository
from andes.platform.db.database import Queries


class SnapshotNeeded(Exception):
    """The ERP's log is missing some changes, so its tables must be read again. The message is logged as it is."""

    def __init__(self, reason: str, *, alert: bool = False) -> None:
        super().__init__(reason)
        self.alert = alert


class LogRewound(SnapshotNeeded):
    def __init__(self) -> None:
        super().__init__("the ERP's log went backwards, as after a restore; taking a new snapshot", alert=True)


@dataclass
class Position:
    # The fingerprints of the tables that were snapshotted. Empty until the snapshot is complete.
    source: str
    generation: int
    # The last change that was applied: the log position of its transaction's commit, and its number in that
    # transaction.
    change: tuple[int, int]
    # The latest time that we have given a change. It never goes back, even if the ERP's clock does.
    time: datetime
    # The tables that the current transaction has truncated. When it commits, each row that it did not load again is
    # withdrawn.
    truncated: tuple[int, ...] = ()
    # Where the snapshot ended and the slot began.
    start: int = 0
    # The ERP's own time for the commit of `change`. A restored ERP can put another commit at the same place in its log.
    committed_at: datetime | None = None

    async def save(self, queries: Queries) -> None:
        await repository.move_cursor(queries, "log", _POSITION.dump_python(self, mode="json"))


_POSITION = TypeAdapter(Position)


async def load(queries: Queries) -> Position | None:
    stored = await repository.cursor(queries, "log")
    return _POSITION.validate_python(stored) if stored else None


async def require_snapshot(queries: Queries) -> None:
    if position := await load(queries):
        await replace(position, source="").save(queries)


async def slot_limit(queries: Queries) -> int:
    """The furthest that we can have moved the slot. If it is further on, someone else has moved or remade it."""
    return int(await repository.cursor(queries, "slot limit") or 0)


async def set_slot_limit(queries: Queries, lsn: int) -> None:
    await repository.move_cursor(queries, "slot limit", lsn)


async def is_snapshot_requested(queries: Queries) -> bool:
    return bool(await repository.cursor(queries, "snapshot requested"))


async def set_snapshot_requested(queries: Queries, requested: bool) -> None:
    await repository.move_cursor(queries, "snapshot requested", requested)
