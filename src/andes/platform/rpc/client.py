"""Opens gRPC channels to other services, and translates their errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from ssl import SSLContext
from typing import Any
from urllib.parse import urlsplit

from grpclib import GRPCError, Status
from grpclib.client import Channel
from grpclib.events import SendRequest, listen
from grpclib.exceptions import ProtocolError, StreamTerminatedError
from grpclib.protocol import H2Protocol
from opentelemetry.trace import SpanKind

from andes.platform.rpc.refusals import PhraseCodec, reason_for
from andes.platform.runtime.keepalive import keep_alive
from andes.platform.telemetry import spans, trace
from andes.shared.errors import UserError
from andes.shared.outages import outage
from andes.shared.phrases import phrase

TIMEOUT_SECONDS = 5


def endpoint(address: str, tls: SSLContext | None) -> dict[str, Any]:
    """`unix:PATH`, which needs no TLS, or `HOST:PORT`, as grpclib takes it."""
    if address.startswith("unix:"):
        return {"path": address.removeprefix("unix:")}
    parts = urlsplit(f"//{address}")
    return {"host": parts.hostname, "port": parts.port, "ssl": tls}


class _Channel(Channel):
    """All calls share one connection, which a call's timeout does not close. So it must end when its server is gone."""

    async def _create_connection(self) -> H2Protocol:
        protocol = await super()._create_connection()
        keep_alive(protocol.connection._transport)
        return protocol


def channel_to(address: str, secret: str, tls: SSLContext | None = None) -> Channel:
    async def add_metadata(request: SendRequest) -> None:
        following = trace.current()
        request.metadata["authorization"] = f"Bearer {secret}"
        request.metadata["x-correlation-id"] = following.correlation_id
        request.metadata["traceparent"] = following.traceparent
        if following.partner_id:
            request.metadata["x-partner-id"] = following.partner_id

    channel = _Channel(**endpoint(address, tls), status_details_codec=PhraseCodec())
    listen(channel, SendRequest, add_metadata)
    return channel


@contextmanager
def calling(service: str) -> Iterator[None]:
    """Turns every way of not getting an answer into Unavailable."""
    try:
        with spans.around(f"call {service}", SpanKind.CLIENT):
            yield
    except (OSError, StreamTerminatedError, ProtocolError) as error:
        raise outage(service, type(error).__name__) from error
    except GRPCError as error:
        if error.status in (Status.UNAVAILABLE, Status.DEADLINE_EXCEEDED, Status.CANCELLED):
            raise outage(service, reason_for(error)) from error
        if error.status is Status.UNAUTHENTICATED:
            raise outage(service, phrase("it refuses this caller's secret in rpc.secrets")) from error
        raise


@contextmanager
def refusals_as_user_errors() -> Iterator[None]:
    try:
        yield
    except GRPCError as error:
        if error.status in (Status.NOT_FOUND, Status.FAILED_PRECONDITION):
            raise UserError(reason_for(error)) from None
        raise
