"""Requests and their history. A request's data is encrypted before it is stored."""

import json
from collections.abc import Collection, Mapping
from dataclasses import asdict, astuple, fields, replace
from datetime import datetime
from typing import Any

from asyncpg import Record

from andes.platform.crypto.encryption import Keyring
from andes.platform.db.database import Database, Transaction, conditions
from andes.platform.telemetry.trace import Trace
from andes.services.flows.domain.request import Actor, Failure, HistoryEntry, Request, Run
from andes.shared import strict_json
from andes_contracts.enums import RequestStatus

_FIXED = (
    "id",
    "type",
    "partner_id",
    "order_id",
    "external_order_id",
    "flow_id",
    "flow_version",
    "started_by",
    "roles",
    "trace",
    "created_at",
)
_CHANGING = ("state", "status", "sequence", "moves", "automatic_moves", "task_roles", "timer_due_at", "updated_at")
_ENTRY = ", ".join(field.name for field in fields(HistoryEntry))
_WITHOUT_DATA = f"SELECT {', '.join(_FIXED + _CHANGING)}, failure, content IS NULL AS erased FROM requests"


class RequestRepository:
    def __init__(self, database: Database, keyring: Keyring) -> None:
        self._database = database
        self._keyring = keyring

    async def find(self, request_id: str, tx: Transaction | None = None) -> Request | None:
        row = await (tx or self._database).row("SELECT * FROM requests WHERE id = $1", request_id)
        return self._with_data(row) if row else None

    async def lock(self, tx: Transaction, request_id: str) -> Request | None:
        row = await tx.row("SELECT * FROM requests WHERE id = $1 FOR NO KEY UPDATE", request_id)
        return self._with_data(row) if row else None

    async def insert(self, tx: Transaction, request: Request) -> None:
        names = (*_FIXED, *_CHANGING)
        await tx.execute(
            f"INSERT INTO requests (failure, content, {', '.join(names)}) VALUES ({_placeholders(len(names) + 2)})",
            *self._values(request, names),
        )

    async def update(self, tx: Transaction, request: Request) -> None:
        """Also stores the request's unsaved history."""
        count = len(_CHANGING) + 2
        await tx.execute(
            f"UPDATE requests SET (failure, content, {', '.join(_CHANGING)}) = ({_placeholders(count)}) "
            f"WHERE id = ${count + 1}",
            *self._values(request, (*_CHANGING, "id")),
        )
        if request.unsaved_history:
            placeholders = _placeholders(len(fields(HistoryEntry)) + 1)
            await tx.execute_many(
                f"INSERT INTO request_history (request_id, {_ENTRY}) VALUES ({placeholders})",
                [(request.id, *astuple(entry)) for entry, _ in request.unsaved_history],
            )

    async def search(self, limit: int | None, before_id: str | None = None, **equal: str | None) -> list[Request]:
        """Returns the newest first, without their data. Each keyword that is not None filters on that column."""
        where, values = conditions({"id <": before_id} | {f"{name} =": value for name, value in equal.items()}, first=2)
        return _without_data(
            await self._database.fetch(
                f"{_WITHOUT_DATA} WHERE {where or 'true'} ORDER BY id DESC LIMIT $1", limit, *values
            )
        )

    async def with_tasks_for(
        self, roles: Collection[str], limit: int, after_id: str | None, wanted: str = ""
    ) -> list[Request]:
        """Returns the requests that wait for one of these roles, oldest first and without their data.

        One of a request's ids must contain `wanted`, in any letter case.
        """
        rows = await self._database.fetch(
            f"{_WITHOUT_DATA} WHERE task_roles IS NOT NULL AND task_roles && $1::text[] AND id > $2 "
            "AND strpos(lower(concat_ws(' ', id, order_id, external_order_id)), lower($4)) > 0 ORDER BY id LIMIT $3",
            *(list(roles), after_id or "", limit, wanted),
        )
        return _without_data(rows)

    async def count_stuck(self) -> int:
        count: int = await self._database.value("SELECT count(*) FROM requests WHERE status = 'STUCK'")
        return count

    async def about_orders(self, order_ids: Collection[str]) -> list[Request]:
        sql = f"{_WITHOUT_DATA} WHERE order_id = ANY ($1::text[]) ORDER BY id"
        return _without_data(await self._database.fetch_by_index(sql, list(order_ids)))

    async def expired(self, cutoff: datetime | None, after: tuple[datetime | None, str], limit: int) -> list[Request]:
        """Returns the requests that ended before the cutoff and are not erased, oldest first and without their data."""
        rows = await self._database.fetch_by_index(
            f"""
            {_WITHOUT_DATA} WHERE status IN ('COMPLETED', 'ABANDONED') AND content IS NOT NULL
                AND updated_at < $1 AND (updated_at, id) > (coalesce($2::timestamptz, '-infinity'), $3)
            ORDER BY updated_at, id LIMIT $4
            """,
            *(cutoff, *after, limit),
        )
        return _without_data(rows)

    async def orders_without_external_id(self, limit: int) -> list[str]:
        rows = await self._database.fetch(
            "SELECT DISTINCT order_id FROM requests WHERE external_order_id IS NULL AND order_id IS NOT NULL LIMIT $1",
            limit,
        )
        return [order_id for (order_id,) in rows]

    async def set_external_ids(self, by_order_id: Mapping[str, str]) -> None:
        # The rows are locked in the order of their ids, as everywhere, so that this cannot deadlock.
        await self._database.execute(
            """
            UPDATE requests SET external_order_id = $1::jsonb ->> order_id
            WHERE id IN (SELECT id FROM requests WHERE order_id = ANY ($2) ORDER BY id FOR NO KEY UPDATE)
            """,
            *(json.dumps(by_order_id), list(by_order_id)),
        )

    async def lock_all(self, tx: Transaction, request_ids: Collection[str]) -> list[Request]:
        sql = f"{_WITHOUT_DATA} WHERE id = ANY ($1::text[]) ORDER BY id FOR NO KEY UPDATE"
        return _without_data(await tx.fetch(sql, list(request_ids)))

    async def lock_for_orders(self, tx: Transaction, order_ids: Collection[str]) -> list[Request]:
        rows = await tx.fetch(
            f"{_WITHOUT_DATA} WHERE order_id = ANY ($1::text[]) ORDER BY id FOR NO KEY UPDATE", list(order_ids)
        )
        return _without_data(rows)

    async def lock_open_for_order(self, tx: Transaction, order_id: str) -> list[Request]:
        """Locks the order's requests that have not ended, and returns them oldest first."""
        rows = await tx.fetch(
            "SELECT * FROM requests WHERE order_id = $1 AND status <> ALL ($2::text[]) ORDER BY id FOR NO KEY UPDATE",
            *(order_id, [RequestStatus.COMPLETED, RequestStatus.ABANDONED]),
        )
        return [self._with_data(row) for row in rows]

    async def started_before(self, tx: Transaction, request: Request) -> list[Request]:
        """Returns the earlier requests about the same order."""
        rows = await tx.fetch(
            "SELECT * FROM requests WHERE order_id = $1 AND (created_at, id) < ($2, $3)",
            *(request.order_id, request.created_at, request.id),
        )
        return [self._with_data(row) for row in rows]

    async def history(self, request: Request) -> list[HistoryEntry]:
        """Leaves out the entries that were added after `request` was read, so that the two agree."""
        rows = await self._database.fetch(
            f"SELECT {_ENTRY} FROM request_history WHERE request_id = $1 AND sequence <= $2 ORDER BY sequence",
            *(request.id, request.sequence),
        )
        return [HistoryEntry(*row) for row in rows]

    def _values(self, request: Request, names: tuple[str, ...]) -> list[object]:
        content = None if request.data is None else self._keyring.encrypt(_pack(request.data, request.run), request.id)
        failure = json.dumps(asdict(request.failure)) if request.failure else None
        return [failure, content, *(getattr(request, name) for name in names)]

    def _with_data(self, row: Record) -> Request:
        if row["content"] is None:
            return _request(row, None)
        data, run = _unpack(self._keyring.decrypt(row["content"], row["id"]))
        return replace(_request(row, data), run=run)


def _pack(data: dict[str, Any], run: Run | None) -> bytes:
    """Encodes each document as a string of its own, so that one at the limit of nesting can still be decoded."""
    stored = run and asdict(replace(run, payload={}, outputs={})) | {
        "payload": strict_json.encode(run.payload),
        "outputs": {action: strict_json.encode(output) for action, output in run.outputs.items()},
        "due_at": run.due_at and run.due_at.isoformat(),
    }
    return json.dumps([strict_json.encode(data), stored]).encode()


def _unpack(content: bytes) -> tuple[dict[str, Any], Run | None]:
    data, stored = json.loads(content)
    run = stored and replace(
        Run(**stored),
        payload=strict_json.decode(stored["payload"].encode()),
        outputs={action: strict_json.decode(output.encode()) for action, output in stored["outputs"].items()},
        due_at=stored["due_at"] and datetime.fromisoformat(stored["due_at"]),
        actor=stored["actor"] and Actor(*stored["actor"]),
    )
    return strict_json.decode(data.encode()), run


def _request(row: Record, data: dict[str, Any] | None) -> Request:
    plain = {name: row[name] for name in (*_FIXED, *_CHANGING)}
    plain["status"], plain["trace"] = RequestStatus(row["status"]), Trace(*row["trace"])
    return Request(**plain, data=data, failure=row["failure"] and Failure(**json.loads(row["failure"])))


def _without_data(rows: list[Record]) -> list[Request]:
    """The data of these requests was not read, so it is left empty, or None if it has been erased."""
    return [_request(row, None if row["erased"] else {}) for row in rows]


def _placeholders(how_many: int) -> str:
    return ", ".join(f"${n}" for n in range(1, how_many + 1))
