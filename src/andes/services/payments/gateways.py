"""The gateways that this installation has accounts with."""

from contextlib import AbstractAsyncContextManager, nullcontext
from typing import NamedTuple

from andes.shared.errors import Unavailable
from andes.shared.payment_gateway import Gateway
from andes.shared.payment_methods import Capabilities
from andes.shared.phrases import phrase


class OpenGateway(NamedTuple):
    api: Gateway
    capabilities: Capabilities
    # A new charge holds this slot from its first call to its last. Otherwise, at the rate limit, every waiting order
    # would make its first call before any could make its second, and none would be confirmed for a long time.
    turn: AbstractAsyncContextManager[object] = nullcontext()


class Gateways(dict[str, OpenGateway]):
    """By name. The jobs of a gateway that is not configured fail with that reason, and are retried until it is."""

    def __missing__(self, name: str) -> OpenGateway:
        raise Unavailable(phrase("the configuration has no gateways.{name}", name=name))
