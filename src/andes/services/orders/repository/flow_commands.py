"""Remembers the commands that flows has sent, their final answers, and the addresses that they bring."""

from datetime import datetime
from typing import NamedTuple

from andes.platform.db.database import Transaction
from andes.platform.events.outbox import emit
from andes_contracts.events import OrderCommandAnswered
from andes_contracts.topics import OrderAnswersData


class KnownCommand(NamedTuple):
    # None while the command is still under way.
    final_answer: OrderCommandAnswered | None


class FlowCommandRepository:
    async def find(self, tx: Transaction, command_id: str) -> KnownCommand | None:
        row = await tx.row("SELECT final_answer FROM request_commands WHERE id = $1", command_id)
        if row is None:
            return None
        stored = row["final_answer"]
        return KnownCommand(OrderCommandAnswered.model_validate_json(stored) if stored else None)

    async def save(self, tx: Transaction, command_id: str, final_answer: OrderCommandAnswered | None) -> None:
        await tx.execute(
            """
            INSERT INTO request_commands (id, final_answer) VALUES ($1, $2)
            ON CONFLICT (id) DO UPDATE SET final_answer = $2
            """,
            *(command_id, final_answer.model_dump_json() if final_answer else None),
        )

    async def personal_data(self, tx: Transaction, order_id: str) -> bytes | None:
        """The order's encrypted personal data. The caller must have locked the order."""
        encrypted: bytes | None = await tx.value("SELECT personal_data FROM orders WHERE id = $1", order_id)
        return encrypted

    async def replace_personal_data(self, tx: Transaction, order_id: str, encrypted: bytes) -> None:
        await tx.execute("UPDATE orders SET personal_data = $2 WHERE id = $1", order_id, encrypted)

    async def publish(self, tx: Transaction, now: datetime, answer: OrderAnswersData) -> None:
        await emit(tx, now, answer)
