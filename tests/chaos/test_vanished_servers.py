"""A server's machine vanishes, and resets nothing. Its clients must notice by themselves."""

import asyncio
import socket
from contextlib import closing

import pytest

from andes.platform.db.database import open_database
from andes.platform.rpc.client import channel_to
from andes.sandbox.postgres import ADMIN
from andes.shared.errors import Unavailable
from tests.chaos import network
from tests.chaos.databases import Server
from tests.support.waiting import eventually


@pytest.mark.interop
@pytest.mark.skipif(not network.is_possible(), reason="Network namespaces need root.")
def test_a_lock_and_the_wait_for_it_and_a_grpc_connection_all_end(tmp_path):
    with network.isolated(), closing(network.Machine(2)) as machine, closing(Server(tmp_path, "db", machine)) as server:
        asyncio.run(_vanish(machine, server))


async def _vanish(machine, server):
    async def lock_for_ever():
        async with database.advisory_lock("capture"):
            await asyncio.Event().wait()

    await server.ensure_running()
    with machine.entered():
        listener = socket.create_server((machine.address, 8411))
    async with open_database("erp", server.dsn("postgres", ADMIN)) as database:
        with listener, closing(channel_to(f"{machine.address}:8411", "secret")) as channel:
            await channel.__connect__()
            holder_and_waiter = [asyncio.create_task(lock_for_ever()) for _ in range(2)]
            locks = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'"
            await eventually(lambda: server.value(locks), lambda count: count == 2)
            assert channel._connected

            machine.unplug()
            await eventually(lambda: all(task.done() for task in holder_and_waiter) and not channel._connected)
            assert [type(task.exception()) for task in holder_and_waiter] == [Unavailable, Unavailable]
            machine.plug_in()
