"""Makes mapped calls, and reads their replies."""

import hashlib
from collections.abc import AsyncIterator, Collection, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from andes.adapters.kit.driver import Changes, Refused
from andes.adapters.kit.http import HttpSystem
from andes.adapters.kit.mapping.calls import Call, ChangeLog, Listing, Lookup, Read, Write
from andes.adapters.kit.mapping.errors import MappingError, under
from andes.adapters.kit.mapping.expressions import Expression, is_true, text
from andes.adapters.kit.mapping.templates import Values
from andes.shared import strict_json
from andes.shared.errors import Unavailable

Item = dict[str, Any]


class _Page(NamedTuple):
    items: list[Item]
    reply: Any
    # What asks for the next page, or None after the last.
    following: int | str | None


@contextmanager
def mapped_at(key: str) -> Iterator[None]:
    """Reports a mapping that does not fit a reply as an outage, so that the work waits until the mapping is mended."""
    try:
        yield
    except MappingError as error:
        raise Unavailable(f"{'.'.join(map(str, (key, *error.key)))}: {error}") from None


def field(call: Call, key: str, data: object) -> str | None:
    """The value that one of the call's expressions finds. None if it is blank, or not mapped."""
    expression: Expression | None = getattr(call, key)
    if expression is None:
        return None
    with under(key):
        return (text(expression(data)) or "").strip() or None


def required_field(call: Call, key: str, data: object) -> str:
    if (value := field(call, key, data)) is None:
        raise MappingError("finds nothing in the reply", key)
    return value


def objects(call: Call, key: str, data: object) -> list[Item]:
    """The list of objects that one of the call's expressions finds. A lone object counts as a list of one."""
    with under(key):
        found = getattr(call, key)(data)
        items = [found] if isinstance(found, dict) else [] if found is None else found
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            raise MappingError("finds something other than a list of objects in the reply")
        return items


class MappedCaller:
    def __init__(self, system: HttpSystem) -> None:
        self.system = system

    async def write(self, call: Write, values: Values, others: Collection[int] = ()) -> tuple[int, Any]:
        """Returns the status and the reply, or raises Refused. `others` are more statuses that are no outage."""
        status, reply = await self._send(call, values, (*call.refused, *others))
        if status not in others:
            with under("refused_if"):
                is_refused = status in call.refused or (call.refused_if and is_true(call.refused_if(reply)))
            if is_refused:
                raise Refused(field(call, "code", reply), status)
        return status, reply

    async def look_up(self, call: Lookup, order_id: str) -> list[Item]:
        """Only a clear answer counts as "not found", because the caller will then send the order."""
        status, reply = await self._send(call, {"orderId": order_id}, call.not_found)
        items = [] if status in call.not_found else _items(call, reply)
        ours = [item for item in items if field(call, "order_id", item) == order_id]
        if items and not ours:
            raise MappingError(
                "no item in the reply has the id that was asked for. Either this is the wrong field, "
                "or the system ignores the request's filter",
                "order_id",
            )
        return ours

    async def pages(self, call: Listing) -> AsyncIterator[list[Item]]:
        previous, page = None, await self._page(call, {}, call.start_page)
        while True:
            if page.items and page.items == previous:
                raise MappingError("the system gave the same page twice", "paging")
            yield page.items
            if page.following is None:
                return
            previous, page = page.items, await self._page(call, {}, page.following)

    async def changes(self, call: ChangeLog, cursor: Any) -> Changes[Item]:
        """Reads one page of a log. The position moves only after the last page for the position before.

        A log that is read "from this time on" gives its newest items again and again. So the cursor also holds a
        digest of each item of the last page, and those items are left out.
        """
        state: dict[str, Any] = (
            cursor if isinstance(cursor, dict) else {"position": call.start if cursor is None else cursor}
        )
        position, seen = state["position"], state.get("seen", [])
        page = await self._page(call, {"position": position}, state.get("page", call.start_page))
        digests = [_digest(item) for item in page.items]
        if digests and digests == seen and "page" in state:
            raise MappingError("the system gave the same page twice", "paging")
        known = set(seen)
        new = [item for item, digest in zip(page.items, digests, strict=True) if digest not in known]
        reached = _position(call, page, state.get("reached", position))
        if page.following is not None:
            after = {"position": position, "reached": reached, "page": page.following, "seen": digests}
            return Changes(new, after, has_more=True)
        if call.paging == "none" and reached == position and len(page.items) >= call.page_size:
            raise MappingError("a whole page of changes did not move it. Map `paging` too", "position")
        return Changes(new, {"position": reached, "seen": digests or seen}, has_more=reached != position)

    async def _page(self, call: Listing, values: Values, page: Any) -> _Page:
        link = self._path_of(page) if call.paging == "link" and page else None
        _, reply = await self._send(call, {**values, "page": page, "pageSize": call.page_size}, link=link)
        items = _items(call, reply)
        match call.paging:
            case "page" | "offset" if items:
                return _Page(items, reply, page + (1 if call.paging == "page" else len(items)))
            case "cursor" | "link" if (following := _marker(call, "next", reply)) != page:
                return _Page(items, reply, following)
            case "cursor" | "link" if items and page is not None:
                raise MappingError("it names the page that was just read, so the system ignores it", "next")
        return _Page(items, reply, None)

    def _path_of(self, link: str) -> str:
        if (path := self.system.path_of(link)) is None:
            raise MappingError("gives a link that is not under `url`, so our credentials are not sent there", "next")
        return path

    async def _send(
        self, call: Call, values: Values, refusals: Collection[int] = (), link: str | None = None
    ) -> tuple[int, Any]:
        request = call.request(values)
        return await self.system.call(
            call.method,
            link or request.path,
            query=None if link else request.query,
            headers=request.headers,
            body=request.body,
            refusals=refusals,
            exact=True,
        )


def _items(call: Read, reply: object) -> list[Item]:
    if call.items.is_absent_from(reply):
        raise MappingError("the reply has no such field", "items")
    return objects(call, "items", reply)


def _marker(call: Listing, key: str, reply: object) -> int | str | None:
    """Reads a cursor or a position from a reply. An integer keeps its type, since it may be sent back in JSON."""
    with under(key):
        found = getattr(call, key)(reply)
        return found if type(found) is int else None if found is False else text(found) or None


def _position(call: ChangeLog, page: _Page, before: object) -> object:
    reached = _marker(call, "position", page.reply)
    if reached is None and page.items:
        raise MappingError("finds nothing in a reply that has changes", "position")
    return before if reached is None else reached


def _digest(item: Item) -> str:
    return hashlib.blake2b(strict_json.encode(item, canonical=True).encode(), digest_size=8).hexdigest()
