"""Checks that a webhook came from Andes, and parses it."""

from collections.abc import Mapping

from standardwebhooks.webhooks import Webhook, WebhookVerificationError

from andes_client.models import WebhookEvent
from andes_sdk.errors import InvalidWebhookError


def verify_webhook(body: bytes, headers: Mapping[str, str], secret: str) -> WebhookEvent:
    """`body` is the request's bytes as they came: JSON that was parsed and written again will not match."""
    if not isinstance(body, bytes | bytearray | str):
        raise TypeError("Pass the raw body, not parsed JSON: the signature is over the exact bytes.")
    try:
        return WebhookEvent.from_dict(Webhook(secret).verify(body, dict(headers)))
    except WebhookVerificationError as error:
        raise InvalidWebhookError(str(error)) from error
