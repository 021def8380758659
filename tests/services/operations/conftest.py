from contextlib import asynccontextmanager
from datetime import timedelta
from types import SimpleNamespace

import pytest

from andes.platform.http.server import listen
from andes.platform.settings import Retention
from andes.sandbox import configuration, postgres, postgres_binaries
from andes.sandbox.sandbox_process import layer_and_simulators
from tests.support import ports
from tests.support.layer import Layer
from tests.support.process import run

CLAIMS = {"realm_access": {"roles": ["OPERATOR", "PRIVACY_OFFICER"]}}


class Staff:
    """Calls the operations API."""

    def __init__(self, layer):
        self._layer = layer

    async def get(self, path, **query):
        return await self._layer.get(f"/v1/operations/{path}", CLAIMS, **query)

    async def post(self, path, status, method="POST", **body):
        reply = await self._layer.call(method, f"/v1/operations/{path}", CLAIMS, json=body or None)
        assert reply.status_code == status, reply.text
        return reply.json() if reply.content else None

    async def refusal(self, path, **body):
        return (await self.post(path, 409, **body))["errors"][0]["message"]

    async def found(self, path="orders", **query):
        return [order["orderId"] for order in (await self.get(path, **query))["items"]]

    async def trail(self, **query):
        return [(a["action"], a["subject"], a["outcome"]) for a in (await self.get("audit", **query))["items"]][::-1]


@pytest.fixture
def staff(layer):
    return Staff(layer)


@pytest.fixture
def kept_for_a_year(monkeypatch, clock):
    """Turns retention on, and keeps the nightly run away from the hours that a test skips. Ask before `layer`."""
    settings_for, hours_ago = configuration.settings_for, clock.now() - timedelta(hours=6)
    changes = {"retention": Retention(personal_data_days=365), "reconcile_at": hours_ago.time()}
    monkeypatch.setattr(configuration, "settings_for", lambda *given: settings_for(*given).model_copy(update=changes))


@pytest.fixture
def started(cluster, dsns, clock, monkeypatch):
    folder, server = cluster
    settings_for = configuration.settings_for
    monkeypatch.setattr("andes.services.operations.reconciliation.reconciler._SECOND_LOOK_SECONDS", 0.2)

    @asynccontextmanager
    async def start(**changes):
        monkeypatch.setattr(configuration, "settings_for", lambda *a: settings_for(*a).model_copy(update=changes))
        with listen("127.0.0.1", ports.of("layer")) as listener:
            async with (
                layer_and_simulators(folder, listener, server, clock, empty=True) as sandbox,
                Layer(sandbox, folder, server, clock) as layer,
            ):
                yield layer

    return start


@pytest.fixture
def backups(cluster, tmp_path):
    folder, server = cluster
    binaries = postgres_binaries.find((folder.postgres / "PG_VERSION").read_text().strip(), {}, tmp_path)

    async def tool(program, names, *options):
        for name in names:
            done = await run(binaries / program, "-d", server.dsn(name, postgres.ADMIN), *options, tmp_path / name)
            assert done.returncode == 0, done.stderr

    return SimpleNamespace(
        take=lambda names: tool("pg_dump", names, "--format=custom", "--file"),
        restore=lambda names: tool("pg_restore", names, "--clean", "--single-transaction"),
    )
