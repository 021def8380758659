"""`andes serve` and `andes simulate` as real processes, grouped as the deployment guide groups them.

    async with Installation(folder, replicas=2) as installation:
        await installation.start()
        await installation.simulators.sell(A=10)
        await installation.of("orders", replica=1).place(("A", 1))

Replica n of a process calls replica n of the others. The layer and the simulated systems each have a PostgreSQL.
"""

import asyncio
import json
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import AsyncExitStack, nullcontext, suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from types import SimpleNamespace

import httpx
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from andes.app import wiring
from andes.app.production import keys
from andes.sandbox import configuration, postgres
from tests.support import ports
from tests.support.layer import Driver
from tests.support.process import ANDES, ROOT, Outsider, run
from tests.support.waiting import eventually

MANUAL = (ROOT / "docs/how-to/deploy-on-your-servers.md").read_text()
CONFIGURATION = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
GROUPS = [names.split() for names in re.findall(r"^andes serve ([a-z ]+) --config", MANUAL, re.MULTILINE)]
# The fewest that still reserve stock over the network.
TWO_GROUPS = [[name for group in GROUPS for name in group if name != "inventory"], ["inventory"]]
THIS_MACHINE = SimpleNamespace(address="127.0.0.1", entered=nullcontext)
# A block of 100 for each pytest worker.
FIRST_PORT = ports.of("layer") + 500


def write_certificate(path, *names):
    """Self-signed, for loopback, with its key in the same file."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, path.stem)])
    hosts = [x509.IPAddress(ip_address("127.0.0.1")), *map(x509.DNSName, names)]
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(hours=1), now + timedelta(days=1))
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + private)
    return str(path)


class Served(Driver):
    """One process, which can be killed and started again."""

    def __init__(self, installation, label, port, arguments, environment, machine=THIS_MACHINE):
        super().__init__(f"http://{machine.address}:{port}")
        self.machine = machine
        self.token, self.label, self.environment, self.process = installation.token, label, environment, None
        self.output = installation.folder / f"{label}.log"
        self.command = [ANDES, *arguments, "--config", installation.config, "--host", machine.address]
        self.command += ["--port", str(port)]

    def launch(self):
        with self.output.open("a") as output, self.machine.entered():
            self.process = subprocess.Popen(self.command, stdout=output, stderr=output, env=self.environment)

    async def start(self):
        async def answers():
            assert self.process.poll() is None, self.output.read_text()
            with suppress(httpx.TransportError):
                return (await self.http.get("/readyz")).status_code == 200

        self.launch()
        await eventually(answers)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()


class Installation:
    """`environment` overrides settings, as ANDES_KAFKA__... does. `groups` says which names share a process.

    `machines` has one for each replica. `servers` are the layer's and the systems' PostgreSQL, if they run already.
    """

    def __init__(
        self, folder, groups=GROUPS, replicas=1, environment=None, first_port=FIRST_PORT, *, machines=(), servers=()
    ):
        self.folder, self.config, self.groups = folder, folder / "andes.toml", groups
        self._machines, self._servers = machines or [THIS_MACHINE] * replicas, servers
        self._overrides, self._first_port = environment or {}, first_port
        self._stack, self._tokens = AsyncExitStack(), None
        self.url_of_simulators = f"http://127.0.0.1:{first_port}"

    async def __aenter__(self):
        """Makes the databases, the secrets and the configuration. No process of ours runs yet."""
        async with AsyncExitStack() as stack:
            self.postgres, self.systems = self._servers or [
                await self._postgres(stack, name) for name in ("layer", "systems")
            ]
            names = [name for group in self.groups for name in group]
            await self.postgres.create_databases(["events", *names])
            keys.write_new(self.folder / "secrets")
            self.config.write_text('secrets_dir = "secrets"\n')
            self.environment = os.environ | self._settings(names) | self.addresses(0) | self._overrides
            self.served = [
                Served(
                    self,
                    f"{group[0]}-{replica}",
                    self.port(group[0], replica),
                    ["serve", *group],
                    self.environment | self.addresses(replica),
                    machine,
                )
                for replica, machine in enumerate(self._machines)
                for group in self.groups
            ]
            callbacks = f"{self.of('payments').url}/v1/payments/callbacks"
            simulate = ["simulate", "--issuer", "--data", self.folder / "simulators", "--callback-url", callbacks]
            self.simulators = Served(self, "simulators", self._first_port, simulate, self.environment)
            for served in (self.simulators, *self.served):
                stack.push_async_callback(served.http.aclose)
                stack.callback(served.kill)
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_):
        await self._stack.aclose()

    async def start(self):
        migrated, _ = await asyncio.gather(self.command("migrate"), self.simulators.start())
        assert migrated.returncode == 0, migrated.stderr
        # The first replica takes the ERP's capture, and is the one that the controls ask to catch up.
        await asyncio.gather(*(served.start() for served in self.served[: len(self.groups)]))
        await asyncio.gather(*(served.start() for served in self.served[len(self.groups) :]))

    def of(self, name, replica=0):
        return self.served[self._number(name, replica)]

    def port(self, name, replica=0):
        """Of HTTP. gRPC has the next."""
        return self._first_port + 2 + 2 * self._number(name, replica)

    def addresses(self, replica):
        ports = {name: self.port(name, replica) + 1 for group in self.groups for name in group}
        host = self._machines[replica].address
        return {f"ANDES_RPC__ADDRESSES__{name.upper()}": f"{host}:{port}" for name, port in ports.items()}

    async def token(self, client):
        if not self._tokens:
            self._tokens = await self._stack.enter_async_context(Outsider(self.folder / "simulators"))
        return await self._tokens.token(client)

    async def command(self, *arguments, patience=220, **environment):
        command = (ANDES, *arguments, "--config", self.config)
        return await run(*command, patience=patience, env=self.environment | environment)

    def _number(self, name, replica):
        return replica * len(self.groups) + next(n for n, group in enumerate(self.groups) if name in group)

    async def _postgres(self, stack, name):
        sockets = Path(tempfile.mkdtemp(prefix="andes-", dir="/tmp"))
        stack.callback(partial(shutil.rmtree, sockets))
        self.folder.mkdir(parents=True, exist_ok=True)
        return await stack.enter_async_context(
            postgres.running(self.folder / name, sockets, self.folder / f"{name}.log")
        )

    def _settings(self, names):
        url, adapter_keys = self.url_of_simulators, {"oms": "oms key", "crm": "crm key"}
        adapters = configuration.simulated_adapters(url, self.systems, adapter_keys)
        sections = {
            "databases": {name: self.postgres.dsn(name) for name in ("events", *names)}
            | {"simulators": self.systems.dsn("postgres", postgres.ADMIN)},
            "identity": {"issuer": "urn:andes:simulators", "jwks_url": f"{url}{configuration.ISSUER_PATH}/jwks"},
            "quotas": {"default": 100_000_000},
            "payments": {
                "stripe_api_key": "sk_test_simulated",
                "stripe_callback_secret": "whsec_simulated",
                "stripe_api_url": f"{url}{configuration.GATEWAY_PATH}",
                "stripe_limits": configuration.GATEWAY_LIMITS,
                "return_url": url,
            },
            "webhooks": {"allowed_networks": ["127.0.0.0/8"], "allow_http": True},
            "adapters": {name: adapters[name] for name in wiring.ADAPTERS},
            "longest_retry_seconds": 4,
        }
        return {f"ANDES_{name.upper()}": json.dumps(section) for name, section in sections.items()}
