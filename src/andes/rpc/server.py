import hmac
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Any, Protocol

import structlog
from grpclib import GRPCError, Status
from grpclib.const import Handler
from grpclib.server import Server, Stream

from andes.rpc.client import endpoint
from andes.runtime.faults import Mistake, Unavailable
from andes.telemetry import trace

log = structlog.get_logger()


class Service(Protocol):
    def __mapping__(self) -> Mapping[str, Handler]: ...


@asynccontextmanager
async def serving_rpc(address: str, services: Mapping[Service, str]) -> AsyncIterator[None]:
    """Serves each service to the caller that has its secret."""
    server = Server([_Guarded(service, secret) for service, secret in services.items()])
    await server.start(**endpoint(address))
    try:
        yield
    finally:
        server.close()


class _Guarded:
    def __init__(self, service: Service, secret: str) -> None:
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
            try:
                await method(stream)
            except GRPCError:
                raise
            except (Unavailable, Mistake) as error:
                raise GRPCError(Status.UNAVAILABLE, str(error)) from None
            except Exception as error:
                log.error("call failed", method=path, error=error)
                raise GRPCError(Status.INTERNAL) from None

        return guarded
