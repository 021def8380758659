from collections.abc import Sequence

from andes.edge.call import Call
from andes.runtime.faults import Unavailable
from andes.storage.database import Database
from andes_contracts.models import Health
from andes_contracts.routes import Reply


class HealthApi:
    def __init__(self, databases: Sequence[Database]) -> None:
        self._databases = databases
        self.ready = False

    async def get_liveness(self, call: Call) -> Reply[Health]:
        return Reply(Health(status="ok"))

    async def get_readiness(self, call: Call) -> Reply[Health]:
        if not self.ready:
            raise Unavailable("starting or stopping")
        for database in self._databases:
            await database.execute("SELECT")
        return Reply(Health(status="ok"))
