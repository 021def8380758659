"""docker-compose.yml with its simulators, started as processes from what Docker Compose itself reads in it."""

import asyncio
import json
import os
import shutil
import socket
import socketserver
import struct
import subprocess
import sys
import threading
from contextlib import contextmanager

from tests.support import keycloak
from tests.support.containers import BY_IMAGE, PATIENCE_SECONDS
from tests.support.installation import FIRST_PORT
from tests.support.layer import Driver
from tests.support.process import ROOT


def compose_config(*options, **environment):
    compose = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    command = [*compose, *options, "config", "--format", "json"]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), f"This needs Docker Compose, with no engine: {done.stderr}"
    return json.loads(done.stdout)


class Stack:
    """`overrides` are added to the environment of each of our own processes."""

    def __init__(self, folder):
        self.folder, self.overrides, self._ports, self._client_secrets = folder, {}, {}, {}
        self.url = f"http://127.0.0.1:{self.port('nginx', 8080)}"
        self.token_url = f"{self.url}/realms/andes/protocol/openid-connect/token"
        self.secrets_folder = folder / "secrets"
        making = [sys.executable, ROOT / "deploy/make_secrets.py", self.secrets_folder, "--simulators"]
        subprocess.run(making, check=True)
        variables = {"ANDES_URL": self.url, "ANDES_SECRETS": str(self.secrets_folder)}
        config = compose_config("--env-file", "deploy/simulators.env", **variables)
        self.services, self.secrets = config["services"], config["secrets"]
        self.replicas = {
            name: [
                BY_IMAGE[service["image"].partition(":")[0]](self, name, replica)
                for replica in range(service.get("deploy", {}).get("replicas", 1))
            ]
            for name, service in self.services.items()
        }
        password = (self.secrets_folder / "keycloak.conf").read_text().partition("admin-password=")[2].strip()
        self.keycloak = keycloak.Administration(self["keycloak"].url(8080), password)

    def __getitem__(self, name):
        return self.replicas[name][0]

    def port(self, service, port):
        # Above those of an Installation.
        return self._ports.setdefault((service, int(port)), FIRST_PORT + 50 + len(self._ports))

    def resolve(self, asker, name):
        """The service that has this name on one of the asker's networks."""
        for peer, service in self.services.items():
            for network in service["networks"].keys() & self.services[asker]["networks"].keys():
                if name in (peer, *(service["networks"][network] or {}).get("aliases", [])):
                    return peer
        return None

    @contextmanager
    def up(self, *names):
        """These and what they depend on, or all."""
        with socketserver.UDPServer(("127.0.0.1", self.port("dns", 53)), self._answer_nginx) as name_server:
            threading.Thread(target=name_server.serve_forever).start()
            try:
                asyncio.run(self._start(names or self.services))
                yield self
            finally:
                name_server.shutdown()
                asyncio.run(self._stop())

    async def _start(self, names):
        started = {}

        async def start(name):
            await asyncio.gather(*map(once, self.services[name].get("depends_on", {})))
            await asyncio.gather(*(container.start() for container in self.replicas[name]))
            if name == "migrate":
                status = await asyncio.to_thread(self[name].process.wait, PATIENCE_SECONDS)
                assert status == 0, self[name].output.read_text()

        def once(name):
            if name not in started:
                started[name] = asyncio.create_task(start(name))
            return started[name]

        await asyncio.gather(*map(once, names))

    async def _stop(self):
        containers = [container for replicas in self.replicas.values() for container in replicas]
        for container in sorted(containers, key=lambda container: "postgres" in container.service["image"]):
            await container.kill()

    def _answer_nginx(self, request, sender, _):
        """As Docker's name server does, with an address for each replica (RFC 1035, section 4.1)."""
        query, server = request
        name = query[13 : 13 + query[12]].decode()
        hosts = [container.host for container in self.replicas.get(self.resolve("nginx", name), [])]
        header = query[:2] + struct.pack(">5H", 0x8180 if hosts else 0x8183, 1, len(hosts), 0, 0)
        records = (struct.pack(">3HIH", 0xC00C, 1, 1, 600, 4) + socket.inet_aton(host) for host in hosts)
        server.sendto(header + query[12:] + b"".join(records), sender)

    def client_secret(self, client):
        """Onboards it at first use: `operator` as a staff tool, and any other as a partner."""
        if client not in self._client_secrets:
            example = "staff-tool" if client == "operator" else "partner"
            self._client_secrets[client] = self.keycloak.add_client(example, client)
        return self._client_secrets[client]


class Visitor(Driver):
    """Comes through nginx, unless it is given another URL, with Keycloak's tokens."""

    def __init__(self, stack, url=None):
        super().__init__(url or stack.url)
        self._stack, self._tokens = stack, {}

    async def ask_token(self, client, secret, **form):
        form = {"grant_type": "client_credentials", **form}
        return await self.http.post(self._stack.token_url, data=form, auth=(client, secret))

    async def token(self, client):
        if client not in self._tokens:
            reply = await self.ask_token(client, self._stack.client_secret(client))
            self._tokens[client] = reply.json()["access_token"]
        return self._tokens[client]
