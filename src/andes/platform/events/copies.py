"""A copy is a row of a batch, published again as a single event for users' own consumers."""

from collections.abc import Mapping

from pydantic_core import to_json

from andes.platform.events.transport import Message


def is_copy(message: Message) -> bool:
    """A copy has this attribute first, so that it can be told from other events without being decoded."""
    return message.payload.startswith(b'{"copyof":')


class CopyEncoder:
    """Encodes rows as events that share their attributes. It takes a row as it is on the wire, and builds no model."""

    def __init__(self, address: str, copy_of: str, attributes: Mapping[str, object]) -> None:
        self._address = address
        self._id_prefix = f"{copy_of}.{attributes['type']}"
        self._start = to_json({"copyof": copy_of, **attributes}).removesuffix(b"}") + b","

    def encode(self, key: str, number: int, data: Mapping[str, object]) -> Message:
        """A row that is published again has the same number, and so the same id. Consumers can drop the repeat."""
        own = to_json({"id": f"{self._id_prefix}.{number}", "subject": key, "data": data})
        return Message(self._address, key, self._start + own.removeprefix(b"{"))
