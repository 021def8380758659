"""PostgreSQL over TCP: one server, or a primary with a synchronous standby."""

import asyncio
import shutil
import tempfile
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import asyncpg
import psutil

from andes.platform.db.outages import is_outage
from andes.sandbox.postgres import ADMIN, Postgres
from tests.chaos.network import SUBNET, Machine
from tests.support.installation import THIS_MACHINE
from tests.support.process import run
from tests.support.waiting import eventually

# It follows the primary, as the address that a managed service or Patroni's proxy gives does.
PRIMARY = ("127.0.0.10", 5432)
_REPLICATED = {"listen_addresses": "*", "synchronous_standby_names": "*", "wal_keep_size": "512MB"}


def dsn_at(host, port, database, user=None):
    return f"postgresql://{user or database}@{host}:{port}/{database}?sslmode=disable"


class Server(Postgres):
    def __init__(self, folder, name, machine=THIS_MACHINE, **settings):
        self.data, self.machine = folder / name, machine
        super().__init__(self.data, Path(tempfile.mkdtemp(prefix="andes-", dir="/tmp")), folder / f"{name}.log")
        self.settings |= {"listen_addresses": machine.address} | settings

    def dsn(self, database, user=None):
        return dsn_at(self.machine.address, self.settings["port"], database, user)

    async def value(self, sql, *arguments):
        """None while the server is away."""
        try:
            connection = await asyncpg.connect(self.dsn("postgres", ADMIN), timeout=5, command_timeout=5)
            try:
                return await connection.fetchval(sql, *arguments)
            finally:
                connection.terminate()
        except Exception as error:
            if not is_outage(error):
                raise

    def kill(self):
        if self._server and self._server.poll() is None:
            postmaster = psutil.Process(self._server.pid)
            postmaster.suspend()
            for process in (*postmaster.children(), postmaster):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self._server.wait()

    def close(self):
        self.kill()
        shutil.rmtree(self._sockets)

    async def copy_from(self, primary):
        """Makes it a new standby."""
        await asyncio.to_thread(shutil.rmtree, self.data, ignore_errors=True)
        host, port = PRIMARY
        source = ("--host", host, "--port", port, "--username", ADMIN, "--checkpoint", "fast")
        copied = await run(self.binaries / "pg_basebackup", *source, "--write-recovery-conf", "--pgdata", self.data)
        assert copied.returncode == 0, copied.stderr
        owner = primary.data.stat()
        await run("chown", "--recursive", f"{owner.st_uid}:{owner.st_gid}", self.data, check=True)

    def _initialise(self):
        super()._initialise()
        (self.data / "pg_hba.conf").write_text(f"host all all {SUBNET} trust\nhost replication all {SUBNET} trust\n")

    def _spawn(self, *arguments):
        with self.machine.entered():
            return super()._spawn(*arguments)


class Cluster:
    """A commit always waits for the standby, also while a new one is being made."""

    def __init__(self, folder, neighbours):
        """`neighbours` are the other machines, which must learn when the primary's address moves."""
        self.primary, self.standby = (Server(folder, f"layer-{n}", Machine(n), **_REPLICATED) for n in (3, 4))
        self._neighbours = neighbours

    async def start(self):
        await self.primary.ensure_running()
        await self._serve()
        return self

    def close(self):
        for server in (self.primary, self.standby):
            server.close()
            server.machine.close()

    def dsn(self, database, user=None):
        return dsn_at(*PRIMARY, database, user)

    async def create_databases(self, names):
        await self.primary.create_databases(names)

    @asynccontextmanager
    async def killed(self):
        self.primary.kill()
        yield
        await self.primary.ensure_running()
        await self._until_replicated()

    @asynccontextmanager
    async def failed_over(self):
        """The primary's machine vanishes, holding commits that the standby has not got."""
        self.standby.machine.unplug()
        await asyncio.sleep(1)
        self.primary.machine.unplug()
        self.primary.kill()
        self.standby.machine.plug_in()
        yield
        self.primary, self.standby = self.standby, self.primary
        await eventually(lambda: self.primary.value("SELECT NOT pg_is_in_recovery() OR pg_promote()"), patience=300)
        self.standby.machine.replace()
        await self._serve()

    async def _serve(self):
        self.primary.machine.take(PRIMARY[0], [self.standby.machine, *self._neighbours])
        await self.standby.copy_from(self.primary)
        await self.standby.ensure_running()
        await self._until_replicated()

    async def _until_replicated(self):
        streaming = (
            "SELECT true FROM pg_stat_replication WHERE state = 'streaming' AND application_name = 'walreceiver'"
        )
        await eventually(lambda: self.primary.value(streaming), patience=300)
