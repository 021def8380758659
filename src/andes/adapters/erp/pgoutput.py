"""Decodes version 1 of PostgreSQL's logical replication protocol."""

import struct
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

_EPOCH = datetime(2000, 1, 1, tzinfo=UTC)

# By column name. A large (TOASTed) value that an update left alone is not sent, and so is not here.
Values = dict[str, str | None]


@dataclass(frozen=True)
class Begin:
    commit_lsn: int
    committed_at: datetime
    xid: int


@dataclass(frozen=True)
class Commit:
    end_lsn: int


@dataclass(frozen=True)
class Relation:
    """Comes before a table's first change, and again whenever its definition may have changed."""

    table: int


@dataclass(frozen=True)
class RowMessage:
    table: int
    # PostgreSQL sends the old values for a delete, and for an update that changes the key.
    old: Values | None
    new: Values | None


@dataclass(frozen=True)
class Truncate:
    tables: tuple[int, ...]


class Decoder:
    def __init__(self) -> None:
        # By table oid.
        self.columns: dict[int, list[str]] = {}

    def decode(self, payload: bytes) -> Begin | Commit | Relation | RowMessage | Truncate | None:
        reader = _Reader(payload)
        match reader.take(1):
            case b"B":
                lsn, microseconds, xid = reader.unpack("QqI")
                return Begin(lsn, _EPOCH + timedelta(microseconds=microseconds), xid)
            case b"C":
                return Commit(reader.unpack("BQQ")[2])
            case b"R":
                return Relation(self._learn_table(reader))
            case b"I" | b"U" | b"D":
                (table,), tuples = reader.unpack("I"), {}
                while marker := reader.take(1):
                    tuples[marker == b"N"] = self._values(reader, table)
                return RowMessage(table, tuples.get(False), tuples.get(True))
            case b"T":
                how_many, _ = reader.unpack("IB")
                return Truncate(reader.unpack(f"{how_many}I"))
        return None

    def _learn_table(self, reader: "_Reader") -> int:
        (table,), _schema, _name = reader.unpack("I"), reader.string(), reader.string()
        _identity, how_many = reader.unpack("BH")
        self.columns[table] = []
        for _ in range(how_many):
            _flags, name, _type = reader.take(1), reader.string(), reader.take(8)
            self.columns[table].append(name)
        return table

    def _values(self, reader: "_Reader", table: int) -> Values:
        values: Values = {}
        (how_many,) = reader.unpack("H")
        for name in self.columns[table][:how_many]:
            kind = reader.take(1)
            if kind == b"t":
                values[name] = reader.take(*reader.unpack("I")).decode()
            elif kind == b"n":
                values[name] = None
        return values


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = 0

    def take(self, size: int) -> bytes:
        self._at += size
        return self._data[self._at - size : self._at]

    def unpack(self, layout: str) -> tuple[int, ...]:
        return struct.unpack(f"!{layout}", self.take(struct.calcsize(f"!{layout}")))

    def string(self) -> str:
        return self.take(self._data.index(0, self._at) + 1 - self._at)[:-1].decode()
