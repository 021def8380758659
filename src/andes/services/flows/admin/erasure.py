"""Erases the data and documents of requests that have ended, one at a time or along with their customer."""

from andes.platform.db.database import Transaction
from andes.platform.host import Host
from andes.platform.rpc.refusals import refused
from andes.services.flows.domain import access, progress
from andes.services.flows.domain.request import Request
from andes.services.flows.repository import Repositories
from andes.shared.caller import Caller
from andes.shared.phrases import phrase
from andes_contracts.enums import FlowOperation
from andes_contracts.rpc.andes.operations.v1 import (
    EraseRequestsResponse,
    OpenRequest,
    OpenRequests,
    OrderIds,
    RequestErasureServiceBase,
)

# The audit trail of the operations service names the person who asked for the erasure.
_OPERATIONS = Caller("operations")


class RequestErasure(RequestErasureServiceBase):
    def __init__(self, host: Host, repositories: Repositories) -> None:
        self._database = host.database
        self._clock = host.clock
        self._requests = repositories.requests
        self._documents = repositories.documents
        self._audit = repositories.audit

    async def erase(self, caller: Caller, request_id: str) -> Request:
        async with self._database.transaction() as tx:
            return await self._erase(tx, caller, access.visible(await self._requests.lock(tx, request_id), caller))

    async def erase_each(self, caller: Caller, request_ids: list[str]) -> None:
        async with self._database.transaction(by_index=True) as tx:
            for request in await self._requests.lock_all(tx, request_ids):
                await self._erase(tx, caller, request)

    async def erase_requests(self, message: OrderIds) -> EraseRequestsResponse:
        """Erases all the requests about these orders, or none of them if one has not ended."""
        async with self._database.transaction(by_index=True) as tx:
            requests = await self._requests.lock_for_orders(tx, message.order_ids)
            for request in requests:
                if not request.has_ended:
                    raise refused(phrase("{request} has not ended", request=request.id))
                await self._erase(tx, _OPERATIONS, request)
        return EraseRequestsResponse(len(requests), sum(request.data is not None for request in requests))

    async def list_open_requests(self, message: OrderIds) -> OpenRequests:
        requests = await self._requests.about_orders(message.order_ids)
        return OpenRequests([OpenRequest(each.id, each.order_id or "") for each in requests if not each.has_ended])

    async def _erase(self, tx: Transaction, caller: Caller, request: Request) -> Request:
        erased = progress.erase(request)
        if request.data is not None:
            await self._requests.update(tx, erased)
            await self._documents.delete(tx, request.id, registered_too=True)
            await self._audit.record_request(tx, caller, FlowOperation.ERASE_REQUEST, self._clock.now(), request)
        return erased
