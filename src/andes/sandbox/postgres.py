"""The sandbox's private PostgreSQL. It has no TCP port, only a socket in a folder that others cannot enter."""

import asyncio
import fcntl
import os
import pwd
import shutil
import signal
import subprocess
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import asyncpg

from andes.platform.db.outages import is_outage
from andes.sandbox import postgres_binaries
from andes.shared.errors import UserError

ADMIN = "andes"
PATIENCE_SECONDS = 120
_SETTINGS = {
    "listen_addresses": "",
    "port": "5432",
    "max_connections": "300",
    "wal_level": "logical",
    "log_checkpoints": "off",
    "log_error_verbosity": "terse",
}


class Address:
    """How to reach the server, which another process may have started."""

    def __init__(self, sockets: Path) -> None:
        self._sockets = sockets
        self.settings = dict(_SETTINGS)

    def dsn(self, database: str, user: str | None = None) -> str:
        return (
            f"postgresql://{user or database}@/{database}?host={quote(str(self._sockets))}&port={self.settings['port']}"
        )


class Postgres(Address):
    def __init__(self, data: Path, sockets: Path, log: Path) -> None:
        super().__init__(sockets)
        self._data = data
        self._log = log
        self._run_as = _unprivileged_user()
        self._server: subprocess.Popen[bytes] | None = None
        self._own(sockets)
        version = data / "PG_VERSION"
        major = version.read_text().strip() if version.exists() else None
        self.binaries = postgres_binaries.find(major, self._run_as, sockets)

    async def ensure_running(self) -> None:
        if self._server and self._server.poll() is None:
            return
        if not self._data.exists():
            await asyncio.to_thread(self._initialise)
        await stop_leftover(self._data)
        settings = self.settings | {"unix_socket_directories": f'"{self._sockets}"'}
        with self._opened(self._data) as (path, descriptor):
            # Every process of the server inherits this lock, so it tells whether any of them is alive.
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            (self._data / "postmaster.pid").unlink(missing_ok=True)
            options = (f"--{name}={value}" for name, value in settings.items())
            self._server = self._spawn(descriptor, "postgres", "-D", path, *options)
        await self._wait_until_ready(self._server)

    async def create_databases(self, names: Iterable[str], other_roles: Iterable[str] = ()) -> None:
        """Creates each database with a role of the same name, which can connect to no other."""
        admin = await asyncpg.connect(self.dsn("postgres", ADMIN))
        try:
            roles = {row[0] for row in await admin.fetch("SELECT rolname FROM pg_roles")}
            closed = dict(map(tuple, await admin.fetch("SELECT datname, datacl IS NOT NULL FROM pg_database")))
            for role in set(other_roles) - roles:
                await admin.execute(f'CREATE ROLE "{role}" LOGIN')
            for name in names:
                if name not in roles:
                    await admin.execute(f'CREATE ROLE "{name}" LOGIN')
                if name not in closed:
                    await admin.execute(f'CREATE DATABASE "{name}" OWNER "{name}"')
                if not closed.get(name):
                    await admin.execute(f'REVOKE ALL ON DATABASE "{name}" FROM PUBLIC')
        finally:
            await admin.close()

    async def stop(self) -> None:
        if self._server:
            self._server.send_signal(signal.SIGINT)
            await asyncio.to_thread(self._server.wait)

    def _initialise(self) -> None:
        # Made under another name, so that a crash cannot leave half a cluster in its place.
        draft = self._data.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        self._own(draft)
        with self._opened(draft) as (path, descriptor):
            options = ("--username", ADMIN, "--auth", "trust", "--encoding", "UTF8", "--locale", "C")
            if self._spawn(descriptor, "initdb", "--pgdata", path, *options).wait():
                raise self._failure("could not be set up")
        draft.rename(self._data)

    @contextmanager
    def _opened(self, folder: Path) -> Iterator[tuple[str, int]]:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            # A path through the folder's descriptor lets PostgreSQL's user reach it even inside a closed folder such as
            # /root.
            yield f"/proc/self/fd/{descriptor}/." if self._run_as else str(folder), descriptor
        finally:
            os.close(descriptor)

    def _spawn(self, descriptor: int, program: str, *arguments: str) -> subprocess.Popen[bytes]:
        with self._log.open("ab") as log:
            return subprocess.Popen(
                [self.binaries / program, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd="/",
                env={"LC_ALL": "C", "TZ": "UTC"},
                pass_fds=[descriptor],
                # Ctrl-C must reach the sandbox alone, which then stops things in order.
                start_new_session=True,
                **self._run_as,
            )

    async def _wait_until_ready(self, server: subprocess.Popen[bytes]) -> None:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while server.poll() is None:
                try:
                    await (await asyncpg.connect(self.dsn("postgres", ADMIN))).close()
                except Exception as error:
                    if not is_outage(error):
                        raise
                    await asyncio.sleep(0.02)
                else:
                    return
        raise self._failure("did not start")

    def _own(self, folder: Path) -> None:
        if self._run_as:
            os.chown(folder, self._run_as["user"], self._run_as["group"])

    def _failure(self, what: str) -> UserError:
        last_lines = self._log.read_text(errors="replace").splitlines()[-5:]
        return UserError("\n".join([f"PostgreSQL {what}. The end of {self._log}:", *last_lines]))


def _unprivileged_user() -> dict[str, Any]:
    """PostgreSQL will not run as root."""
    if os.geteuid() != 0:
        return {}
    users = {user.pw_name: user for user in pwd.getpwall()}
    user = users.get("postgres") or users["nobody"]
    return {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}


async def stop_leftover(data: Path) -> None:
    """Stops a server that outlived its sandbox, and waits until the last of its processes has gone."""
    if not is_locked(data):
        return
    with suppress(FileNotFoundError, ProcessLookupError, ValueError):
        os.kill(int((data / "postmaster.pid").read_text().partition("\n")[0]), signal.SIGINT)
    async with asyncio.timeout(PATIENCE_SECONDS):
        while is_locked(data):  # noqa: ASYNC110 - a lock has nothing to await
            await asyncio.sleep(0.02)


def is_locked(path: Path) -> bool:
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except FileNotFoundError:
        return False
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        os.close(descriptor)
    return False


@asynccontextmanager
async def running(data: Path, sockets: Path, log: Path) -> AsyncIterator[Postgres]:
    postgres = Postgres(data, sockets, log)
    try:
        await postgres.ensure_running()
        yield postgres
    finally:
        await postgres.stop()
