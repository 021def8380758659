"""The SQL for the checkpoints, from which each run of the check or of reconciliation goes on."""

from andes.platform.db.database import Database
from andes_contracts.rpc.andes.operations.v1 import Checkpoint


class CheckpointRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, name: str) -> Checkpoint:
        stored = await self._database.value("SELECT checkpoint FROM checkpoints WHERE name = $1", name)
        return Checkpoint.parse(stored or b"")

    async def save(self, name: str, new: Checkpoint) -> None:
        """Replaces the checkpoint, but only after a complete run that began from the stored one.

        Any other run has not read all the orders that are watched now, so it only adds its watched orders to them.
        """
        async with self._database.transaction() as tx:
            # The update changes nothing, but it locks the row.
            ((stored,),) = await tx.fetch(
                """
                INSERT INTO checkpoints (name, checkpoint) VALUES ($1, '')
                ON CONFLICT (name) DO UPDATE SET name = $1 RETURNING checkpoint
                """,
                name,
            )
            old = Checkpoint.parse(stored)
            kept = new if new.began_at and new.version == old.version else _also_watching(old, new)
            kept.version = old.version + 1
            await tx.execute("UPDATE checkpoints SET checkpoint = $2 WHERE name = $1", name, bytes(kept))


def _also_watching(old: Checkpoint, new: Checkpoint) -> Checkpoint:
    watched = {each.order_id: each for each in old.watched}
    for each in new.watched:
        watched.setdefault(each.order_id, each).charges.update(each.charges)
    old.watched = list(watched.values())
    return old
