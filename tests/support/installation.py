"""The installation that docs/deploying.md describes, as real processes, with a sandbox for its outside world."""

import json
import os
import re
import subprocess
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import httpx
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support import ports
from tests.support.layer import Driver
from tests.support.process import ANDES, ROOT, run
from tests.support.waiting import eventually

MANUAL = (ROOT / "docs/deploying.md").read_text()
CONFIGURATION = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
GROUPS = [names.split() for names in re.findall(r"^andes serve ([a-z ]+) --config", MANUAL, re.MULTILINE)]


def write_certificate(path):
    """Self-signed, for loopback, with its key in the same file."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, path.stem)])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(hours=1), now + timedelta(hours=1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + private)
    return str(path)


class Served(Driver):
    def __init__(self, installation, names, number, *options):
        port = ports.of(f"http {number}")
        super().__init__(f"http://127.0.0.1:{port}")
        self.token = installation.outside.token
        self.output = installation.folder / f"output-{number}.txt"
        command = [ANDES, "serve", *names, "--config", installation.config, "--port", str(port), *options]
        with self.output.open("a") as output:
            self.process = subprocess.Popen(command, stdout=output, stderr=output, env=installation.environment)

    async def ready(self):
        async def answers():
            assert self.process.poll() is None, self.output.read_text()
            with suppress(httpx.TransportError):
                return (await self.http.get("/readyz")).status_code == 200

        await eventually(answers)
        return self


class Installation:
    def __init__(self, folder, outside, dsns):
        self.folder, self.outside, self.started = folder, outside, []
        self.config = folder / "andes.toml"
        self.config.write_text(re.sub(r":841(\d)", lambda m: f":{ports.of(f'rpc {m[1]}')}", CONFIGURATION))
        theirs, certificate = outside.process.settings, write_certificate(folder / "ours.pem")
        self._secrets = {f"databases__{name}": dsn for name, dsn in dsns.items()} | {
            "payments__stripe_api_key": theirs.payments.stripe_api_key.get_secret_value(),
            "payments__stripe_callback_secret": theirs.payments.stripe_callback_secret.get_secret_value(),
        }
        self.environment = os.environ | {
            "ANDES_IDENTITY__ISSUER": theirs.identity.issuer,
            "ANDES_IDENTITY__JWKS_URL": theirs.identity.jwks_url,
            "ANDES_PAYMENTS__STRIPE_API_URL": theirs.payments.stripe_api_url,
            "ANDES_QUOTAS__DEFAULT": "1000000",
            "ANDES_ADAPTERS": json.dumps(theirs.adapters),
            "ANDES_ADAPTERS__ERP__SLOT": "installation",
            **{f"ANDES_RPC__TLS__{key}": certificate for key in ("AUTHORITY", "CERTIFICATE", "KEY")},
        }

    async def make_secrets(self):
        made = await run(ANDES, "keygen", self.folder / "secrets")
        assert made.returncode == 0, made.stderr
        for name, value in self._secrets.items():
            (self.folder / "secrets" / name).write_text(f"{value}\n")

    async def command(self, *arguments, **environment):
        return await run(ANDES, *arguments, "--config", self.config, env=self.environment | environment)

    def serve(self, names, number, *options):
        self.started.append(Served(self, names, number, *options))
        return self.started[-1]

    async def close(self):
        for served in self.started:
            served.process.kill()
            served.process.wait()
            await served.http.aclose()
            print(served.output.read_text())
