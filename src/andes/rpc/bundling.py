"""Sends the calls of one method that are made together in one gRPC exchange. A call that is alone goes as itself."""

from contextlib import nullcontext
from functools import partial
from typing import Any, NamedTuple

from grpclib import GRPCError, Status
from grpclib.client import Channel
from grpclib.const import Cardinality

from andes.rpc.unary import ClientEnd
from andes.runtime.batches import Batches
from andes.telemetry import trace
from andes.telemetry.trace import Trace
from andes_contracts.rpc.andes.bundles import v1


class _Method(NamedTuple):
    path: str
    request_type: Any
    reply_type: Any
    timeout: float | None


class BundlingChannel:
    """Stands in for a Channel in a generated stub. A bundle's calls share its deadline, and wait for each other."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._batches: dict[_Method, Batches[tuple[Any, Trace], object]] = {}

    def request(self, path: str, cardinality: Cardinality, request_type: Any, reply_type: Any, **options: Any) -> Any:
        if cardinality is not Cardinality.UNARY_UNARY or options.get("metadata") or options.get("deadline"):
            return self._channel.request(path, cardinality, request_type, reply_type, **options)
        method = _Method(path, request_type, reply_type, options.get("timeout"))
        return nullcontext(ClientEnd(partial(self._call, method)))

    async def _call(self, method: _Method, request: object) -> object:
        if method not in self._batches:
            self._batches[method] = Batches(partial(self._outcomes, method))
        outcome = await self._batches[method].add((request, trace.current()))
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def _outcomes(self, method: _Method, calls: list[tuple[Any, Trace]]) -> list[object]:
        """An error is returned, not raised, or Batches would make the calls again."""
        try:
            return await self._bundled(method, calls) if len(calls) > 1 else [await self._alone(method, *calls[0])]
        except Exception as error:
            return [error] * len(calls)

    async def _alone(self, method: _Method, request: Any, following: Trace) -> object:
        path, request_type, reply_type, seconds = method
        trace.adopt(following)
        async with self._channel.request(
            path, Cardinality.UNARY_UNARY, request_type, reply_type, timeout=seconds
        ) as stream:
            await stream.send_message(request, end=True)
            return await stream.recv_message()

    async def _bundled(self, method: _Method, calls: list[tuple[Any, Trace]]) -> list[object]:
        bundle = v1.Bundle(method.path, [v1.Call(bytes(request), *following) for request, following in calls])
        reply = await v1.BundleServiceStub(self._channel).deliver(bundle, timeout=method.timeout)
        return [
            GRPCError(Status(each.status), each.message) if each.status else method.reply_type.parse(each.reply)
            for each in reply.answers
        ]
