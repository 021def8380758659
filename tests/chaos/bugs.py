"""Bugs to plant in an installation's processes, to show that a chaos run finds them."""

from tests.chaos.rig import restart

_PATCHES = {
    # Each attempt makes a new intent, under a new key, and stores it only once it has been charged.
    "forgetful-payments": """
import uuid
from andes.services.payments.jobs.charges import ChargeJob
from andes.shared.payment_methods import Instrument

async def _advance(self, payment):
    attempt, key = payment.latest, str(uuid.uuid4())
    if attempt.sealed_token:
        gateway = self._gateway(attempt)
        card = Instrument.from_bytes(self._unsealer.unseal(attempt.sealed_token, attempt.order_id))
        intent = await gateway.prepare(attempt.charge, key)
        await self._record(attempt, await gateway.submit(attempt.charge, intent.reference, card, f"{key} confirm"))

ChargeJob._advance = _advance
""",
    # The relay takes a publication that failed for one that worked.
    "fire-and-forget": """
import contextlib
from andes.platform.events.kafka.transport import KafkaTransport

async def publish(self, messages, publish=KafkaTransport.publish):
    with contextlib.suppress(Exception):
        await publish(self, messages)

KafkaTransport.publish = publish
""",
}
BUGS = (*_PATCHES, "asynchronous-standby")


async def plant(rig, name, processes):
    if name == "asynchronous-standby":
        for server in (rig.cluster.primary, rig.cluster.standby):
            server.settings["synchronous_standby_names"] = ""
            server.kill()
            await server.ensure_running()
        return
    # Python runs a `sitecustomize` on its path before anything else.
    folder = rig.installation.folder / name
    folder.mkdir()
    (folder / "sitecustomize.py").write_text(_PATCHES[name])
    for served in processes:
        served.environment["PYTHONPATH"] = str(folder)
        served.kill()
    await restart(*processes)
