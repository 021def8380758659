"""Makes the topics, and tells where one is weaker than the configuration asks."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from kafka import KafkaAdminClient, errors
from kafka.admin import ConfigResource, ConfigResourceType

from andes.platform.events.kafka import client, topic_reader
from andes.platform.events.kafka.client import Client
from andes.platform.events.kafka.publisher import OVERHEAD
from andes.platform.settings import Kafka
from andes.shared.errors import UserError
from andes_contracts import topics

CANONICAL = tuple(topic.address for topic in topics.ALL if topic is not topics.RAW)
_UNLIMITED = -1


@dataclass(frozen=True)
class Weakness:
    topic: str
    says: str
    # The topic's setting that would put it right, if one would.
    setting: str | None = None

    def __str__(self) -> str:
        return f"{self.topic} {self.says}"


async def make(settings: Kafka, raw: Iterable[str]) -> bool:
    """Creates those that are missing and strengthens the others' settings. Returns whether anything changed."""
    async with client.admin(settings) as admin:
        changed = await admin.call(_make, settings, sorted({*CANONICAL, *raw}))
        # Asking for a group's offsets makes a new cluster create its internal topic of offsets now, or fail if it
        # cannot.
        await admin.ask(topic_reader.committed, settings.group("orders"))
        return changed


async def weaknesses(admin: Client, settings: Kafka, wanted: Collection[str]) -> list[Weakness]:
    return await admin.ask(_weaknesses, settings, wanted)


def _configs(settings: Kafka) -> dict[str, int | str]:
    """The settings that each topic needs. A number is a minimum, so a higher value is accepted too."""
    return {
        "min.insync.replicas": settings.min_in_sync,
        "unclean.leader.election.enable": "false",
        "cleanup.policy": "delete",
        "retention.ms": settings.retention_days * 86_400_000,
        "retention.bytes": str(_UNLIMITED),
        "max.message.bytes": settings.largest_message_bytes + OVERHEAD,
    }


def _is_raw(topic: str) -> bool:
    """Returns whether the topic carries an adapter's untranslated rows.

    Such a topic has one partition, so that a feed's progress is translated only after every row that came before it.
    """
    return topic not in CANONICAL


def _make(admin: KafkaAdminClient, settings: Kafka, wanted: list[str]) -> bool:
    configs = {name: str(value) for name, value in _configs(settings).items()}
    existing = set(admin.list_topics())
    missing = [topic for topic in wanted if settings.prefix + topic not in existing]
    found = _weaknesses(admin, settings, [topic for topic in wanted if topic not in missing])
    if lasting := [str(weakness) for weakness in found if not weakness.setting]:
        raise UserError(
            "\n  ".join(["Kafka's topics are not as [kafka] asks, and only you can change this:", *lasting])
        )
    if missing:
        _create(admin, settings, missing, configs)
    for name in {weakness.topic for weakness in found}:
        changes = {w.setting: configs[w.setting] for w in found if w.topic == name and w.setting}
        outcome = admin.alter_configs([ConfigResource(ConfigResourceType.TOPIC, name, changes)], incremental=True)
        if (reason := outcome["topic"][name]) != "OK":
            raise UserError(f"Kafka will not set {', '.join(changes)} on {name}: {reason}")
    return bool(missing or found)


def _create(admin: KafkaAdminClient, settings: Kafka, missing: list[str], configs: dict[str, str]) -> None:
    new = {
        settings.prefix + topic: {
            "num_partitions": 1 if _is_raw(topic) else settings.partitions,
            "replication_factor": settings.replicas,
            "configs": configs,
        }
        for topic in missing
    }
    for outcome in admin.create_topics(new, raise_errors=False)["topics"]:
        error = errors.for_code(outcome["error_code"])
        if error not in (errors.NoError, errors.TopicAlreadyExistsError):
            key = "kafka.replicas: " if error is errors.InvalidReplicationFactorError else ""
            raise UserError(
                f"{key}Kafka will not create {outcome['name']}. {outcome['error_message'] or error.__name__}"
            )
    admin.wait_for_topics(new, timeout_ms=60_000)


def _weaknesses(admin: KafkaAdminClient, settings: Kafka, wanted: Collection[str]) -> list[Weakness]:
    if not wanted:
        return []
    names, least = [settings.prefix + topic for topic in wanted], _configs(settings)
    resources = [ConfigResource(ConfigResourceType.TOPIC, name, list(least)) for name in names]
    configs = admin.describe_configs(resources, config_filter="all")["topic"]
    found = []
    for topic in admin.describe_topics(names):
        name, partitions = topic["name"], topic["partitions"]
        if not partitions:
            found.append(Weakness(name, "is missing, or hidden from us. Run `andes migrate`."))
            continue
        if (replicas := min(len(partition["replica_nodes"]) for partition in partitions)) < settings.replicas:
            found.append(Weakness(name, f"has a replication factor of {replicas}, not {settings.replicas}."))
        if len(partitions) > 1 and _is_raw(name.removeprefix(settings.prefix)):
            found.append(Weakness(name, f"has {len(partitions)} partitions, and a raw topic must have one."))
        if not configs[name]:
            found.append(Weakness(name, "has settings that we may not see. Allow DescribeConfigs."))
        for setting, actual in configs[name].items():
            if not _suffices(actual["value"], least[setting]):
                found.append(Weakness(name, f"has {setting}={actual['value']}, not {least[setting]}.", setting))
    return found


def _suffices(actual: Any, least: int | str) -> bool:
    return bool(actual == least) if isinstance(least, str) else int(actual) >= least or int(actual) == _UNLIMITED
