# Generated from specs/ by `nox -s generate`. Do not edit.
"""An exception for each code of the error table."""

from typing import ClassVar

from .models import Problem


class AndesError(Exception):
    """Anything that the SDK raises about a call."""

    # Set if the call had one. Repeat the call with it, and nothing is done twice.
    idempotency_key: str | None = None


class ApiError(AndesError):
    """The API answered with a problem. A code that is newer than this SDK raises this class itself."""

    retryable: ClassVar[bool] = False

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem
        self.code = problem.code
        self.status = problem.status
        self.errors = problem.errors
        self.correlation_id = problem.correlation_id

    def __str__(self) -> str:
        fields = "".join(f"\n  {error.field}: {error.message}" for error in self.errors[:10])
        return f"{self.status} {self.code}: {self.problem.detail} (correlation id {self.correlation_id}){fields}"


class ValidationError(ApiError):
    """400 VALIDATION_ERROR: The body or parameters break the contract. `errors` names each field."""


class UnauthenticatedError(ApiError):
    """401 UNAUTHENTICATED: The token is missing, expired or invalid. Get a new one and try again."""


class InsufficientScopeError(ApiError):
    """403 INSUFFICIENT_SCOPE: The token lacks the scope that this route needs."""


class AccessDeniedError(ApiError):
    """403 ACCESS_DENIED: This is for staff, and needs a role that the token lacks."""


class SecondPersonNeededError(ApiError):
    """403 SECOND_PERSON_NEEDED: You started this request, and its flow asks for a second person at this step."""


class ChannelNotAllowedError(ApiError):
    """403 CHANNEL_NOT_ALLOWED: The channel, store or payment mode is not one of yours."""


class NotFoundError(ApiError):
    """404 NOT_FOUND: There is no such resource."""


class MethodNotAllowedError(ApiError):
    """405 METHOD_NOT_ALLOWED: This route does not take that method. `Allow` lists those that it takes."""


class InsufficientStockError(ApiError):
    """409 INSUFFICIENT_STOCK: Nothing was reserved. `errors` gives what is available for each short line."""


class ExternalOrderConflictError(ApiError):
    """409 EXTERNAL_ORDER_CONFLICT: This externalOrderId belongs to an order with another channel, store, goods or total, or whose payment was declined."""


class HoldAlreadyUsedError(ApiError):
    """409 HOLD_ALREADY_USED: Another order has taken this hold over. Nothing was reserved."""


class TooManyHoldsError(ApiError):
    """409 TOO_MANY_HOLDS: The channel has as many open holds as it may have."""


class RequestInProgressError(ApiError):
    """409 REQUEST_IN_PROGRESS: An earlier request for this has not finished. Retry with the same key."""

    retryable = True


class InvalidStateError(ApiError):
    """409 INVALID_STATE: The state of this resource does not allow it."""


class NoActiveFlowError(ApiError):
    """409 NO_ACTIVE_FLOW: The request type is disabled, or has no active flow."""


class TooManySubscriptionsError(ApiError):
    """409 TOO_MANY_SUBSCRIPTIONS: A partner may have 20. Delete one first."""


class SubscriptionDisabledError(ApiError):
    """409 SUBSCRIPTION_DISABLED: Its endpoint answered 410. Recover it to enable it again."""


class RevisionMismatchError(ApiError):
    """412 REVISION_MISMATCH: If-Match does not hold the current ETag. Nothing was changed."""


class PayloadTooLargeError(ApiError):
    """413 PAYLOAD_TOO_LARGE: The body is over this route's limit."""


class UnsupportedMediaTypeError(ApiError):
    """415 UNSUPPORTED_MEDIA_TYPE: Send the body with Content-Type: application/json."""


class UnknownSkuError(ApiError):
    """422 UNKNOWN_SKU: A SKU does not exist or is not sold in this channel. `errors` names each line."""


class UnknownStoreError(ApiError):
    """422 UNKNOWN_STORE: There is no such location. `errors` names the field."""


class UnknownHoldError(ApiError):
    """422 UNKNOWN_HOLD: You have no hold with this id. Nothing was reserved."""


class PriceMismatchError(ApiError):
    """422 PRICE_MISMATCH: A price, currency or discount is not accepted. `errors` gives the current price."""


class IdempotencyKeyReusedError(ApiError):
    """422 IDEMPOTENCY_KEY_REUSED: This Idempotency-Key came with another body. Use a new key for a new request."""


class InvalidFlowError(ApiError):
    """422 INVALID_FLOW: It was not published. `errors` is the validator's report."""


class DocumentNotAcceptedError(ApiError):
    """422 DOCUMENT_NOT_ACCEPTED: It is not a kind of file that the task takes, or the request has too many."""


class PreconditionRequiredError(ApiError):
    """428 PRECONDITION_REQUIRED: Send the ETag that you last read as If-Match."""


class RateLimitedError(ApiError):
    """429 RATE_LIMITED: Wait for the seconds in Retry-After."""

    retryable = True


class InternalError(ApiError):
    """500 INTERNAL_ERROR: Something unforeseen happened. It is safe to retry with the same key."""

    retryable = True


class DependencyUnavailableError(ApiError):
    """503 DEPENDENCY_UNAVAILABLE: The layer cannot answer safely now. Retry with the same key."""

    retryable = True


ERRORS: dict[str, type[ApiError]] = {
    "VALIDATION_ERROR": ValidationError,
    "UNAUTHENTICATED": UnauthenticatedError,
    "INSUFFICIENT_SCOPE": InsufficientScopeError,
    "ACCESS_DENIED": AccessDeniedError,
    "SECOND_PERSON_NEEDED": SecondPersonNeededError,
    "CHANNEL_NOT_ALLOWED": ChannelNotAllowedError,
    "NOT_FOUND": NotFoundError,
    "METHOD_NOT_ALLOWED": MethodNotAllowedError,
    "INSUFFICIENT_STOCK": InsufficientStockError,
    "EXTERNAL_ORDER_CONFLICT": ExternalOrderConflictError,
    "HOLD_ALREADY_USED": HoldAlreadyUsedError,
    "TOO_MANY_HOLDS": TooManyHoldsError,
    "REQUEST_IN_PROGRESS": RequestInProgressError,
    "INVALID_STATE": InvalidStateError,
    "NO_ACTIVE_FLOW": NoActiveFlowError,
    "TOO_MANY_SUBSCRIPTIONS": TooManySubscriptionsError,
    "SUBSCRIPTION_DISABLED": SubscriptionDisabledError,
    "REVISION_MISMATCH": RevisionMismatchError,
    "PAYLOAD_TOO_LARGE": PayloadTooLargeError,
    "UNSUPPORTED_MEDIA_TYPE": UnsupportedMediaTypeError,
    "UNKNOWN_SKU": UnknownSkuError,
    "UNKNOWN_STORE": UnknownStoreError,
    "UNKNOWN_HOLD": UnknownHoldError,
    "PRICE_MISMATCH": PriceMismatchError,
    "IDEMPOTENCY_KEY_REUSED": IdempotencyKeyReusedError,
    "INVALID_FLOW": InvalidFlowError,
    "DOCUMENT_NOT_ACCEPTED": DocumentNotAcceptedError,
    "PRECONDITION_REQUIRED": PreconditionRequiredError,
    "RATE_LIMITED": RateLimitedError,
    "INTERNAL_ERROR": InternalError,
    "DEPENDENCY_UNAVAILABLE": DependencyUnavailableError,
}

__all__ = [
    "AndesError",
    "ApiError",
    "ValidationError",
    "UnauthenticatedError",
    "InsufficientScopeError",
    "AccessDeniedError",
    "SecondPersonNeededError",
    "ChannelNotAllowedError",
    "NotFoundError",
    "MethodNotAllowedError",
    "InsufficientStockError",
    "ExternalOrderConflictError",
    "HoldAlreadyUsedError",
    "TooManyHoldsError",
    "RequestInProgressError",
    "InvalidStateError",
    "NoActiveFlowError",
    "TooManySubscriptionsError",
    "SubscriptionDisabledError",
    "RevisionMismatchError",
    "PayloadTooLargeError",
    "UnsupportedMediaTypeError",
    "UnknownSkuError",
    "UnknownStoreError",
    "UnknownHoldError",
    "PriceMismatchError",
    "IdempotencyKeyReusedError",
    "InvalidFlowError",
    "DocumentNotAcceptedError",
    "PreconditionRequiredError",
    "RateLimitedError",
    "InternalError",
    "DependencyUnavailableError",
]
