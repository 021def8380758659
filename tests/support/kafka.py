"""Real Apache Kafka as a process on loopback. It needs Java 17, and Maven the first time."""

import asyncio
import os
import subprocess
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from tests.support import ports
from tests.support.waiting import eventually

VERSION = "4.1.1"
_CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "andes"
_POM = """<project>
  <modelVersion>4.0.0</modelVersion><groupId>andes</groupId><artifactId>kafka</artifactId><version>0</version>
  <dependencies>
    {}
  </dependencies>
</project>"""
_DEPENDENCY = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>"
# The quick compiler and the simple collector, since it lives for minutes and shares its cores.
JVM = ("-Xmx400m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")
_SMALL_AND_QUICK = {
    "auto.create.topics.enable": "false",
    "offsets.topic.num.partitions": 1,
    "group.initial.rebalance.delay.ms": 0,
    "group.min.session.timeout.ms": 1000,
    "log.cleaner.dedupe.buffer.size": 2_000_000,
    "num.network.threads": 2,
    "num.io.threads": 2,
    "background.threads": 2,
    # A broker that was killed is let back in only once its old session has ended.
    "broker.heartbeat.interval.ms": 500,
    "broker.session.timeout.ms": 5000,
}


def port(number):
    """From 0 to 39, in a block of this pytest worker's that only Kafka and the links in front of servers use."""
    return ports.of("layer") + 300 + number


def kafka_threads():
    return {thread for thread in threading.enumerate() if thread.name.startswith(("kafka", "andes-network"))}


def libraries(name=f"kafka-{VERSION}", artifacts=(f"org.apache.kafka:kafka_2.13:{VERSION}",)):
    """A folder with these Maven artifacts and all that they need."""
    jars, artifacts = _CACHE / name, (*artifacts, "org.slf4j:slf4j-simple:1.7.36")
    if not jars.exists():
        _CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_CACHE) as work:
            Path(work, "pom.xml").write_text(_POM.format("".join(_DEPENDENCY.format(*a.split(":")) for a in artifacts)))
            goal = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"
            options = ("-DoutputDirectory=jars", "-Dmaven.artifact.threads=16")
            subprocess.run(["mvn", "--batch-mode", "--quiet", goal, *options], cwd=work, check=True, timeout=600)
            # Another test run may have got there first.
            with suppress(OSError):
                Path(work, "jars").rename(jars)
    return jars


class Kafka:
    """One node, which keeps its data in `folder` from one start to the next: `async with Kafka(...) as kafka`.

    `properties` are added to its configuration. Unless they say otherwise, a node after the first joins the one at
    `controller_port`.
    """

    def __init__(self, folder, port, controller_port, properties=None, node=1):
        self.address = f"127.0.0.1:{port}"
        self.folder = Path(folder)
        self.output = self.folder / "output.txt"
        self.process = None
        controller = f"127.0.0.1:{controller_port}"
        self._properties = {
            "node.id": node,
            "process.roles": "broker,controller" if node == 1 else "broker",
            "controller.quorum.voters": f"1@{controller}",
            "controller.listener.names": "CONTROLLER",
            "listeners": f"PLAINTEXT://{self.address}" + (f",CONTROLLER://{controller}" if node == 1 else ""),
            "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT",
            "log.dirs": self.folder / "data",
            "offsets.topic.replication.factor": 1,
            **_SMALL_AND_QUICK,
            **(properties or {}),
        }

    async def start(self):
        java = ["java", *JVM, "-cp", f"{await asyncio.to_thread(libraries)}/*"]
        await asyncio.to_thread(self._launch, java)

        def serving():
            assert self.process.poll() is None, self.output.read_text()[-5000:]
            return "Kafka Server started" in self.output.read_text()

        try:
            await eventually(serving, patience=300)
        except BaseException:
            self.kill()
            raise
        return self

    def _launch(self, java):
        self.folder.mkdir(parents=True, exist_ok=True)
        config = self.folder / "server.properties"
        config.write_text("".join(f"{key}={value}\n" for key, value in self._properties.items()))
        logging = ("defaultLogLevel=warn", "log.kafka.server.KafkaRaftServer=info", "showDateTime=true")
        java += [f"-Dorg.slf4j.simpleLogger.{option}" for option in logging]
        with self.output.open("w") as output:
            if not (self.folder / "data/meta.properties").exists():
                formatting = ["kafka.tools.StorageTool", "format", "-t", "AndesAndesAndesAndesAQ", "-c", config]
                done = subprocess.run([*java, *formatting], stdout=output, stderr=output, timeout=180)
                assert done.returncode == 0, self.output.read_text()
            self.process = subprocess.Popen([*java, "kafka.Kafka", config], stdout=output, stderr=output)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    async def __aenter__(self):
        return await self.start()

    async def __aexit__(self, *_):
        self.kill()
