"""The queries that are asked of a mapped table, view or query."""

import re
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, NoReturn

from sqlalchemy import (
    Boolean,
    ColumnClause,
    ColumnElement,
    FromClause,
    Select,
    String,
    and_,
    case,
    cast,
    column,
    false,
    func,
    select,
    table,
    text,
    true,
)

from andes.adapters.kit import Protection
from andes.adapters.sources import times, values
from andes.adapters.sources.port import Groups, Selection, SourceRow
from andes.adapters.sources.query.database import SqlDatabase, StatementRefused
from andes.adapters.sources.settings import SourceSettings
from andes.shared.errors import UserError

Condition = Callable[[FromClause], ColumnElement[bool]]
# Oracle takes 1,000 values in a list, and SQL Server 2,100 in a statement.
_KEYS_AT_ONCE = 500
_LONGEST_KEY = 200
_LAST_ZONE = timedelta(hours=-12)
_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,18}")


class QueryReader:
    def __init__(self, settings: SourceSettings, protection: Protection) -> None:
        self.database = SqlDatabase(settings, protection)
        self._settings = settings
        # By entity: whether its `updated_at` has a time zone, and its unmapped columns that are read too.
        self._is_zoned: dict[str, bool] = {}
        self._also: dict[str, list[str]] = {}

    async def rows(self, selection: Selection) -> AsyncIterator[list[SourceRow]]:
        # Each whole read looks at the columns again, since one may have been added.
        self._also.pop(selection.entity, None)
        await self._has_zoned_stamps(selection)
        async for page in self._read(selection, lambda _: true()):
            yield page

    async def changed(self, selection: Selection, since: datetime, now: datetime) -> AsyncIterator[list[SourceRow]]:
        """The rows stamped since then. They come from one statement, so rows that move cannot make it skip any."""
        zone, since = self._settings.time_zone, since.astimezone(UTC)
        # If no time zone is set, we allow for the zone that is furthest behind UTC.
        local = times.earliest_stamp(since, zone, now) if zone else (since + _LAST_ZONE).replace(tzinfo=None)
        lowest = since if await self._has_zoned_stamps(selection) else local

        def is_recent(source: FromClause) -> ColumnElement[bool]:
            stamp = source.c[selection.origin.updated_at or ""]
            if self.database.dialect == "sqlite":
                return _may_be_since(stamp, since, local)
            return stamp >= lowest

        async for page in self._read(selection, is_recent):
            yield page

    async def look_up(self, selection: Selection, examples: Collection[SourceRow], *, trimmed: bool = False) -> Groups:
        """Compares the keys as they are spelled, so that an index can be used. `trimmed` finds padded keys too."""
        wanted, found = set(map(selection.subject_of, examples)), Groups()
        # All the spellings of one key are asked for together, so that a subject's rows come from one statement.
        spellings: dict[tuple[str, ...], list[SourceRow]] = {}
        for row in examples:
            if all(name in row for name in selection.keys):
                spellings.setdefault(selection.subject_of(row)[: len(selection.keys)], []).append(row)
        keys = list(spellings)
        for start in range(0, len(keys), _KEYS_AT_ONCE):
            some = {key: spellings[key] for key in keys[start : start + _KEYS_AT_ONCE]}
            condition = self._has_keys(selection, [row for rows in some.values() for row in rows], trimmed)
            async for page in self._read(selection, condition):
                for subject, rows in selection.grouped(page).items():
                    if subject in wanted and subject[: len(selection.keys)] in some:
                        found.setdefault(subject, []).extend(rows)
        return found

    async def earliest(self, selection: Selection) -> datetime | None:
        """The earliest time in a selection's only column."""
        ((key, name),) = selection.columns.items()
        return await self._one_time(selection, key, func.min(_from(selection, [name]).c[name]))

    def statement(self, selection: Selection) -> Select[Any]:
        """Selects the mapped columns, in the order of `selection.names`."""
        source = _from(selection, selection.names)
        return select(*(source.c[name] for name in selection.names))

    async def aclose(self) -> None:
        self.database.close()

    def _has_keys(self, selection: Selection, examples: Sequence[SourceRow], trimmed: bool) -> Condition:
        def has_key(source: FromClause, name: str) -> ColumnElement[bool]:
            spellings = sorted({row[name].strip() if trimmed else row[name] for row in examples})
            if trimmed:
                return func.ltrim(func.rtrim(cast(source.c[name], String(_LONGEST_KEY)))).in_(spellings)
            # Other databases convert the text to the column's type. SQLite does not if the column is an expression.
            if self.database.dialect == "sqlite" and (numbers := list(filter(_WHOLE_NUMBER.fullmatch, spellings))):
                return source.c[name].in_(spellings) | source.c[name].in_(list(map(int, numbers)))
            return source.c[name].in_(spellings)

        return lambda source: and_(*(has_key(source, name) for name in selection.keys))

    async def _read(self, selection: Selection, condition: Condition) -> AsyncIterator[list[SourceRow]]:
        try:
            names = [*selection.names, *await self._also_read(selection)]
            source = _from(selection, names)
            async for page in self.database.pages(select(*(source.c[name] for name in names)).where(condition(source))):
                yield [values.row_of(zip(names, row, strict=True)) for row in page]
        except StatementRefused as refusal:
            self._also.pop(selection.entity, None)
            await self._explain(selection, refusal)

    async def _also_read(self, selection: Selection) -> list[str]:
        if selection.also and selection.entity not in self._also:
            everything = select(text("*")).select_from(_from(selection, [])).where(false())
            mapped = {name.casefold() for name in selection.names}
            names = await self.database.column_names(everything)
            self._also[selection.entity] = [n for n in names if n.casefold() not in mapped and selection.also(n)]
        return self._also.get(selection.entity, [])

    async def _has_zoned_stamps(self, selection: Selection) -> bool:
        """Whether `updated_at` has a time zone. We look at a value, since not every database reports column types."""
        name = selection.origin.updated_at
        if name and selection.entity not in self._is_zoned:
            latest = await self._one_time(selection, "updated_at", func.max(_from(selection, [name]).c[name]))
            if latest is not None:
                self._is_zoned[selection.entity] = latest.tzinfo is not None
        return self._is_zoned.get(selection.entity, False)

    async def _one_time(self, selection: Selection, key: str, expression: ColumnElement[Any]) -> datetime | None:
        try:
            (value,) = [row[0] async for page in self.database.pages(select(expression)) for row in page]
        except StatementRefused as refusal:
            await self._explain(selection, refusal)
        if value is None or isinstance(value, datetime):
            return value
        if self.database.dialect == "sqlite" and (moment := times.parse(str(value))):
            return moment
        raise UserError(
            f"{selection.setting}.{key}: {selection.columns[key]} must be a timestamp, with a date and a time of day, "
            f"but it holds {str(value)[:40]!r}. Convert it in a query."
        )

    async def _explain(self, selection: Selection, refusal: StatementRefused) -> NoReturn:
        """Finds the setting at fault, with statements that read no row, so that their errors quote no value."""
        place = "query" if selection.origin.query else "table"
        probes: dict[str, Select[Any]] = {place: select(text("1")).select_from(_from(selection, []))}
        probes |= {key: select(_from(selection, [name]).c[name]) for key, name in selection.columns.items()}
        for key, probe in probes.items():
            try:
                await self.database.fetch(probe.where(false()))
            except StatementRefused as found:
                raise UserError(
                    f"{selection.setting}.{key}: the mapping does not fit {self._settings.SYSTEM}: {found.detail}"
                ) from None
        raise UserError(f"{selection.setting}.{place}: {refusal}. Run it by hand to see why.") from None


def _may_be_since(stamp: ColumnElement[Any], since: datetime, local: datetime) -> ColumnElement[bool]:
    """SQLite keeps times as text, and one column can mix forms that do not sort together, with and without a zone."""
    has_zone = stamp.bool_op("GLOB")("*[-+][0-9][0-9]:[0-9][0-9]") | stamp.like("%Z")
    zoned, plain = (func.julianday(moment.isoformat(timespec="seconds")) for moment in (since, local))
    # A form that SQLite cannot read, such as one that ends in -05, may be recent.
    day = case((func.typeof(stamp) == "text", func.julianday(stamp)))
    return func.coalesce(day >= case((has_zone, zoned), else_=plain), stamp.is_not(None), type_=Boolean)


def _from(selection: Selection, names: Sequence[str]) -> FromClause:
    origin = selection.origin
    columns: list[ColumnClause[Any]] = [column(name) for name in names]
    if origin.query:
        # A colon would begin a parameter. The line break ends any comment.
        sql = origin.query.strip().removesuffix(";").replace(":", r"\:") + "\n"
        return text(sql).columns(*columns).subquery("t")
    schema, _, name = origin.table.rpartition(".")
    return table(name, *columns, schema=schema or None).alias("t")
