"""Calls the API's operations by their ids, with one person's token."""

import json
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeVar
from urllib.parse import quote

import aiohttp
from yarl import URL

from andes.console import refusals
from andes.console.access import operations
from andes.platform.telemetry import trace
from andes.shared.errors import Unavailable
from andes.shared.translation import N_, language_code
from andes_contracts.base import Model
from andes_contracts.problems import TITLE_AND_DETAIL, Code

M = TypeVar("M", bound=Model)
_PATIENCE = aiohttp.ClientTimeout(55, connect=5)
_PATIENCE_WITH_DOWNLOADS = aiohttp.ClientTimeout(connect=5, sock_read=120)


class ApiError(Exception):
    """The API answered with a problem. Its words are those for staff."""

    def __init__(self, status: int, problem: Mapping[str, Any], operation_id: str = "") -> None:
        self.operation_id = operation_id
        self.status = status
        self.code: str = problem["code"]
        self.title: str = problem["title"]
        self.detail = refusals.detail(self.code, operation_id, problem["detail"])
        self.errors: list[dict[str, Any]] = problem.get("errors", [])

    @classmethod
    def invalid(cls, field: str, message: str) -> "ApiError":
        """For a field that the console cannot send as it was typed."""
        title, detail = TITLE_AND_DETAIL[language_code()][Code.VALIDATION_ERROR]
        errors = [{"field": field, "message": message}]
        return cls(400, {"code": Code.VALIDATION_ERROR, "title": title, "detail": detail, "errors": errors})

    @property
    def explanation(self) -> str:
        return refusals.causes(self.errors) or self.detail


@dataclass(frozen=True)
class Answer:
    content: bytes
    headers: Mapping[str, str]


class ApiClient:
    def __init__(self, http: aiohttp.ClientSession, url: str, token: str) -> None:
        self._http = http
        self.url = url
        self._token = token

    async def read(self, reply: type[M], operation_id: str, /, **arguments: Any) -> M:
        answer = await self.call(operation_id, **arguments)
        # A flow's numbers are exact, and pydantic would read them as floats.
        return reply.model_validate(json.loads(answer.content, parse_float=Decimal))

    async def call(
        self,
        operation_id: str,
        /,
        *,
        body: Mapping[str, Any] | bytes | None = None,
        headers: Mapping[str, str] | None = None,
        **parameters: str | int | None,
    ) -> Answer:
        """Parameters go by their names in the spec. An empty one is left out of the query."""
        reply = await self._send(operation_id, parameters, _PATIENCE, body, headers)
        return Answer(b"".join([piece async for piece in _pieces(reply)]), reply.headers)

    async def download(self, operation_id: str, /, **parameters: str) -> tuple[AsyncIterator[bytes], Mapping[str, str]]:
        """A large reply in pieces, and its headers."""
        reply = await self._send(operation_id, parameters, _PATIENCE_WITH_DOWNLOADS)
        return _pieces(reply), reply.headers

    async def _send(
        self,
        operation_id: str,
        parameters: Mapping[str, str | int | None],
        patience: aiohttp.ClientTimeout,
        body: Mapping[str, Any] | bytes | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> aiohttp.ClientResponse:
        operation, following = operations()[operation_id], trace.current()
        in_path = {name: _segment(value) for name, value in parameters.items() if f"{{{name}}}" in operation.path}
        query = {name: value for name, value in parameters.items() if name not in in_path and value not in (None, "")}
        url = URL(self.url + operation.path.format_map(in_path), encoded=True).with_query(query)
        sent = {
            "Authorization": f"Bearer {self._token}",
            "X-Correlation-Id": following.correlation_id,
            "traceparent": following.traceparent,
            "Content-Type": "application/json",
            "Accept-Language": language_code(),
            **(headers or {}),
        }
        content = json.dumps(body).encode() if isinstance(body, Mapping) else body
        try:
            reply = await self._http.request(
                operation.method, url, data=content, headers=sent, timeout=patience, allow_redirects=False
            )
            if reply.status < 300:
                return reply
            async with reply:
                if reply.content_type == "application/problem+json":
                    raise ApiError(reply.status, json.loads(await reply.read()), operation_id)
        except (aiohttp.ClientError, TimeoutError):
            pass
        raise Unavailable(N_("the API"))


async def _pieces(reply: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
    try:
        async with reply:
            async for piece in reply.content.iter_any():
                yield piece
    except (aiohttp.ClientError, TimeoutError):
        raise Unavailable(N_("the API")) from None


def _segment(value: object) -> str:
    """Quotes a path parameter. One with a slash or only dots is replaced, as it could reach another operation."""
    text = str(value)
    return quote(text if text.strip(".") and "/" not in text else "-", safe="")
