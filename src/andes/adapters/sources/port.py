"""The interfaces between a source, which reads a system's rows, and an adapter's sinks, which publish them.

An adapter describes each kind of row that it wants with a `Selection`, and takes the rows in through a `Sink`. The
source decides how to find out what has changed, and up to what time it can vouch for that.
"""

from collections.abc import AsyncIterator, Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Protocol

from andes.adapters.sources.settings import Origin
from andes.shared.vocabulary import normalize

# A row's values by column, as text. A null is left out.
SourceRow = dict[str, str]
# What a row is about, such as a SKU at a location.
Subject = tuple[str, ...]
# All the rows of each subject. A subject with no rows has been deleted.
Groups = dict[Subject, list[SourceRow]]


@dataclass(frozen=True)
class Selection:
    entity: str
    # Where it is configured, such as `adapters.erp.prices`.
    setting: str
    origin: Origin
    # Each mapped column, by the key that names it in the configuration.
    columns: Mapping[str, str]
    # The columns that say what a row is about. A subject's rows are looked up by these.
    keys: tuple[str, ...]
    # More such columns, which may be null. "" stands for one that is not mapped.
    optional_keys: tuple[str, ...] = ()
    # The columns that tell one subject's rows apart, such as the bin.
    parts: tuple[str, ...] = ()
    # True for products, prices and counts, which are withdrawn when their rows go. A parcel stays shipped.
    is_state: bool = True
    # True for rows that only belong to those of another selection, as its lines do to a dispatch.
    is_detail: bool = False
    # Given the name of a column that is not mapped, this says whether to read it anyway.
    also: Callable[[str], bool] | None = None
    # The numeric columns, which a file may write as 1.234,50, and the currency whose symbol an amount may include.
    counts: tuple[str, ...] = ()
    amounts: tuple[str, ...] = ()
    currency_of: Callable[[SourceRow], str | None] = lambda _: None

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(self.columns.values()))

    def subject_of(self, row: Mapping[str, str]) -> Subject:
        return tuple(normalize(row.get(name, "")) for name in (*self.keys, *self.optional_keys))

    def row_about(self, subject: Subject) -> SourceRow:
        """Returns the key columns of a row about this subject, with their values."""
        return {name: value for name, value in zip((*self.keys, *self.optional_keys), subject, strict=True) if value}

    def grouped(self, rows: Iterable[SourceRow]) -> Groups:
        groups: Groups = {}
        for row in rows:
            groups.setdefault(self.subject_of(row), []).append(row)
        return groups


class ReadTimes(NamedTuple):
    """The times that go with a batch of rows, from which a sink dates their changes."""

    # The source had these rows at this time. A change with no timestamp of its own is given this one.
    at: datetime
    # The current time on the source's clock. A row with a later timestamp is marked as having a doubtful time.
    now: datetime
    # Every change from before this time had been read already. None in a first load.
    since: datetime | None = None
    # A row stamped at or after this time may be part of work that is still going on, and will be read again.
    unsettled_from: datetime | None = None
    # In a repair, rows are published even if they have not changed, and are dated `at` whatever their own timestamps.
    is_repair: bool = False


class Progress(NamedTuple):
    # The sinks have been given every change up to this time. None if the source cannot vouch for any time.
    as_of: datetime | None
    found_rows: bool
    # For a source that answers from its own copy of the rows: why that copy cannot stand for the system now.
    outdated: str | None = None


class Sink(Protocol):
    selection: Selection

    async def publish(self, groups: Groups, reading: ReadTimes) -> None:
        """Publishes the subjects whose rows differ from those that it was last given. A repeat is harmless."""


class StateSink(Sink, Protocol):
    """The sink of a selection with `is_state`."""

    def subjects(self) -> AsyncIterator[list[Subject]]:
        """Pages of the subjects that had rows when it last heard of them."""

    async def differing(self, groups: Groups) -> Groups:
        """Returns the subjects whose rows have changed, which are those that `publish` would publish."""

    async def spellings(self, subjects: Collection[Subject]) -> list[SourceRow]:
        """The key columns of these subjects' last known rows, exactly as the system wrote them, padding and all."""


class Sinks(NamedTuple):
    """An adapter's sinks, in the order in which a poll gives them their rows."""

    states: Sequence[StateSink]
    others: Sequence[Sink] = ()


class SourceReader(Protocol):
    """Reads a system, and stores nothing there or here. It raises UserError for a mapping that does not fit."""

    def rows(self, selection: Selection) -> AsyncIterator[list[SourceRow]]:
        """Pages of the rows that the system has now."""

    async def aclose(self) -> None: ...


class RowSource(SourceReader, Protocol):
    """Follows a system. The callers of `poll` and `republish` hold the advisory lock POLL_LOCK."""

    def start(self, sinks: Sinks) -> None:
        """Adds any background work of its own to the host."""

    async def poll(self, sinks: Sinks, urgent: bool) -> Progress:
        """Gives the sinks what has changed. `urgent` says that a caller is waiting for the result."""

    async def look_up(self, selection: Selection, examples: Collection[SourceRow]) -> Groups:
        """All the rows about the same subjects as these. A subject that has none is left out."""

    async def republish(self, sink: StateSink, subjects: Collection[Subject]) -> None:
        """Gives the sink these subjects' rows again, as a repair."""


# Only one poll runs at a time under this lock, so the rows that were read last are also published last.
POLL_LOCK = "poll"
