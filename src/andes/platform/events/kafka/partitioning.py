"""Tells to which partition the producer sends a key."""

from collections.abc import Sequence

from kafka import KafkaProducer
from kafka.partitioner import murmur2

from andes.platform.events.kafka.client import Client
from andes.platform.settings import Kafka


async def partitions_for(producer: Client, settings: Kafka, topic: str, keys: Sequence[str]) -> list[int]:
    return await producer.call(_partitions_for, settings.prefix + topic, keys)


def _partitions_for(producer: KafkaProducer, topic: str, keys: Sequence[str]) -> list[int]:
    """This is Kafka's default rule, which the producer applies but does not expose."""
    partitions = sorted(producer.partitions_for(topic))
    if len(partitions) == 1:
        return partitions * len(keys)
    return [partitions[(murmur2(key.encode()) & 0x7FFFFFFF) % len(partitions)] for key in keys]
