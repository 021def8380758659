"""Holds every event that a test has emitted to the AsyncAPI file, by two readers that share no code with ours."""

import asyncio
import importlib
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import asyncpg
import jsonschema_rs
from asyncapi_python.kernel.wire import AbstractWireFactory

from andes_contracts import load_spec


class EventContract:
    def __init__(self, scratch):
        spec = load_spec("asyncapi")
        self._schemas, self._names, self._keys = {}, {}, {}
        for channel in spec["channels"].values():
            self._keys[channel["address"]] = channel["x-key"]
            for name in channel["messages"]:
                payload = spec["components"]["messages"][name]["payload"]
                kind = channel["address"], payload["allOf"][1]["properties"]["type"]["const"]
                schema = {**payload, "components": spec["components"]}
                self._schemas[kind] = jsonschema_rs.Draft7Validator(schema, validate_formats=True)
                self._names[kind] = name
        # Its output has a timestamp, so it is made here and not kept in generated/.
        source = scratch / "asyncapi.json"
        # It has no codec for CloudEvents' media type, and wants a value for each parameter of an address.
        channels = {name: {**channel, "parameters": {}} for name, channel in spec["channels"].items()}
        plain = json.dumps(spec | {"channels": channels}).replace("cloudevents+", "")
        source.write_text(plain.replace("raw.{system}.{entity}", "raw"))
        generator = Path(sys.executable).parent / "asyncapi-python-codegen"
        done = subprocess.run([generator, source, scratch / "andes_subscriber"], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        sys.path.insert(0, str(scratch))
        self._subscriber = importlib.import_module("andes_subscriber")

    async def check_log(self, dsn, but=()):
        connection = await asyncpg.connect(dsn)
        entries = await connection.fetch("SELECT topic, key, payload FROM entries ORDER BY topic, position")
        await connection.close()
        await self.check([tuple(entry) for entry in entries if entry["payload"] not in but])

    async def check(self, entries):
        by_topic, expected = defaultdict(list), {}
        for topic, key, payload in entries:
            event = json.loads(payload)
            if topic.startswith("raw."):
                assert topic == "raw.{system}.{entity}".format_map(event["data"])
                topic = "raw.{system}.{entity}"
            self._schemas[topic, event["type"]].validate(event)
            assert key == event["data"].get(self._keys[topic]) == event.get("subject")
            by_topic[topic.removesuffix(".{system}.{entity}")].append(payload)
            expected[event["id"]] = self._names[topic, event["type"]]
        assert await self._read_as_a_subscriber(by_topic) == expected

    async def _read_as_a_subscriber(self, by_topic):
        wire, read = _Wire(by_topic), {}
        application = self._subscriber.Application(wire)

        async def handle(event):
            read[event.id] = type(event).__name__

        for endpoint in vars(application.consumer).values():
            endpoint(handle)
        await application.start()
        await asyncio.gather(*(consumer.finished.wait() for consumer in wire.consumers))
        await application.stop()
        return read


class _Wire(AbstractWireFactory):
    """Feeds the subscriber from our topics, by their real addresses."""

    def __init__(self, by_topic):
        self._by_topic = by_topic
        self.consumers = []

    async def create_consumer(self, *, channel, **_):
        self.consumers.append(_Consumer(self._by_topic[channel.address]))
        return self.consumers[-1]

    async def create_producer(self, **_):
        raise NotImplementedError


class _Consumer:
    def __init__(self, payloads):
        self._payloads = payloads
        self.payload = None
        self.finished = asyncio.Event()

    async def recv(self):
        for payload in self._payloads:
            self.payload = payload
            yield self
        self.finished.set()

    async def nack(self):
        self.finished.set()

    async def ack(self): ...
    async def start(self): ...
    async def stop(self): ...
