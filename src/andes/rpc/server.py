import asyncio
import hmac
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial
from ssl import SSLContext
from typing import Any, NamedTuple, Protocol

import structlog
from grpclib import GRPCError, Status
from grpclib.const import Cardinality, Handler
from grpclib.server import Server, Stream
from opentelemetry.trace import SpanKind

from andes.rpc.client import TIMEOUT_SECONDS, endpoint
from andes.rpc.unary import ServerEnd
from andes.runtime.faults import Mistake, Unavailable
from andes.telemetry import spans, trace
from andes_contracts.rpc.andes.bundles import v1 as bundles

log = structlog.get_logger()
_DELIVER = "/andes.bundles.v1.BundleService/Deliver"


class _Method(NamedTuple):
    handler: Handler
    authorization: bytes


class Service(Protocol):
    def __mapping__(self) -> Mapping[str, Handler]: ...


@asynccontextmanager
async def serving_rpc(address: str, services: Mapping[Service, str], tls: SSLContext | None) -> AsyncIterator[None]:
    """Serves each service to the caller that has its secret. On the way out, the calls in flight may finish."""
    calls = _Calls()
    server = Server([_Guarded(services, calls)])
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
    """All of the methods, each behind its caller's secret, and the one that takes bundles of them."""

    def __init__(self, services: Mapping[Service, str], calls: _Calls) -> None:
        self._calls = calls
        self._methods = {
            path: _Method(handler, f"Bearer {secret}".encode())
            for service, secret in services.items()
            for path, handler in service.__mapping__().items()
        }

    def __mapping__(self) -> dict[str, Handler]:
        deliver = Handler(self._deliver, Cardinality.UNARY_UNARY, bundles.Bundle, bundles.Answers)
        guarded = {path: m.handler._replace(func=partial(self._serve, path)) for path, m in self._methods.items()}
        return guarded | {_DELIVER: deliver}

    async def _serve(self, path: str, stream: Stream[Any, Any]) -> None:
        metadata = _admitted(stream, [self._methods[path].authorization])
        ids = metadata.get("x-correlation-id"), metadata.get("traceparent"), metadata.get("x-partner-id")
        trace.adopt(trace.continue_from(*ids))
        with self._calls:
            await answer(path, self._methods[path].handler.func, stream)

    async def _deliver(self, stream: Stream[Any, Any]) -> None:
        # Nothing is read from a stranger.
        _admitted(stream, {method.authorization for method in self._methods.values()})
        with self._calls:
            bundle = await stream.recv_message() or bundles.Bundle()
            method = self._methods.get(bundle.method)
            if method is None or method.handler.cardinality is not Cardinality.UNARY_UNARY:
                raise GRPCError(Status.UNIMPLEMENTED, "no such unary method")
            _admitted(stream, [method.authorization])
            answers = await asyncio.gather(*(_answer_one(bundle.method, method.handler, call) for call in bundle.calls))
            await stream.send_message(bundles.Answers(answers))


def _admitted(stream: Stream[Any, Any], authorizations: Iterable[bytes]) -> dict[str, str]:
    """Returns the call's metadata."""
    metadata = {name: str(value) for name, value in (stream.metadata or {}).items()}
    offered = metadata.get("authorization", "").encode()
    if not any(hmac.compare_digest(offered, each) for each in authorizations):
        raise GRPCError(Status.UNAUTHENTICATED, "not the secret of a caller that this service takes")
    return metadata


async def _answer_one(path: str, handler: Handler, call: bundles.Call) -> bundles.Answer:
    trace.adopt(trace.continue_from(call.correlation_id, call.traceparent, call.partner_id))
    try:
        await answer(path, handler.func, stream := ServerEnd(handler.request_type.parse(call.request)))
    except GRPCError as error:
        return bundles.Answer(error.status.value, message=error.message)
    return bundles.Answer(reply=bytes(stream.message))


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
