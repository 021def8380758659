"""The Python SDK for partners of Andes."""

from andes_sdk import errors, models
from andes_sdk.clients import Andes, AsyncAndes

__all__ = ["Andes", "AsyncAndes", "errors", "models"]
