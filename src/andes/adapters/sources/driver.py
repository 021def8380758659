"""The source that reads through an installed driver. Each poll reads everything, and only what differs is published."""

from collections.abc import AsyncIterator, Collection
from dataclasses import replace
from datetime import datetime
from typing import Any, Literal, cast

from pydantic import Field, create_model

from andes.adapters.kit import Adapter, Context, DriverContext, RowDriver, held_reads, repository
from andes.adapters.kit.adapter import Drivers
from andes.adapters.sources import snapshot, values
from andes.adapters.sources.port import Groups, Progress, ReadTimes, Selection, Sinks, SourceRow, StateSink, Subject
from andes.adapters.sources.settings import SourceSettings
from andes.shared.errors import UserError

_CURSOR = "horizon of the driver"


def with_drivers(adapter: Adapter[Any]) -> Adapter[Any]:
    """The adapter, in whose section `driver` and `options` can take the place of `source` and its connection."""

    def adapter_with(driver_class: type[RowDriver]) -> Adapter[Any]:
        fields: dict[str, Any] = {
            "source": (Literal["driver"], "driver"),
            "options": (driver_class.settings_class, Field(default_factory=dict, validate_default=True)),
        }
        settings = cast(Any, create_model(adapter.settings.__name__, __base__=adapter.settings, **fields))
        settings.DRIVER = driver_class
        return replace(adapter, settings=settings)

    return replace(adapter, drivers=Drivers(RowDriver, adapter_with))


class DriverReader:
    def __init__(self, context: DriverContext, settings: Any) -> None:
        self._driver: RowDriver = settings.DRIVER(settings.options, context)

    async def aclose(self) -> None:
        """A driver gives what it opens to the context, which closes it."""

    async def rows(self, selection: Selection) -> AsyncIterator[list[SourceRow]]:
        names, also = set(selection.names), selection.also or (lambda _: False)
        async for page in self._driver.rows(selection.origin.table):
            for key, column in selection.columns.items():
                if not all(column in row for row in page):
                    raise UserError(f"{selection.setting}.{key}: the driver's rows have no {column!r}.")
            yield [values.row_of((n, value) for n, value in row.items() if n in names or also(n)) for row in page]


class DriverSource(DriverReader):
    def __init__(self, context: Context, settings: SourceSettings, unposted: Selection | None) -> None:
        if unposted:
            raise UserError(f"{unposted.setting}: this cannot be used with a driver.")
        super().__init__(context, settings)
        self._host = context.host
        self._settings = settings

    def start(self, sinks: Sinks) -> None:
        """It has no work besides its polls."""

    async def look_up(self, selection: Selection, examples: Collection[SourceRow]) -> Groups:
        if not (wanted := set(map(selection.subject_of, examples))):
            return {}
        return selection.grouped(
            [row async for page in self.rows(selection) for row in page if selection.subject_of(row) in wanted]
        )

    async def poll(self, sinks: Sinks, urgent: bool) -> Progress:
        database, clock, size = self._host.database, self._host.clock, self._settings.page_size
        started, last = clock.now(), await repository.cursor(database, _CURSOR)
        since, as_of = datetime.fromisoformat(last) if last else None, started - self._settings.margin()
        for state in sinks.states:
            selection = state.selection
            async with snapshot.taken(selection, self.rows(selection), state.subjects()) as rows:
                if await held_reads.admit(self._host, selection.entity, rows.missing, rows.known):
                    async for page in rows.pages_and_missing(size):
                        await state.publish(page, ReadTimes(started, clock.now(), since, as_of))
                    await held_reads.clear(database, selection.entity)
        for sink in sinks.others:
            if not sink.selection.is_detail:
                async with snapshot.taken(sink.selection, self.rows(sink.selection)) as rows:
                    async for page in rows.pages(size):
                        await sink.publish(page, ReadTimes(started, clock.now(), since, as_of))
        await repository.move_cursor(database, _CURSOR, as_of.isoformat())
        return Progress(None if await held_reads.listing(database) else as_of, found_rows=True)

    async def republish(self, sink: StateSink, subjects: Collection[Subject]) -> None:
        started = self._host.clock.now()
        found = await self.look_up(sink.selection, [sink.selection.row_about(subject) for subject in subjects])
        groups = {subject: found.get(subject, []) for subject in subjects}
        await sink.publish(groups, ReadTimes(started, self._host.clock.now(), is_repair=True))
