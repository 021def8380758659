"""A layer opens dozens of connections, which cost more than most tests do. So each test hands them on to the next."""

from collections import defaultdict

from andes.storage import database
from andes.storage.pool import Pool

_real_pool_for = database.pool_for


class SpareConnections:
    def __init__(self):
        self._idle = defaultdict(list)

    def pool_for(self, name, dsn, size):
        pool, spare = _real_pool_for(name, dsn, size), self._idle[name, dsn]
        pool._idle.extend(spare)
        spare.clear()

        def close():
            spare.extend(pool._idle)
            pool._idle.clear()
            Pool.close(pool)

        pool.close = close
        return pool

    def close(self):
        for spare in self._idle.values():
            for connection, _ in spare:
                connection.terminate()
