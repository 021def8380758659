"""Packs many short strings into one for gRPC, since our protobuf library is 100 times slower on a repeated field."""

from collections.abc import Iterable


def pack(texts: Iterable[str]) -> str:
    """Ends each string with a NUL. None may contain one, and text from PostgreSQL never does."""
    return "\0".join([*texts, ""])


def unpack(packed: str) -> list[str]:
    return packed.split("\0")[:-1]
