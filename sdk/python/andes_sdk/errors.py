"""One class for each `code` of the API, and the few things that can go wrong on this side."""

from andes_client.problems import *  # noqa: F403
from andes_client.problems import AndesError


class NoAnswerError(AndesError):
    """No answer came, even after retries. The call may or may not have taken effect."""


class CredentialsError(AndesError):
    """The token issuer refused the client id or secret."""


class StillPendingError(AndesError):
    """The order or request had not settled when the wait ran out. It still may."""


class InvalidWebhookError(AndesError):
    """The signature is missing, wrong or more than five minutes old. Answer 400, and do not act on it."""
