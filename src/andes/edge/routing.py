"""Connexion's routing, which tries every route in turn, with a short cut for the paths that have no parameter."""

from typing import Any

from connexion.middleware.abstract import ROUTING_CONTEXT
from connexion.middleware.routing import RoutingMiddleware
from starlette.types import Receive, Scope, Send


class Routing(RoutingMiddleware):  # type: ignore[misc]
    def add_api(self, specification: Any, *arguments: Any, **options: Any) -> None:
        super().add_api(specification, *arguments, **options)
        self._fixed = {
            (method.upper(), path): {"api_base_path": specification.base_path, "operation_id": operation["operationId"]}
            for path, item in specification["paths"].items()
            if "{" not in path
            for method, operation in item.items()
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if routed := self._fixed.get((scope["method"], scope["path"])):
            await self.app({**scope, "path_params": {}, "extensions": {ROUTING_CONTEXT: routed}}, receive, send)
        else:
            await super().__call__(scope, receive, send)
