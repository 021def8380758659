import asyncio
import json
from uuid import uuid4

import asyncpg
import pytest

from andes import wiring
from andes.production import configuration, databases
from andes.runtime.faults import Mistake
from andes.sandbox import postgres
from tests.support import ports
from tests.support.installation import CONFIGURATION, GROUPS, Installation, write_certificate
from tests.support.orders import order_body
from tests.support.waiting import eventually


@pytest.fixture
async def empty_databases(cluster):
    """Makes them by name, and drops them afterwards."""
    _, server = cluster
    admin, made = await asyncpg.connect(server.dsn("postgres", postgres.ADMIN)), []

    async def make(*names):
        made.extend(f"own_{name}" for name in names)
        await server.create_databases(made)
        return {name: server.dsn(f"own_{name}") for name in names}

    yield make
    for name in made:
        await admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
    slot = "FROM pg_replication_slots WHERE slot_name = 'installation'"
    await eventually(lambda: admin.fetchval(f"SELECT NOT EXISTS (SELECT {slot} AND active)"))
    await admin.execute(f"SELECT pg_drop_replication_slot(slot_name) {slot}")
    await admin.close()


@pytest.fixture
async def installation(layer, empty_databases, tmp_path):
    made = Installation(tmp_path, layer, await empty_databases(*wiring.databases_for(wiring.ADAPTERS)))
    await made.make_secrets()
    yield made
    await made.close()


@pytest.mark.interop
async def test_the_manuals_installation_keeps_the_promise_across_processes_and_replicas(installation, layer):
    await layer.sell(A=10, B=5)
    migrated = await installation.command("migrate")
    assert migrated.stdout.count(": migrated") == 12, migrated.stderr
    starting = [installation.serve(names, number) for number, names in enumerate(GROUPS, 1)]
    starting.append(installation.serve(GROUPS[0], 4, "--rpc-listen", f"127.0.0.1:{ports.of('rpc 4')}"))
    front, inventory, _, replica = await asyncio.gather(*(served.ready() for served in starting))

    # Prices come by change capture and stock by polling, after the start.
    first = await eventually(lambda: front.post_order(order_body(("B", 1))), lambda reply: reply.status_code == 202)
    await replica.until(first.json()["orderId"], status="CONFIRMED", omsSync="SYNCED")
    assert (await front.call("GET", "/sandbox/charges", "operator")).status_code == 404
    assert (await front.http.post("/oauth/token")).status_code == 404

    inventory.process.terminate()
    assert await asyncio.to_thread(inventory.process.wait, 60) == 0
    body, key = order_body(("B", 1)), uuid4()
    refused = await front.post_order(body, key=key)
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
    inventory = await installation.serve(GROUPS[1], 2).ready()
    second = await eventually(lambda: front.post_order(body, key=key), lambda reply: reply.status_code == 202)

    replies = await asyncio.gather(*((front, replica)[n % 2].post_order(order_body(("A", 1))) for n in range(30)))
    assert sorted(reply.status_code for reply in replies) == [202] * 10 + [409] * 20
    replica.process.kill()
    placed = [reply.json()["orderId"] for reply in (first, second, *replies) if reply.status_code == 202]
    for order_id in placed:
        await front.until(order_id, status="CONFIRMED", omsSync="SYNCED")
    assert sorted(charge["orderId"] for charge in await layer.charges()) == sorted(placed)
    assert (await inventory.available("A"), await inventory.available("B")) == (0, 3)

    (installation.folder / "prices.csv").write_text("sku,price,currency\nC,5.00,COP\n")
    imported = await installation.command("import", "prices", installation.folder / "prices.csv")
    assert imported.returncode == 0, imported.stderr
    assert (await front.get("/v1/prices", sku="C"))["items"][0]["unitPrice"] == "5.00"

    reconciled, checked, stranger, impostor = await asyncio.gather(
        installation.command("reconcile", "--json"),
        installation.command("check", "--json"),
        installation.command("check", ANDES_RPC__SECRETS__OPERATIONS="x" * 32),
        installation.command("check", ANDES_RPC__TLS__AUTHORITY=write_certificate(installation.folder / "other.pem")),
    )
    assert (checked.returncode, json.loads(checked.stdout)["orders"]) == (0, 12), checked.stdout
    assert (reconciled.returncode, json.loads(reconciled.stdout)["findings"]) == (0, []), reconciled.stderr
    assert (stranger.returncode, impostor.returncode) == (2, 2)
    assert "rpc.secrets" in stranger.stderr
    assert "SSLCertVerificationError" in impostor.stderr


@pytest.fixture
def settings_with(tmp_path, monkeypatch):
    (tmp_path / "secrets").mkdir()
    (tmp_path / "andes.toml").write_text(CONFIGURATION)

    def load(dsns):
        monkeypatch.setenv("ANDES_DATABASES", json.dumps(dsns))
        return configuration.load(tmp_path / "andes.toml")

    return load


async def test_a_database_is_served_only_once_migrated_and_only_by_its_own_service(empty_databases, settings_with):
    dsns = await empty_databases("events", "pricing")
    settings = settings_with(dsns | {"orders": dsns["pricing"]})
    with pytest.raises(Mistake, match=r"databases\.events is not up to date\. Run `andes migrate`"):
        await databases.require_current(settings, ["pricing"])
    with pytest.raises(Mistake, match=r"databases\.orders is the database of pricing"):
        await databases.migrate(settings, ["pricing", "orders"])

    assert await databases.migrate(settings, ["pricing"]) == {"events": True, "pricing": True}
    assert await databases.migrate(settings, ["pricing"]) == {"events": False, "pricing": False}
    await databases.require_current(settings, ["pricing"])
    for step in (databases.migrate, databases.require_current):
        with pytest.raises(Mistake, match=r"databases\.orders is the database of pricing"):
            await step(settings, ["orders"])


@pytest.mark.parametrize("dsn", ["hunter2", "postgresql://u:hunter2/x", "postgresql://u:hunter2@/x?host={folder}"])
async def test_a_dsn_that_does_not_work_is_named_and_never_quoted(dsn, settings_with, tmp_path):
    settings = settings_with({"events": dsn.format(folder=tmp_path), "pricing": "unused"})
    with pytest.raises(Mistake, match=r"^databases\.events: ") as refusal:
        await databases.migrate(settings, ["pricing"])
    assert "hunter2" not in str(refusal.value)
