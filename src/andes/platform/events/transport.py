"""The interface that both event transports implement: the log in PostgreSQL, and Kafka."""

from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

# No batch of rows is larger than this. It is half of the least that `kafka.largest_message_bytes` may be.
LARGEST_BATCH_BYTES = 500_000


@dataclass(frozen=True, slots=True)
class Message:
    topic: str
    # Messages with one key stay in order. A message with no key goes to every partition.
    key: str | None
    payload: bytes
    # Filled in on delivery.
    partition: int = 0
    partitions: int = 1


@dataclass(frozen=True)
class Lag:
    waiting: int
    oldest: datetime


Apply = Callable[[Sequence[Message]], Awaitable[None]]


class History(Protocol):
    """A group's own record of the partitions of one topic in which it has had a position."""

    async def among(self, partitions: Collection[int]) -> list[int]: ...
    async def add(self, partitions: Collection[int]) -> None: ...


class Transport(Protocol):
    async def publish(self, messages: Sequence[Message]) -> None:
        """Returns once they are durable. Raises Unavailable if that is not certain."""

    async def consume(self, group: str, topic: str, apply: Apply, history: History | None = None) -> None:
        """Feeds batches to `apply` until cancelled, moving the group past each only after `apply` returns.

        A new group starts from the oldest message. One member of a group reads a partition at a time.
        A transport that can forget a group's position keeps `history`, so as to raise an alert when that happens.
        """

    def read(self, topic: str) -> AsyncIterator[Sequence[Message]]:
        """All that the topic holds now, in batches, outside any group."""

    async def lag(self, group: str, topic: str) -> Lag | None:
        """What the group has yet to apply, if anything."""

    async def partitions_for(self, topic: str, keys: Sequence[str]) -> list[int]:
        """The partition to which a message with each of these keys is published."""
