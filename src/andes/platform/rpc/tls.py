"""TLS between Andes's own processes. A caller is known by its secret, so only servers have certificates."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager

from andes.platform.settings import Tls, required
from andes.shared.errors import UserError


def for_calling(tls: Tls | None) -> ssl.SSLContext | None:
    if tls is None:
        return None
    with _naming("rpc.tls.authority"):
        return _for_grpc(ssl.create_default_context(cafile=tls.authority))


def for_serving(tls: Tls | None) -> ssl.SSLContext | None:
    if tls is None:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    with _naming("rpc.tls.certificate and rpc.tls.key"):
        context.load_cert_chain(required(tls.certificate, "rpc.tls.certificate"), required(tls.key, "rpc.tls.key"))
    return _for_grpc(context)


def _for_grpc(context: ssl.SSLContext) -> ssl.SSLContext:
    context.set_alpn_protocols(["h2"])
    return context


@contextmanager
def _naming(keys: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"{keys} cannot be read as PEM: {error.strerror}.") from None
