"""What is particular to Kafka."""

import asyncio
import gc
import itertools
from contextlib import AsyncExitStack, closing, suppress

import pytest
from cloudevents.core.bindings.kafka import KafkaMessage, from_kafka_event
from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, OffsetAndMetadata, TopicPartition
from kafka.admin import ConfigResource, ScramMechanism, UserScramCredentialUpsertion
from kafka.errors import KafkaConnectionError

from andes.platform.events import envelope
from andes.platform.events.consumer import Consumer
from andes.platform.events.kafka import topic_reader, topics
from andes.platform.events.kafka.transport import open_kafka
from andes.platform.events.transport import Message
from andes.platform.runtime.loops import in_background
from andes.platform.settings import Kafka as KafkaSettings
from andes.shared.errors import Unavailable, UserError
from andes_contracts.events import OmsOrderRegistered, StockFeedProgressed
from andes_contracts.topics import OMS_EVENTS, PRICE_FILES
from tests.support.kafka import Kafka, kafka_threads, port
from tests.support.readers import TOPIC, Reader, lag_of, numbered
from tests.support.waiting import eventually

pytestmark = pytest.mark.interop


@pytest.fixture
def admin(on_kafka):
    with closing(KafkaAdminClient(bootstrap_servers=on_kafka.brokers)) as client:
        yield client


@pytest.fixture
async def transport(kafka, clock):
    async with open_kafka(kafka, clock) as opened:
        yield opened


def configs_of(admin, name):
    found = admin.describe_configs([ConfigResource("TOPIC", name)])["topic"][name]
    return {key: config["value"] for key, config in found.items()}


async def test_topics_are_made_once_as_configured_and_raw_ones_have_one_partition(on_kafka, admin):
    settings = on_kafka.model_copy(update={"retention_days": 2})
    assert await topics.make(settings, ["raw.wms.stock"])
    assert not await topics.make(settings, ["raw.wms.stock"])
    made = {t["name"]: len(t["partitions"]) for t in admin.describe_topics() if t["name"].startswith(settings.prefix)}
    assert made.pop(f"{settings.prefix}raw.wms.stock") == 1
    assert made == {settings.prefix + topic: 3 for topic in topics.CANONICAL}
    expected = {"retention.ms": "172800000", "min.insync.replicas": "1", "unclean.leader.election.enable": "false"}
    assert configs_of(admin, settings.prefix + TOPIC).items() >= expected.items()


async def test_a_weak_topic_is_named_and_migrating_strengthens_it(kafka, admin, transport, clock, logs):
    name = kafka.prefix + TOPIC
    weak = {"retention.ms": "1000", "cleanup.policy": "compact", "max.message.bytes": "9000000"}
    admin.alter_configs([ConfigResource("TOPIC", name, weak)])
    await eventually(lambda: clock.skip(minutes=10) or f"{name} has retention.ms=1000, not" in logs.getvalue())
    assert f"{name} has cleanup.policy=compact, not delete" in logs.getvalue()
    assert await topics.make(kafka, [])
    strong = {"retention.ms": "604800000", "cleanup.policy": "delete", "max.message.bytes": "9000000"}
    await eventually(lambda: configs_of(admin, name).items() >= strong.items())


async def test_what_migrating_cannot_strengthen_is_named(kafka, admin):
    with pytest.raises(UserError, match=f"{kafka.prefix}{TOPIC} has a replication factor of 1, not 3"):
        await topics.make(kafka.model_copy(update={"replicas": 3}), [])
    with pytest.raises(UserError, match=r"kafka\.replicas: .*only 1 broker"):
        await topics.make(kafka.model_copy(update={"replicas": 3, "prefix": "unmade."}), [])
    admin.create_topics({f"{kafka.prefix}raw.a.b": {"num_partitions": 2}}, wait_for_metadata=True)
    with pytest.raises(UserError, match=r"raw\.a\.b has 2 partitions"):
        await topics.make(kafka, ["raw.a.b"])


async def test_a_missing_topic_is_named_and_not_made_with_the_brokers_defaults(on_kafka, admin, clock, logs):
    async with open_kafka(on_kafka, clock) as transport, in_background({"reader": Reader(transport).run}, clock):
        with pytest.raises(Unavailable):
            await transport.publish(numbered([1]))
        await eventually(lambda: f"no topic {on_kafka.prefix}{TOPIC}" in logs.getvalue())
    assert on_kafka.prefix + TOPIC not in admin.list_topics()


async def test_the_cloudevents_sdk_reads_our_records(kafka, transport, clock):
    message = envelope.encode(StockFeedProgressed(feed="wms", as_of=clock.now()), "wms", clock.now())
    await transport.publish([message])
    options = {"bootstrap_servers": kafka.brokers, "auto_offset_reset": "earliest"}
    with KafkaConsumer(kafka.prefix + message.topic, **options) as theirs:
        record = next(theirs)
    assert dict(record.headers)["content-type"].startswith(b"application/cloudevents+json")
    event = from_kafka_event(KafkaMessage(dict(record.headers), record.key, record.value))
    assert (event.get_type(), event.get_data()["feed"]) == ("andes.stock-feed-progressed.v1", "wms")


async def test_another_producers_odd_record_arrives_in_a_form_that_can_be_set_aside(kafka, transport, clock):
    with closing(KafkaProducer(bootstrap_servers=kafka.brokers)) as theirs:
        theirs.send(kafka.prefix + TOPIC, None, b"\xff\0k").get(30)
    reader = Reader(transport)
    async with in_background({"reader": reader.run}, clock):
        (message,) = await eventually(lambda: reader.messages)
    assert (message.key, message.payload) == ("\ufffdk", b"")


async def test_a_message_past_the_limit_is_refused_with_all_of_its_batch(kafka, transport):
    await transport.publish([Message(TOPIC, "k" * 200, b"x" * kafka.largest_message_bytes)])
    with pytest.raises(UserError, match=r"about k on .* kafka\.largest_message_bytes"):
        await transport.publish([*numbered([1]), Message(TOPIC, "k", b"x" * (kafka.largest_message_bytes + 1))])
    assert (await lag_of(transport, holds=bool)).waiting == 1


async def test_a_gap_raises_an_alert_and_reading_goes_on(kafka, admin, transport, clock, logs):
    reader = Reader(transport)
    async with in_background({"reader": reader.run}, clock):
        await transport.publish(numbered([1]))
        await lag_of(transport)
    await transport.publish(numbered([2, 3, 4]))
    admin.delete_records({TopicPartition(kafka.prefix + TOPIC, reader.messages[0].partition): 3})
    async with in_background({"reader": reader.run}, clock):
        await eventually(lambda: reader.seen() == [1, 4])
    assert '"alert": true, "missed": 2' in logs.getvalue()


async def test_a_group_that_is_past_the_end_raises_an_alert_and_reads_afresh(kafka, admin, transport, clock, logs):
    await transport.publish(numbered([1, 2]))
    beyond = {TopicPartition(kafka.prefix + TOPIC, number): OffsetAndMetadata(9, "", -1) for number in range(3)}
    admin.alter_group_offsets(kafka.group("g"), beyond)
    reader = Reader(transport)
    async with in_background({"reader": reader.run}, clock):
        await eventually(lambda: reader.seen() == [1, 2])
    assert "Kafka has lost messages" in logs.getvalue()


@pytest.mark.parametrize("codec", ["gzip", "snappy", "lz4", "zstd"])
async def test_a_topic_that_compresses_its_records_is_read_like_any_other(kafka, admin, transport, clock, codec):
    name = kafka.prefix + TOPIC
    admin.alter_configs([ConfigResource("TOPIC", name, {"compression.type": codec})])
    await eventually(lambda: configs_of(admin, name).get("compression.type") == codec)
    await transport.publish([*numbered([1, 2]), Message(TOPIC, "k", b"3" + b" " * 3_000_000)])
    assert (await lag_of(transport, holds=bool)).waiting == 3
    assert sum([len(batch) async for batch in transport.read(TOPIC)]) == 3
    reader = Reader(transport)
    async with in_background({"reader": reader.run}, clock):
        await eventually(lambda: reader.seen() == [1, 2, 3])


async def test_a_record_that_cannot_be_read_raises_an_alert_and_is_not_skipped(
    kafka, transport, clock, logs, monkeypatch
):
    with closing(KafkaProducer(bootstrap_servers=kafka.brokers, compression_type="lz4")) as theirs:
        theirs.send(kafka.prefix + TOPIC, b"1" + b" " * 1000, b"k").get(30)
    reader = Reader(transport)
    monkeypatch.setattr("kafka.codec.has_lz4", lambda: False)
    async with in_background({"reader": reader.run}, clock):
        await eventually(lambda: '"event": "a consumer cannot read"' in logs.getvalue())
        assert "UnsupportedCodecError" in logs.getvalue()
        monkeypatch.undo()
        await eventually(lambda: reader.seen() == [1])


async def test_a_group_whose_offsets_are_gone_raises_an_alert_and_misses_nothing(
    kafka, admin, transport, database, clock, logs
):
    applied, group = [], kafka.group(database.name)

    async def handle(tx, events):
        tx.after_commit(lambda: applied.extend(event.data.oms_order_id for event in events))

    async def publish_and_read(name):
        event = OmsOrderRegistered(order_id="ord_1", oms_order_id=name)
        await transport.publish([envelope.encode(event, "test", clock.now())])
        async with in_background({"oms": Consumer(database, transport, clock, OMS_EVENTS, handle).run}, clock):
            await eventually(lambda: name in applied)
            await lag_of(transport, database.name, OMS_EVENTS.address)

    # Neither a new group nor a restart raises it, though two of the three partitions stay empty.
    await publish_and_read("first")
    await publish_and_read("second")
    assert '"alert": true' not in logs.getvalue()
    # A broker deletes the whole group when its offsets expire.
    await eventually(lambda: admin.delete_groups([group]) and not topic_reader.committed(admin, group))
    await publish_and_read("third")
    assert applied == ["first", "second", "third"]
    assert '"partitions": [0, 1, 2], "event": "a group\'s offsets are gone"' in logs.getvalue()


async def test_a_group_costs_two_threads_however_many_topics_it_reads_and_two_for_files(transport, clock):
    await transport.publish([message for topic in topics.CANONICAL for message in numbered([1], topic=topic)])
    before = kafka_threads()
    readers = {topic: Reader(transport, topic=topic) for topic in topics.CANONICAL}
    async with in_background({topic: reader.run for topic, reader in readers.items()}, clock):
        await eventually(lambda: all(reader.seen() for reader in readers.values()))
        # Two more, once the check of the topics has begun.
        assert len(kafka_threads() - before) in (4, 5, 6)


async def is_published(transport, messages):
    try:
        await transport.publish(messages)
    except Unavailable:
        return False
    return True


async def test_three_brokers_go_on_without_one_and_refuse_what_only_one_could_hold(tmp_path, clock, monkeypatch):
    monkeypatch.setattr("andes.platform.events.kafka.publisher.PATIENCE_MS", 2000)
    shared = {"offsets.topic.replication.factor": 3}
    nodes = [Kafka(tmp_path / str(node), port(10 + node), port(10), shared, node) for node in (1, 2, 3)]
    settings = KafkaSettings(brokers=[node.address for node in nodes], partitions=3, session_seconds=3)
    keys = "abcdef"

    def published(number):
        return is_published(transport, [message for key in keys for message in numbered([number], key)])

    def replicas_in_sync(admin):
        # The client may ask a broker that has just been killed.
        with suppress(KafkaConnectionError):
            return len(admin.describe_topics([TOPIC])[0]["partitions"][0]["isr_nodes"])

    async with AsyncExitStack() as stack:
        for node in nodes:
            stack.callback(node.kill)
        await asyncio.gather(*(node.start() for node in nodes))
        await topics.make(settings, [])
        transport = await stack.enter_async_context(open_kafka(settings, clock))
        reader = Reader(transport)
        await stack.enter_async_context(in_background({"reader": reader.run}, clock))
        await eventually(lambda: published(1))
        nodes[2].kill()
        await eventually(lambda: published(2))
        nodes[1].kill()
        with closing(KafkaAdminClient(bootstrap_servers=nodes[0].address)) as admin:
            await eventually(lambda: replicas_in_sync(admin) == 1)
        assert not await published(3)
        await nodes[2].start()
        await eventually(lambda: published(3))
        await eventually(lambda: all(list(dict.fromkeys(reader.seen(key))) == [1, 2, 3] for key in keys))


@pytest.mark.parametrize("mechanism", ["SCRAM-SHA-512", "SCRAM-SHA-256", "PLAIN", None])
async def test_events_travel_over_tls_with_a_password_or_a_certificate(kafka, broker, admin, clock, mechanism):
    settings = kafka.model_dump() | {"brokers": [broker.mutual], "tls": {"authority": broker.certificate}}
    if mechanism:
        settings |= {
            "brokers": [broker.secured],
            "sasl": {"mechanism": mechanism, "username": "us", "password": "ours"},
        }
    else:
        settings["tls"] |= {"certificate": broker.certificate, "key": broker.certificate}
    if mechanism and mechanism != "PLAIN":
        scram = ScramMechanism[mechanism.replace("-", "_")]
        assert admin.alter_user_scram_credentials([UserScramCredentialUpsertion("us", scram, "ours")]) == {"us": None}
    async with open_kafka(KafkaSettings(**settings), clock) as transport:
        reader = Reader(transport)
        async with in_background({"reader": reader.run}, clock):
            # The broker takes up a new password a moment after it has accepted it.
            await eventually(lambda: is_published(transport, [Message(TOPIC, "k", b"7" + b" " * 500_000)]))
            await eventually(lambda: set(reader.seen()) == {7})


@pytest.mark.filterwarnings("ignore:unclosed <ssl.SSLSocket:ResourceWarning")
async def test_a_wrong_password_and_a_broker_that_we_do_not_trust_are_named(on_kafka, broker, logs, monkeypatch):
    monkeypatch.setattr("andes.platform.events.kafka.client.CONNECT_MS", 2000)
    sasl = {"mechanism": "PLAIN", "username": "us", "password": "mistyped"}
    settings = on_kafka.model_dump() | {"brokers": [broker.secured], "sasl": sasl}
    with pytest.raises((UserError, Unavailable), match=r"refuses .*kafka\.sasl"):
        await topics.make(KafkaSettings(**settings | {"tls": {"authority": broker.certificate}}), [])
    with pytest.raises(Unavailable, match="certificate verify failed"):
        await topics.make(KafkaSettings(**settings), [])
    assert "mistyped" not in logs.getvalue()
    # The library leaves the socket of a failed handshake to the garbage collector.
    await asyncio.sleep(0)
    gc.collect()


async def test_a_group_goes_on_with_its_other_topics_while_a_files_batch_is_applied(kafka, admin, transport, clock):
    began, may_end, reader, numbers = asyncio.Event(), asyncio.Event(), Reader(transport), itertools.count(1)

    async def apply_slowly(_):
        began.set()
        await may_end.wait()

    async def goes_on():
        """A member that is applying holds up a rebalance, and a new group has several. We then try again."""
        await eventually(lambda: len(topics_being_read(admin, kafka.group("g"))) == 2)
        number = next(numbers)
        began.clear()
        may_end.clear()
        await transport.publish(numbered([number], topic=PRICE_FILES.address))
        await began.wait()
        await transport.publish(numbered([number]))
        await eventually(lambda: number in reader.seen() or len(topics_being_read(admin, kafka.group("g"))) < 2)
        may_end.set()
        return number in reader.seen()

    loops = {"orders": reader.run, "file": lambda: transport.consume("g", PRICE_FILES.address, apply_slowly)}
    async with in_background(loops, clock):
        await eventually(goes_on)


def topics_being_read(admin, group):
    described = admin.describe_groups([group])[group]
    members = described["members"] if described["group_state"] == "Stable" else []
    return {each["topic"] for member in members for each in member["member_assignment"]["assigned_partitions"]}


async def test_a_groups_lag_is_known_at_the_first_asking_after_another_broker_has_taken_the_group(tmp_path, clock):
    shared = {"offsets.topic.replication.factor": 2, "offsets.topic.num.partitions": 2}
    nodes = [Kafka(tmp_path / str(node), port(10 + node), port(10), shared, node) for node in (1, 2)]
    settings = KafkaSettings(brokers=[nodes[0].address], partitions=2, replicas=2, min_in_sync=1)
    # Kafka gives a group to a partition by the hash of its name, so each broker has one of these.
    groups = "a", "b"

    def leaders(admin):
        with suppress(KafkaConnectionError):
            found = admin.describe_topics([TOPIC, "__consumer_offsets"])
            return {partition["leader_id"] for topic in found for partition in topic["partitions"]}

    async with AsyncExitStack() as stack:
        for node in nodes:
            stack.callback(node.kill)
        await asyncio.gather(*(node.start() for node in nodes))
        await topics.make(settings, [])
        transport = await stack.enter_async_context(open_kafka(settings, clock))
        await transport.publish(numbered([1]))
        assert [(await transport.lag(group, TOPIC)).waiting for group in groups] == [1, 1]
        nodes[1].kill()
        with closing(KafkaAdminClient(bootstrap_servers=nodes[0].address)) as admin:
            await eventually(lambda: leaders(admin) == {1})
        assert [(await transport.lag(group, TOPIC)).waiting for group in groups] == [1, 1]
