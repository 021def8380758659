"""Checks a database that is read by queries: its role as primary, its clock, our grants and its indexes."""

import re
from contextlib import aclosing
from datetime import UTC, datetime, timedelta

from sqlalchemy import false, text

from andes.adapters.doctor.scan import Scan
from andes.adapters.doctor.stamps import JUST_NOW, in_words
from andes.adapters.sources import times, values
from andes.adapters.sources.port import Selection
from andes.adapters.sources.query.activity import Activity, ReplicaRefused, StandbyNotReady, Watcher
from andes.adapters.sources.query.database import StatementRefused, TableFacts
from andes.adapters.sources.query.reader import QueryReader
from andes.shared import money
from andes.shared.errors import Unavailable, UserError

_SLOWEST_SWEEP_SECONDS = 600
_LONG_TRANSACTION = timedelta(minutes=1)
_NARROWEST_ZONE_GAP = timedelta(minutes=14)
_GRANTS = {"postgresql": "GRANT pg_read_all_stats"} | dict.fromkeys(("mysql", "mariadb"), "GRANT PROCESS ON *.*")
_IS_REPLICA = {"postgresql": "SELECT pg_is_in_recovery()"} | dict.fromkeys(
    ("mysql", "mariadb"), "SELECT @@global.read_only NOT IN ('0', 'OFF')"
)
# A column's default, if it is the database's own local time.
_LOCAL_NOW = re.compile(r"\(?(now|current_timestamp|localtimestamp|clock_timestamp)(\(\d?\))?\)?( on update .*)?", re.I)
_MAY_BE_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")
_SURELY_THREE_DECIMALS = re.compile(r"(0|[0-9]{4,})\.[0-9]{3}")


async def connects(scan: Scan, reader: QueryReader) -> bool:
    try:
        await reader.database.ping()
    except Unavailable as error:
        mend = f"Correct {scan.settings.SETTING}.dsn, and check that the server is up and lets its user in."
        scan.report.fail("connection", f"No answer from {error}", mend)
        return False
    return True


async def check(scan: Scan, reader: QueryReader) -> None:
    await _check_clock(scan, reader)
    for selection in scan.selections:
        await _check_text_numbers(scan, reader, selection)
    if scan.settings.source == "log":
        return
    await _check_transactions(scan, reader)
    for selection in scan.selections:
        facts = await reader.database.table_facts(selection.origin.table) if selection.origin.table else None
        _check_indexes(scan, selection, facts)
        await _check_time_zone(scan, reader, selection, facts)
        if reader.database.dialect == "postgresql":
            await _check_row_security(scan, reader, selection)
    is_swept = any(selection.is_state and selection.origin.updated_at for selection in scan.selections)
    if is_swept and scan.settings.sweep_seconds > _SLOWEST_SWEEP_SECONDS:
        scan.report.fail(
            "deletes",
            f"A deleted row would be sold for up to {in_words(timedelta(seconds=scan.settings.sweep_seconds))}.",
            f"Set {scan.settings.SETTING}.sweep_seconds to {_SLOWEST_SWEEP_SECONDS} or less.",
        )


async def _check_clock(scan: Scan, reader: QueryReader) -> None:
    if (dialect := reader.database.dialect) not in _GRANTS:
        if dialect != "sqlite":
            scan.report.unchecked.append("the database's clock, and whether it is a replica")
        return
    before = scan.clock.now()
    sql = "SELECT statement_timestamp() AT TIME ZONE 'UTC'" if dialect == "postgresql" else "SELECT UTC_TIMESTAMP(6)"
    (((theirs,),),) = await reader.database.fetch(text(sql))
    theirs = scan.clock.from_wall(theirs.replace(tzinfo=UTC))
    # The database answered at some moment during the call, so a slow call is not taken for a wrong clock.
    for gap, side in ((before - theirs, "behind"), (theirs - scan.clock.now(), "ahead of")):
        if gap > times.CLOCK_SKEW:
            scan.report.fail(
                "clock",
                f"The database's clock is {in_words(gap)} {side} this machine's, so figures would be misdated.",
                "Keep both machines in time with NTP.",
            )


async def _check_transactions(scan: Scan, reader: QueryReader) -> None:
    settings, report, dialect = scan.settings, scan.report, reader.database.dialect
    is_replica = dialect in _IS_REPLICA and (await reader.database.fetch(text(_IS_REPLICA[dialect])))[0][0][0]
    use_the_primary = f"Point {settings.SETTING}.dsn at the primary."
    grant = f"Run: {_GRANTS[dialect]} TO the user in dsn." if dialect in _GRANTS else "Take watch_transactions out."
    try:
        activity = await Watcher(settings, reader.database, scan.clock).activity()
    except (ReplicaRefused, StandbyNotReady) as error:
        report.fail("transactions", str(error), use_the_primary)
        return
    except (UserError, Unavailable) as error:
        report.fail("transactions", str(error), grant)
        return
    if is_replica:
        report.warn(
            "transactions", "This is a replica, so its figures are only as new as its lag allows.", use_the_primary
        )
    elif activity.is_watched:
        _check_open_transactions(scan, activity)
    elif settings.minds_open_transactions and dialect in _GRANTS and settings.watch_transactions is not False:
        report.warn(
            "transactions", "We may not see open transactions, so a row that commits late can be missed.", grant
        )


def _check_open_transactions(scan: Scan, activity: Activity) -> None:
    if activity.prepared:
        scan.report.warn(
            "transactions",
            "A prepared transaction is waiting. No figure would be fresh until it ends.",
            "If it stays in pg_prepared_xacts, end it with COMMIT PREPARED or ROLLBACK PREPARED.",
        )
    if (age := activity.now - activity.quiet_until) > _LONG_TRANSACTION:
        scan.report.warn(
            "transactions",
            f"A transaction has been open for {in_words(age)}. Figures would be stale until it ends.",
            "End it, and move long reports to another server.",
        )


def _check_indexes(scan: Scan, selection: Selection, facts: TableFacts | None) -> None:
    """Warns of missing indexes. Only polling by `updated_at` and looking up a dispatch's lines need one."""
    stamp = selection.origin.updated_at
    needed: list[tuple[str, ...]] = [(stamp,)] if stamp else []
    if selection.is_detail or (stamp and selection.is_state):
        needed.append(selection.keys)
    if facts is None:
        if needed:
            scan.report.unchecked.append(f"{selection.entity}: the indexes behind a query or a view")
        return
    for columns in needed:
        if facts.indexed.isdisjoint(name.casefold() for name in columns):
            table, listed = selection.origin.table, ", ".join(columns)
            scan.report.warn(
                selection.entity,
                f"{table} has no index on {listed}, so polls would read the whole table.",
                f"Run: CREATE INDEX {table.rpartition('.')[2]}_by_{columns[0]} ON {table} ({listed})",
            )


async def _check_time_zone(scan: Scan, reader: QueryReader, selection: Selection, facts: TableFacts | None) -> None:
    """Compares the configured time zone with the database's own.

    In a table that seldom changes, timestamps that are read in the wrong zone look merely old, so they prove nothing.
    """
    stamps, zone, dialect = scan.stamps.get(selection.entity), scan.settings.time_zone, reader.database.dialect
    if not (stamps and stamps.are_local and zone and dialect in (*_GRANTS, "sqlite")):
        return
    # SQLite's CURRENT_TIMESTAMP is always in UTC.
    local: datetime = datetime.now(UTC)
    if dialect != "sqlite":
        (((local,),),) = await reader.database.fetch(text("SELECT LOCALTIMESTAMP"))
    their_now, column = scan.clock.from_wall(local).replace(tzinfo=zone), selection.origin.updated_at or ""
    if (gap := abs(scan.clock.now() - their_now)) < _NARROWEST_ZONE_GAP:
        return
    is_its_default = facts and _LOCAL_NOW.fullmatch(facts.defaults.get(column.casefold(), ""))
    has_just_stamped = stamps.newest and abs(their_now - stamps.newest) < JUST_NOW
    if is_its_default or (has_just_stamped and dialect != "sqlite"):
        scan.report.fail(
            selection.entity,
            f"{column} follows the database's local time, which is {in_words(gap)} off the time zone {zone}. "
            "Changes would be missed or misdated.",
            f"Set {scan.settings.SETTING}.time_zone to the database's zone.",
        )


async def _check_row_security(scan: Scan, reader: QueryReader, selection: Selection) -> None:
    try:
        # With row_security off, PostgreSQL refuses a query whose rows a policy would filter.
        turn_off = text("SELECT set_config('row_security', 'off', true)")
        await reader.database.fetch(turn_off, reader.statement(selection).where(false()))
    except StatementRefused as refusal:
        scan.report.fail(
            selection.entity,
            f"Row-level security may hide rows, which would count as deleted: {refusal.detail}",
            "Run: ALTER ROLE … BYPASSRLS for the user in dsn.",
        )


async def _check_text_numbers(scan: Scan, reader: QueryReader, selection: Selection) -> None:
    """In a column of text, 15.000 may mean fifteen thousand, but would be read as 15."""
    for column in (*selection.counts, *selection.amounts):
        if example := await _ambiguous_number(reader, selection, column):
            scan.report.fail(
                selection.entity,
                f"{column} holds numbers as text, and the dot in {example!r} would be read as a decimal mark. "
                "If it groups thousands, that is 1,000 times too little.",
                "Convert the column to a number in a query, and remove the dots first if they group thousands.",
            )


async def _ambiguous_number(reader: QueryReader, selection: Selection, column: str) -> str | None:
    example, place, statement = None, selection.names.index(column), reader.statement(selection)
    async with aclosing(reader.database.pages(statement)) as pages:
        async for page in pages:
            for row in page:
                if not isinstance(value := row[place], str):
                    # Only SQLite lets one column hold both numbers and text.
                    if value is not None and reader.database.dialect != "sqlite":
                        return None
                elif _SURELY_THREE_DECIMALS.fullmatch(value.strip()):
                    return None
                elif _MAY_BE_THOUSANDS.fullmatch(value.strip()):
                    currency = selection.currency_of(values.row_of(zip(selection.names, row, strict=True)))
                    if money.DECIMALS.get(currency or "") != 3:
                        example = example or value
    return example
