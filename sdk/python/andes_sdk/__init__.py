"""The Python SDK for partners of Andes."""

from andes_sdk import errors, models
from andes_sdk.clients import Andes, AsyncAndes
from andes_sdk.webhooks import verify_webhook

__all__ = ["Andes", "AsyncAndes", "errors", "models", "verify_webhook"]
