import asyncio
import hmac
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from ssl import SSLContext
from typing import Any, Protocol

import structlog
from grpclib import GRPCError, Status
from grpclib.const import Handler
from grpclib.server import Server, Stream
from opentelemetry.trace import SpanKind

from andes.rpc.client import TIMEOUT_SECONDS, endpoint
from andes.runtime.faults import Mistake, Unavailable
from andes.telemetry import spans, trace

log = structlog.get_logger()


class Service(Protocol):
    def __mapping__(self) -> Mapping[str, Handler]: ...


@asynccontextmanager
async def serving_rpc(address: str, services: Mapping[Service, str], tls: SSLContext | None) -> AsyncIterator[None]:
    """Serves each service to the caller that has its secret. On the way out, the calls in flight may finish."""
    calls = _Calls()
    server = Server([_Guarded(service, secret, calls) for service, secret in services.items()])
    try:
        await server.start(**endpoint(address, tls))
    except OSError as error:
        raise Mistake(f"Cannot listen for gRPC on {address}: {error.strerror}. See --rpc-listen.") from None
    try:
        yield
    finally:
        await calls.drain()
        server.close()


class _Calls:
    def __init__(self) -> None:
        self._in_flight = 0
        self._drained: asyncio.Event | None = None

    def __enter__(self) -> None:
        if self._drained:
            raise GRPCError(Status.UNAVAILABLE, "it is stopping")
        self._in_flight += 1

    def __exit__(self, *_: object) -> None:
        self._in_flight -= 1
        if self._drained and not self._in_flight:
            self._drained.set()

    async def drain(self) -> None:
        self._drained = asyncio.Event()
        if self._in_flight:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._drained.wait(), TIMEOUT_SECONDS)


class _Guarded:
    def __init__(self, service: Service, secret: str, calls: _Calls) -> None:
        self._calls = calls
        self._service = service
        self._accepted = f"Bearer {secret}".encode()

    def __mapping__(self) -> dict[str, Handler]:
        return {
            path: handler._replace(func=self._guard(path, handler.func))
            for path, handler in self._service.__mapping__().items()
        }

    def _guard(self, path: str, method: Callable[..., Awaitable[None]]) -> Callable[..., Awaitable[None]]:
        async def guarded(stream: Stream[Any, Any]) -> None:
            metadata = {name: str(value) for name, value in (stream.metadata or {}).items()}
            offered = metadata.get("authorization", "").encode()
            if not hmac.compare_digest(offered, self._accepted):
                raise GRPCError(Status.UNAUTHENTICATED, "not the secret of a caller that this service takes")
            following = trace.continue_from(metadata.get("x-correlation-id"), metadata.get("traceparent"))
            trace.adopt(following._replace(partner_id=metadata.get("x-partner-id")))
            with self._calls:
                await answer(path, method, stream)

        return guarded


async def answer(path: str, method: Callable[..., Awaitable[None]], stream: object) -> None:
    """Runs a service's method, and turns whatever it raises into a status."""
    try:
        with spans.around(path.lstrip("/"), SpanKind.SERVER, {"rpc.system": "grpc"}):
            await method(stream)
    except GRPCError:
        raise
    except (Unavailable, Mistake) as error:
        raise GRPCError(Status.UNAVAILABLE, str(error)) from None
    except Exception as error:
        log.error("call failed", method=path, error=error)
        raise GRPCError(Status.INTERNAL) from None
