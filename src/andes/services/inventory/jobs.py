"""The timer that expires a reservation, and the job that consumes shipped units."""

from andes.platform.host import Host
from andes.platform.jobs import Job
from andes.services.inventory.dispatches import Dispatches
from andes.services.inventory.repository.dispatches import DispatchRepository
from andes.services.inventory.reservations import Reservations


class ExpiryJob:
    def __init__(self, reservations: Reservations) -> None:
        self._reservations = reservations

    async def expire(self, job: Job) -> None:
        await self._reservations.expire_if_due(job.key)


class ConsumptionJob:
    """Stops reserving shipped units once the count has gone down for them.

    The consumer of counts cannot do this itself. It has locked levels, and reservations must be locked before levels.
    """

    def __init__(self, host: Host, repository: DispatchRepository, dispatches: Dispatches) -> None:
        self._database = host.database
        self._repository = repository
        self._dispatches = dispatches

    async def consume(self, _: Job) -> None:
        while due := await self._repository.orders_to_consume():
            async with self._database.transaction(by_index=True) as tx:
                if not await self._dispatches.consume(tx, due):
                    return
