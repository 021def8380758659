"""How far each group has read. Saving can wait: a position lost in a crash only brings repeats, which are dropped."""

import asyncio
from collections.abc import Callable

from andes.storage.database import Database, columns

SAVE_EVERY_SECONDS = 0.5


class Positions:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._unsaved: dict[tuple[str, str], tuple[int, Callable[[], bool]]] = {}
        self._moved = asyncio.Event()

    async def of(self, group: str, topic: str) -> int | None:
        await self.save()
        position: int | None = await self._database.value(
            "SELECT position FROM groups WHERE name = $1 AND topic = $2", group, topic
        )
        return position

    def move(self, group: str, topic: str, position: int, *, unless: Callable[[], bool]) -> None:
        """`unless` tells whether the reader has lost its connection. After a failover the log may be shorter."""
        self._unsaved[group, topic] = (position, unless)
        self._moved.set()

    async def keep_saving(self) -> None:
        while True:
            await self.save()
            await asyncio.sleep(SAVE_EVERY_SECONDS)
            await self._moved.wait()

    async def save(self) -> None:
        self._moved.clear()
        saving = dict(self._unsaved)
        if rows := sorted((*reader, position) for reader, (position, is_lost) in saving.items() if not is_lost()):
            await self._database.execute(
                """
                INSERT INTO groups (name, topic, position)
                SELECT moved.* FROM unnest($1::text[], $2::text[], $3::bigint[]) AS moved,
                    set_config('synchronous_commit', 'off', true)
                ON CONFLICT (name, topic) DO UPDATE SET position = greatest(groups.position, excluded.position)
                """,
                *columns(rows),
            )
        self._unsaved = {reader: move for reader, move in self._unsaved.items() if move is not saving.get(reader)}
