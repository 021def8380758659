"""Limits on what a connection may send, and how slowly. uvicorn and httptools have none of their own.

They hold for every route, since they apply before a request has one. specs/openapi/api.yaml states them.
"""

import asyncio
from typing import ClassVar

from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from andes.platform.http import problem_details
from andes.platform.telemetry import trace
from andes.shared.problems import FieldProblem, Problem
from andes_contracts.problems import Code, FieldCode

# The longest that httptools can parse.
MAX_URL_BYTES = 65_535
MAX_HEADER_BYTES = 65_536
MAX_HEADERS = 200
# For the request line and headers together, and for any pause in a body.
TIMEOUT_SECONDS = 10.0
MIN_BODY_BYTES_A_SECOND = 8192
MAX_UNFINISHED_REQUESTS = 4000
# Many clients read the reply only when they have sent everything, and would miss it if the connection were cut. So
# this much is read and dropped after a refusal: of a body, a little more than the largest that any route takes.
_MAX_DROPPED_BODY_BYTES = 12 << 20
_MAX_DROPPED_HEAD_BYTES = 1 << 20


class LimitedProtocol(HttpToolsProtocol):
    """A request that comes too slowly gets no reply: its connection is closed, which every client knows to retry."""

    # This process's connections that have sent only part of a request, oldest first.
    _unfinished: ClassVar[dict["LimitedProtocol", None]] = {}

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._in_head = self._in_body = self._refused = False
        self._header_bytes = self._dropped_bytes = 0
        # What the parser has taken without reporting anything. It keeps an unfinished header to itself.
        self._unreported_bytes = 0
        self._oversize: FieldProblem | None = None
        self._due = 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._start_timer()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timer()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._refused:
            self._drop(data, _MAX_DROPPED_HEAD_BYTES)
            return
        self._unreported_bytes += len(data)
        super().data_received(data)
        if self._unreported_bytes > MAX_HEADER_BYTES and not self._refused:
            self._refuse(_too_long("headers", MAX_HEADER_BYTES))
        # Blank lines between requests do not begin a request, yet they cancel uvicorn's timer for an idle connection.
        is_idle_with_no_timer = not self._is_answering() and self.timeout_keep_alive_task is None
        if self._timer is None and (self._in_head or self._in_body or is_idle_with_no_timer):
            self._start_timer()
        if self._timer is not None:
            self._count_as_unfinished()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._in_head = True
        self._header_bytes = self._dropped_bytes = 0

    def on_url(self, url: bytes) -> None:
        self._unreported_bytes = 0
        self._check("url", len(self.url) + len(url), MAX_URL_BYTES)
        super().on_url(url)

    def on_header(self, name: bytes, value: bytes) -> None:
        self._unreported_bytes = 0
        self._header_bytes += len(name) + len(value)
        self._check("headers", self._header_bytes, MAX_HEADER_BYTES)
        self._check("headers", len(self.headers) + 1, MAX_HEADERS)
        super().on_header(name, value)

    def on_headers_complete(self) -> None:
        super().on_headers_complete()
        self._in_head, self._in_body, self._unreported_bytes = False, True, 0
        self._stop_timer()

    def on_body(self, body: bytes) -> None:
        self._unreported_bytes = 0
        if self._timer is not None:
            self._due = min(self._due + len(body) / MIN_BODY_BYTES_A_SECOND, self.loop.time() + TIMEOUT_SECONDS)
        if self.cycle.response_complete:
            self._drop(body, _MAX_DROPPED_BODY_BYTES)
        super().on_body(body)

    def on_message_complete(self) -> None:
        super().on_message_complete()
        self._in_body = False
        self._stop_timer()
        if self.cycle.response_complete and self.timeout_keep_alive_task is None:
            # The rest of a refused body has cancelled uvicorn's timer.
            self.timeout_keep_alive_task = self.loop.call_later(
                self.timeout_keep_alive, self.timeout_keep_alive_handler
            )

    def send_400_response(self, msg: str) -> None:
        """uvicorn calls this for malformed HTTP, and when one of the methods above raises."""
        self._refuse(self._oversize or FieldProblem("request", FieldCode.MALFORMED_HTTP))

    def _check(self, part: str, size: int, limit: int) -> None:
        if size > limit:
            self._oversize = _too_long(part, limit)
            raise OverflowError(part)

    def _refuse(self, cause: FieldProblem) -> None:
        self._refused = True
        if not self._is_answering() and not self._in_body:
            self.transport.write(self._problem_reply(cause))
            self.transport.write_eof()
            return
        # A reply now could be taken for that of an earlier request, or cut into one that has begun.
        if self._in_body and not self.cycle.response_started and not self.pipeline:
            self.transport.write(self._problem_reply(cause))
        self.transport.close()

    def _problem_reply(self, cause: FieldProblem) -> bytes:
        sent = {name: value.decode("latin-1") for name, value in self.headers or ()}
        language = problem_details.language_for(sent.get(b"accept-language", ""))
        correlation_id = trace.continue_from(sent.get(b"x-correlation-id"), None).correlation_id
        problem = problem_details.word(Problem(Code.VALIDATION_ERROR, [cause]), language, correlation_id)
        body = problem.model_dump_json(exclude_none=True).encode()
        headers = (
            f"content-type: application/problem+json\r\ncontent-length: {len(body)}\r\nconnection: close\r\n"
            f"content-language: {language}\r\nx-correlation-id: {correlation_id}\r\n\r\n"
        )
        return STATUS_LINE[problem.status] + headers.encode() + body

    def _drop(self, data: bytes, limit: int) -> None:
        self._dropped_bytes += len(data)
        if self._dropped_bytes > limit:
            self.transport.close()

    def _is_answering(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    def _count_as_unfinished(self) -> None:
        self._unfinished[self] = None
        if len(self._unfinished) > MAX_UNFINISHED_REQUESTS:
            oldest = next(iter(self._unfinished))
            oldest._stop_timer()
            oldest.transport.close()

    def _start_timer(self) -> None:
        self._due = self.loop.time() + TIMEOUT_SECONDS
        self._timer = self.loop.call_later(TIMEOUT_SECONDS, self._on_timer)

    def _stop_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
            self._unfinished.pop(self, None)

    def _on_timer(self) -> None:
        is_our_turn = self._is_answering() and (
            self._in_head or self.flow.read_paused or self.cycle.waiting_for_100_continue
        )
        if is_our_turn:
            self._start_timer()
        elif (seconds_left := self._due - self.loop.time()) > 0:
            self._timer = self.loop.call_later(seconds_left, self._on_timer)
        else:
            self.transport.close()


def _too_long(part: str, limit: int) -> FieldProblem:
    return FieldProblem(part, FieldCode.TOO_LONG, {"limit": limit})
