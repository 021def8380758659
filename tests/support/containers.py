"""A service of docker-compose.yml as a process: its own command, environment and mounts, with no container around it.

Only addresses and paths are changed. Each port becomes one on loopback, and a name that is on none of the service's
networks leads to a closed one. Each mount is a copy in the service's own folder.
"""

import asyncio
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from andes.sandbox import postgres
from tests.support import keycloak
from tests.support.kafka import VERSION as KAFKA_VERSION
from tests.support.kafka import Kafka
from tests.support.process import ANDES, run
from tests.support.waiting import eventually

PATIENCE_SECONDS = 800


class Container:
    def __init__(self, stack, name, replica):
        self.stack, self.name, self.service = stack, name, stack.services[name]
        # Replicas have one port and several addresses, as containers do.
        self.host = f"127.0.0.{replica + 1}"
        self.root = stack.folder / f"{name}-{replica}"
        self.output = self.root / "output.txt"
        self.process = None
        self._mounts = {m["target"]: m["source"] for m in self.service.get("volumes", []) if m["type"] == "bind"}
        self._mounts |= {s["target"]: stack.secrets[s["source"]]["file"] for s in self.service.get("secrets", [])}
        empty = [m["target"] for m in self.service.get("volumes", []) if m["type"] == "volume"]
        empty += [mount.partition(":")[0] for mount in self.service.get("tmpfs", [])]
        self._folders = {*empty, *(str(Path(path).parent) for path in self._mounts)}

    def inside(self, path):
        return self.root / path.lstrip("/")

    def url(self, port=8400):
        return f"http://{self.host}:{self.stack.port(self.name, port)}"

    def translate(self, text):
        def own(match):
            return f"{match[1] or self.host + match[2]}{self.stack.port(self.name, match[3])}"

        folders = "|".join(sorted(map(re.escape, self._folders), key=len, reverse=True))
        text = re.sub(rf"(?<![\w/])({folders})\b", lambda match: str(self.inside(match[1])), text)
        text = re.sub(r"(?:(--port=)|(?:0\.0\.0\.0|127\.0\.0\.1|localhost)([:/]))(\d{4})\b", own, text)
        text = re.sub(r"(?<![\w.-])([a-z][a-z-]*):(\d{4})\b", lambda m: self._address(m[1], m[2]), text)
        return text.replace("0.0.0.0", self.host)

    def _address(self, name, port):
        peer = self.stack.resolve(self.name, name)
        return f"127.0.0.1:{self.stack.port(peer, port) if peer else self.stack.port('nobody', 0)}"

    @property
    def arguments(self):
        given = [*(self.service["entrypoint"] or []), *(self.service["command"] or [])]
        return [self.translate(part) for part in given]

    @property
    def environment(self):
        given = self.service.get("environment", {})
        return {name: self.translate(value) for name, value in given.items() if value is not None}

    async def start(self):
        if not self.root.exists():
            await asyncio.to_thread(self._mount)
        await self._launch()
        if check := self.service.get("healthcheck"):
            command = [self.translate(part) for part in check["test"][1:]]
            await eventually(partial(self._is_healthy, command), patience=PATIENCE_SECONDS)

    async def _is_healthy(self, command):
        assert self.process.poll() is None, f"{self.name}: {self.output.read_text()[-5000:]}"
        # Running the check so often would slow down what it waits for.
        with socket.socket() as probe:
            if probe.connect_ex((self.host, int(re.search(r"/dev/tcp/.*?/(\d+)", command[-1])[1]))):
                return False
        return (await run(*command)).returncode == 0

    def _mount(self):
        for folder in self._folders:
            self.inside(folder).mkdir(parents=True, exist_ok=True)
        for target, source in self._mounts.items():
            self.inside(target).write_text(self.translate(Path(source).read_text()))

    def _spawn(self, command, **environment):
        with self.output.open("a") as output:
            options = {"stdout": output, "stderr": output, "cwd": self.root, "process_group": 0}
            self.process = subprocess.Popen(command, env=os.environ | self.environment | environment, **options)

    def send(self, number):
        """To its own process group, which holds its children too."""
        if self.process and self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, number)

    async def kill(self):
        self.send(signal.SIGKILL)
        if self.process:
            self.process.wait()


class Andes(Container):
    @property
    def environment(self):
        return super().environment | self.stack.overrides

    async def _launch(self):
        self._spawn([ANDES, *self.arguments[bool(self.service["entrypoint"]) :]])

    async def execute(self, *arguments, **environment):
        """As `docker compose exec SERVICE andes ... --config ...` would."""
        config = self.inside("/etc/andes/andes.toml")
        return await run(ANDES, *arguments, "--config", config, env=os.environ | self.environment | environment)


class Nginx(Container):
    def translate(self, text):
        return super().translate(text).replace("127.0.0.11", f"127.0.0.1:{self.stack.port('dns', 53)}")

    def _address(self, name, port):
        """It looks names up for itself."""
        return f"{name}:{self.stack.port(name, port)}"

    async def _launch(self):
        # Root's workers would become nobody, who cannot enter a test's folder.
        self._spawn([*self.arguments, *(["-g", "user root;"] if os.geteuid() == 0 else [])])


class Redis(Container):
    async def _launch(self):
        self._spawn([*self.arguments, "--port", str(self.stack.port(self.name, 6379))])


class Keycloak(Container):
    def _mount(self):
        shutil.copytree(keycloak.distribution(self.service["image"].partition(":")[2]), self.inside("/opt/keycloak"))
        super()._mount()

    async def _launch(self):
        port = str(self.stack.port(self.name, self.environment["KC_HTTP_PORT"]))
        command = [self.inside("/opt/keycloak/bin/kc.sh"), *self.arguments]
        self._spawn(command, KC_HTTP_PORT=port, JAVA_OPTS=keycloak.JVM)


class KafkaBroker(Container):
    async def _launch(self):
        assert self.service["image"].endswith(f":{KAFKA_VERSION}")
        properties = {k.removeprefix("KAFKA_").lower().replace("_", "."): v for k, v in self.environment.items()}
        broker = Kafka(self.root, self.stack.port(self.name, 9092), self.stack.port(self.name, 9093), properties)
        self.process = (await broker.start()).process

    def send(self, number):
        if self.process:
            self.process.send_signal(number)


class Postgres(Container):
    """Does what the image does at its first start: a password for the administrator, then the SQL files."""

    _server = None

    async def start(self):
        self._mount()
        self._sockets = Path(tempfile.mkdtemp(prefix="andes-", dir="/tmp"))
        data = self.root / "data"
        self._server = server = postgres.Postgres(data, self._sockets, self.output)
        server.settings = {"listen_addresses": self.host, "port": self.stack.port(self.name, 5432)}
        server.settings |= dict(option.removeprefix("--").split("=") for option in self.arguments[1:])
        await server.ensure_running()
        (data / "pg_hba.conf").write_text("local all all trust\nhost all all all scram-sha-256\n")
        password = Path(self.environment["POSTGRES_PASSWORD_FILE"]).read_text().strip()
        steps = ["-c", f"ALTER ROLE {self.environment['POSTGRES_USER']} PASSWORD '{password}'"]
        steps += [f"--file={path}" for path in self.inside("/docker-entrypoint-initdb.d").glob("*.sql")]
        psql = (server.binaries / "psql", "-v", "ON_ERROR_STOP=1", server.dsn("postgres", postgres.ADMIN))
        done = await run(*psql, *steps, "-c", "SELECT pg_reload_conf()")
        assert done.returncode == 0, done.stderr

    async def kill(self):
        if self._server:
            await self._server.stop()
            shutil.rmtree(self._sockets)


BY_IMAGE = {
    "andes": Andes,
    "apache/kafka": KafkaBroker,
    "keycloak/keycloak": Keycloak,
    "nginxinc/nginx-unprivileged": Nginx,
    "postgres": Postgres,
    "redis": Redis,
}
