"""`andes up` and the other commands, as real processes."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import httpx

from andes.sandbox import postgres
from andes.sandbox.folder import Folder
from tests.support.layer import Driver
from tests.support.waiting import eventually

ROOT = Path(__file__).parents[2]
ANDES = str(Path(sys.executable).parent / "andes")


async def run(*command, patience=220, **options):
    return await asyncio.to_thread(
        subprocess.run, [str(part) for part in command], capture_output=True, text=True, timeout=patience, **options
    )


class Outsider(Driver):
    """Knows only what sandbox.json says."""

    def __init__(self, data):
        self._sandbox = json.loads((data / "sandbox.json").read_text())
        self._tokens = {}
        super().__init__(self._sandbox["baseUrl"])

    async def token(self, client):
        if client not in self._tokens or time.monotonic() > self._tokens[client][1]:
            secrets = self._sandbox["clients"][client]
            auth = (secrets["clientId"], secrets["clientSecret"])
            reply = await self.http.post(
                self._sandbox["tokenUrl"], data={"grant_type": "client_credentials"}, auth=auth
            )
            self._tokens[client] = reply.json()["access_token"], time.monotonic() + reply.json()["expires_in"] / 2
        return self._tokens[client][0]


class SandboxProcess:
    def __init__(self, data, port, event_contract):
        self.data = data
        self.port = port
        self.url = f"http://127.0.0.1:{port}"
        self.folder = Folder(data)
        self.output = data.parent / "output.txt"
        self.process = None
        self._event_contract = event_contract

    async def start(self, *options, andes=ANDES, **popen):
        command = [andes, "up", "--data", self.data, "--port", str(self.port), *options]
        with self.output.open("w") as output:
            self.process = subprocess.Popen(command, stdout=output, stderr=output, **popen)  # noqa: ASYNC220
        async with httpx.AsyncClient(timeout=60) as http:

            async def ready():
                assert self.process.poll() is None, self.output.read_text()
                with suppress(httpx.TransportError):
                    return (await http.get(f"{self.url}/readyz")).status_code == 200

            # A first start makes and migrates every database, which is slow on a busy disk.
            await eventually(ready, patience=120)
        return self

    def outsider(self):
        return Outsider(self.data)

    def dsn(self, database):
        return f"postgresql://{postgres.ADMIN}@/{database}?host={quote(str(self.folder.sockets))}"

    @property
    def postmaster(self):
        return int((self.folder.postgres / "postmaster.pid").read_text().split()[0])

    def kill(self, *, postgres_too=False):
        self.process.kill()
        self.process.wait()
        if postgres_too:
            os.kill(self.postmaster, signal.SIGKILL)

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(60)

    def finish(self):
        try:
            if self.process and self.process.poll() is None:
                try:
                    asyncio.run(self._event_contract.check_log(self.dsn("events")))
                finally:
                    self.stop()
        finally:
            asyncio.run(postgres.stop_leftover(self.folder.postgres))
