from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from andes.edge.call import Call
from andes.runtime.faults import Unavailable
from andes.storage.database import Database
from andes_contracts.models import Health
from andes_contracts.routes import Reply


class HealthApi:
    def __init__(self, databases: Sequence[Database]) -> None:
        self._databases = databases
        self._is_ready = False

    @contextmanager
    def ready(self) -> Iterator[None]:
        self._is_ready = True
        try:
            yield
        finally:
            self._is_ready = False

    async def get_liveness(self, call: Call) -> Reply[Health]:
        return Reply(Health(status="ok"))

    async def get_readiness(self, call: Call) -> Reply[Health]:
        if not self._is_ready:
            raise Unavailable("starting or stopping")
        for database in self._databases:
            await database.execute("SELECT")
        return Reply(Health(status="ok"))
