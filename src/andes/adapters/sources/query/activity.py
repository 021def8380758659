"""Asks a database for its time and its open transactions. PostgreSQL, MySQL and MariaDB can tell us."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import text

from andes.adapters.kit.sql import APPLICATION_NAME, quoted
from andes.adapters.sources.query.database import SqlDatabase, StatementRefused
from andes.adapters.sources.settings import SourceSettings
from andes.platform.runtime.clock import Clock
from andes.shared.errors import Unavailable, UserError

_POSTGRESQL = text("""
    SELECT statement_timestamp(), min(xact_start), pg_has_role('pg_read_all_stats', 'USAGE'),
        pg_is_in_recovery(), pg_last_xact_replay_timestamp(),
        EXISTS (SELECT FROM pg_subscription_rel, unnest(CAST(:tables AS text[])) AS name
            WHERE srrelid = to_regclass(name))
    FROM pg_stat_activity
    WHERE datname = current_database() AND backend_type NOT IN ('autovacuum worker', 'walsender')
        AND application_name <> 'pg_dump' AND NOT (usename = current_user AND application_name = :ours)""")
_PREPARED = text("SELECT CAST(transaction AS text) FROM pg_prepared_xacts WHERE database = current_database()")
_MYSQL_CLOCK = text("SELECT UTC_TIMESTAMP(6), @@global.read_only")
# A transaction that has only read, such as a backup's, stamps its rows later, when it writes them.
_MYSQL_OLDEST = text("""
    SELECT CONVERT_TZ(MIN(trx_started), 'SYSTEM', '+00\\:00') FROM information_schema.innodb_trx
    WHERE trx_rows_modified > 0 OR trx_lock_structs > 0""")


class ReplicaRefused(UserError):
    """The database is a standby or a replica, where the primary's open transactions cannot be watched."""


class StandbyNotReady(Unavailable):
    """The database is a standby that has replayed no transaction yet, so the age of its rows is unknown."""


class Activity(NamedTuple):
    """A database's current time and open transactions. The times are from its own clock, if it can be asked."""

    now: datetime
    # When its oldest open transaction began, or now. On a standby: when the last one that it replayed was committed.
    quiet_until: datetime
    # The ids of its prepared transactions, whose start PostgreSQL does not show.
    prepared: Sequence[str] = ()
    is_watched: bool = True

    @property
    def rows_as_of(self) -> datetime:
        """The time whose committed rows a read now sees. It is in the past on a standby."""
        return self.now if self.is_watched else self.quiet_until


class Watcher:
    def __init__(self, settings: SourceSettings, database: SqlDatabase, clock: Clock) -> None:
        self._settings = settings
        self._database = database
        self._clock = clock
        self._wants_to_watch = settings.watch_transactions is not False and settings.minds_open_transactions

    async def activity(self) -> Activity:
        """Raises UserError if open transactions must be watched, and cannot be."""
        if self._database.dialect == "postgresql":
            return await self._postgresql()
        if self._database.dialect in ("mysql", "mariadb"):
            return await self._mysql()
        return self._unwatched(self._clock.now(), "Only PostgreSQL, MySQL and MariaDB show us their open transactions")

    async def _postgresql(self) -> Activity:
        tables = [quoted(origin.table) for origin in self._settings.origins.values() if origin.table]
        # Prepared transactions are asked for second, so that one which is being prepared just now is seen either way.
        (state,), prepared = await self._database.fetch(
            _POSTGRESQL.bindparams(tables=tables, ours=APPLICATION_NAME), _PREPARED
        )
        now, oldest, sees_all, is_standby, replayed, is_subscriber = state
        if is_standby or is_subscriber:
            self._refuse_replica()
        if is_standby and replayed is None:
            raise StandbyNotReady(f"{self._settings.SYSTEM}: its standby has not replayed a transaction yet")
        if is_standby:
            return Activity(self._on_our_clock(now), self._on_our_clock(min(now, replayed)), is_watched=False)
        if not (self._wants_to_watch and sees_all):
            return self._unwatched(self._on_our_clock(now), "Our role needs pg_read_all_stats")
        quiet_until = min(now, oldest or now)
        return Activity(self._on_our_clock(now), self._on_our_clock(quiet_until), [xid for (xid,) in prepared])

    async def _mysql(self) -> Activity:
        (((now, is_read_only),),) = await self._database.fetch(_MYSQL_CLOCK)
        if is_read_only not in (0, "OFF"):
            self._refuse_replica()
        try:
            if self._wants_to_watch:
                (((oldest,),),) = await self._database.fetch(_MYSQL_OLDEST)
                return Activity(self._on_our_clock(now), self._on_our_clock(min(now, oldest or now)))
        except StatementRefused:
            pass
        return self._unwatched(self._on_our_clock(now), "Our user needs the PROCESS privilege")

    def _unwatched(self, now: datetime, reason: str) -> Activity:
        if self._wants_to_watch and self._settings.must_see_transactions:
            raise UserError(
                f"{self._settings.SETTING}.watch_transactions: {reason}; or turn this off, with a wide margin."
            )
        return Activity(now, now, is_watched=False)

    def _refuse_replica(self) -> None:
        if self._settings.watch_transactions is not False:
            raise ReplicaRefused(
                f"{self._settings.SETTING}.dsn leads to a standby or replica, which lags and cannot see the primary's "
                "open transactions. Connect to the primary; or turn watch_transactions off, with a wide margin."
            )

    def _on_our_clock(self, moment: datetime) -> datetime:
        return self._clock.from_wall(moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC))
