"""kafka-python's clients block, so each has a thread of its own."""

import asyncio
import logging
import ssl
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Self, TypeVar

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, errors
from kafka.net.compat import KafkaNetClient

from andes.platform.settings import Kafka
from andes.shared.errors import Unavailable, UserError

T = TypeVar("T")
PATIENCE_MS = 10_000
CONNECT_MS = 4_000
# After a failure, calls fail at once for this long, so that those queued behind it do not each wait for a timeout.
_FAIL_AT_ONCE_SECONDS = 1
# How long brokers may take to agree on who has a group or a partition, as when one of them has just started.
_LONGEST_HANDOVER_SECONDS = 30
_RETRY_PAUSE_SECONDS = 0.2
_REFUSALS = (errors.AuthorizationError, errors.SaslAuthenticationFailedError, errors.UnsupportedSaslMechanismError)

# The library logs each retry several times over.
logging.getLogger("kafka").setLevel(logging.CRITICAL)


class _Network(KafkaNetClient):  # type: ignore[misc]
    def __init__(self, on_failure: Callable[[Exception], object], **options: object) -> None:
        super().__init__(**options)
        # The library accepts this option but does not pass it on. A broker would make topics with its own defaults.
        self.cluster.config["allow_auto_create_topics"] = False
        get_connection = self._manager.get_connection

        # The library reports a wrong password or certificate only as a timeout, so we watch its connections for the
        # cause.
        def get_watched_connection(*arguments: object, **more: object) -> Any:
            connection = get_connection(*arguments, **more)
            connection.init_future.add_errback(on_failure)
            return connection

        self._manager.get_connection = get_watched_connection


class Client:
    """Connects at the first call, and afresh after any failure, so no call meets what a failed one left behind."""

    def __init__(self, kind: type, settings: Kafka, **options: object) -> None:
        self._kind = kind
        self._options = _connection_options(settings) | options
        self._thread = ThreadPoolExecutor(1, "kafka")
        self._client: Any = None
        self._network: Any = None
        self._failure: Exception | None = None
        self._failed_at = 0.0

    async def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Runs `function(client, *arguments)`. Raises Unavailable, or UserError if Kafka refuses us."""
        return await asyncio.wrap_future(self._thread.submit(self._call, function, *arguments))

    async def ask(self, function: Callable[..., T], *arguments: object) -> T:
        """Like `call`, for a function that is safe to repeat, and a caller that has no loop that would retry it."""
        return await asyncio.wrap_future(self._thread.submit(self._ask, function, *arguments))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        closing = self._thread.submit(self._disconnect)
        self._thread.shutdown(wait=False)
        await asyncio.shield(asyncio.wrap_future(closing))

    def _ask(self, function: Callable[..., T], *arguments: object) -> T:
        deadline = time.monotonic() + _LONGEST_HANDOVER_SECONDS
        while True:
            # A client remembers which broker has each group and partition, and does not notice when that changes. So a
            # failure says something about Kafka only if the client was new.
            was_new = self._client is None
            try:
                return self._call(function, *arguments)
            except Unavailable as error:
                if time.monotonic() > deadline or (was_new and not _broker_says_to_retry(error.__cause__)):
                    raise
            self._failure = None
            time.sleep(_RETRY_PAUSE_SECONDS)

    def _call(self, function: Callable[..., T], *arguments: object) -> T:
        if self._failure and time.monotonic() - self._failed_at < _FAIL_AT_ONCE_SECONDS:
            raise type(self._failure)(*self._failure.args)
        try:
            self._client = self._client or self._connect()
            return function(self._client, *arguments)
        except Exception as error:
            self._disconnect()
            if not isinstance(error, errors.KafkaError | OSError):
                raise
            self._failure, self._failed_at = _in_our_words(error), time.monotonic()
            raise self._failure from error

    def _connect(self) -> Any:
        causes: dict[str, Exception] = {}

        def open_network(**options: object) -> Any:
            # Kept here, because a client that cannot connect leaves its thread and sockets open.
            self._network = _Network(lambda cause: causes.setdefault("first", cause), **options)
            return self._network

        try:
            return self._kind(**self._options, kafka_client=open_network)
        except errors.KafkaTimeoutError as timeout:
            raise causes.get("first", timeout) from None

    def _disconnect(self) -> None:
        client, network, self._client, self._network = self._client, self._network, None, None
        with suppress(errors.KafkaError):
            if isinstance(client, KafkaProducer):
                # close() alone gives up while anything is unsent, and leaves the sender trying.
                network = None
                client._sender.force_close()
                client.close(timeout=1)
            elif isinstance(client, KafkaConsumer):
                client.close(timeout_ms=1000)
        if network:
            network.close()


def _broker_says_to_retry(error: BaseException | None) -> bool:
    return isinstance(error, errors.BrokerResponseError) and isinstance(error, errors.RetriableError)


def _in_our_words(error: Exception) -> Exception:
    if isinstance(error, _REFUSALS):
        return UserError(f"Kafka refuses us: {type(error).__name__}. Check kafka.sasl, and what that user may do.")
    if not isinstance(error, errors.KafkaConnectionError):
        return Unavailable(f"Kafka: {type(error).__name__}")
    # The library drops a refusal that arrives together with the end of the connection.
    hint = ", as when it stops or refuses kafka.sasl or kafka.tls" if "disconnected" in str(error) else ""
    return Unavailable(f"Kafka: {str(error).removeprefix('KafkaConnectionError: ')}{hint}")


def admin(settings: Kafka) -> Client:
    return Client(KafkaAdminClient, settings)


def consumer(settings: Kafka, **options: object) -> Client:
    return Client(KafkaConsumer, settings, enable_auto_commit=False, metrics_enabled=False, **options)


def _connection_options(settings: Kafka) -> dict[str, object]:
    options: dict[str, object] = {
        "bootstrap_servers": settings.brokers,
        "client_id": "andes",
        "bootstrap_timeout_ms": CONNECT_MS,
        "request_timeout_ms": PATIENCE_MS,
        "reconnect_backoff_ms": 250,
        "reconnect_backoff_max_ms": 2000,
        "security_protocol": ("SASL_" if settings.sasl else "") + ("SSL" if settings.encrypted else "PLAINTEXT"),
        "ssl_context": _tls(settings) if settings.encrypted else None,
    }
    if sasl := settings.sasl:
        options |= {
            "sasl_mechanism": sasl.mechanism,
            "sasl_plain_username": sasl.username,
            "sasl_plain_password": sasl.password.get_secret_value(),
        }
    return options


def _tls(settings: Kafka) -> ssl.SSLContext:
    given = settings.tls
    try:
        context = ssl.create_default_context(cafile=given.authority)
        if given.certificate:
            context.load_cert_chain(given.certificate, given.key)
    except OSError as error:
        raise UserError(f"kafka.tls names a file that cannot be used: {error.strerror}.") from None
    return context
