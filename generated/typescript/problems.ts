// Generated from specs/ by `nox -s generate`. Do not edit.
import type { FieldError, Problem } from "./schema.js";

/** Anything that the SDK throws about a call. */
export class AndesError extends Error {
  override readonly name: string = this.constructor.name;
  /** Set if the call had one. Repeat the call with it, and nothing is done twice. */
  idempotencyKey: string | undefined;
}

/** The API answered with a problem. A code that is newer than this SDK throws this class itself. */
export class ApiError extends AndesError {
  readonly retryable: boolean = false;
  readonly code: string;
  readonly status: number;
  readonly errors: FieldError[];
  readonly correlationId: string;

  constructor(readonly problem: Problem) {
    const fields = problem.errors.slice(0, 10).map((error) => `\n  ${error.field}: ${error.message}`).join("");
    super(`${problem.status} ${problem.code}: ${problem.detail} (correlation id ${problem.correlationId})${fields}`);
    this.code = problem.code;
    this.status = problem.status;
    this.errors = problem.errors;
    this.correlationId = problem.correlationId;
  }
}

/** 400 VALIDATION_ERROR: The body or parameters break the contract. `errors` names each field. */
export class ValidationError extends ApiError {
  declare readonly code: "VALIDATION_ERROR";
}

/** 401 UNAUTHENTICATED: The token is missing, expired or invalid. Get a new one and try again. */
export class UnauthenticatedError extends ApiError {
  declare readonly code: "UNAUTHENTICATED";
}

/** 403 INSUFFICIENT_SCOPE: The token lacks the scope that this route needs. */
export class InsufficientScopeError extends ApiError {
  declare readonly code: "INSUFFICIENT_SCOPE";
}

/** 403 ACCESS_DENIED: This is for staff, and needs a role that the token lacks. */
export class AccessDeniedError extends ApiError {
  declare readonly code: "ACCESS_DENIED";
}

/** 403 SECOND_PERSON_NEEDED: You started this request, and its flow asks for a second person at this step. */
export class SecondPersonNeededError extends ApiError {
  declare readonly code: "SECOND_PERSON_NEEDED";
}

/** 403 CHANNEL_NOT_ALLOWED: The channel, store or payment mode is not one of yours. */
export class ChannelNotAllowedError extends ApiError {
  declare readonly code: "CHANNEL_NOT_ALLOWED";
}

/** 404 NOT_FOUND: There is no such resource. */
export class NotFoundError extends ApiError {
  declare readonly code: "NOT_FOUND";
}

/** 405 METHOD_NOT_ALLOWED: This route does not take that method. `Allow` lists those that it takes. */
export class MethodNotAllowedError extends ApiError {
  declare readonly code: "METHOD_NOT_ALLOWED";
}

/** 409 INSUFFICIENT_STOCK: Nothing was reserved. `errors` gives what is available for each short line. */
export class InsufficientStockError extends ApiError {
  declare readonly code: "INSUFFICIENT_STOCK";
}

/** 409 EXTERNAL_ORDER_CONFLICT: This externalOrderId belongs to an order with another channel, store, goods or total, or whose payment was declined. */
export class ExternalOrderConflictError extends ApiError {
  declare readonly code: "EXTERNAL_ORDER_CONFLICT";
}

/** 409 HOLD_ALREADY_USED: Another order has taken this hold over. Nothing was reserved. */
export class HoldAlreadyUsedError extends ApiError {
  declare readonly code: "HOLD_ALREADY_USED";
}

/** 409 TOO_MANY_HOLDS: The channel has as many open holds as it may have. */
export class TooManyHoldsError extends ApiError {
  declare readonly code: "TOO_MANY_HOLDS";
}

/** 409 REQUEST_IN_PROGRESS: An earlier request for this has not finished. Retry with the same key. */
export class RequestInProgressError extends ApiError {
  declare readonly code: "REQUEST_IN_PROGRESS";
  override readonly retryable = true;
}

/** 409 INVALID_STATE: The state of this resource does not allow it. */
export class InvalidStateError extends ApiError {
  declare readonly code: "INVALID_STATE";
}

/** 409 NO_ACTIVE_FLOW: The request type is disabled, or has no active flow. */
export class NoActiveFlowError extends ApiError {
  declare readonly code: "NO_ACTIVE_FLOW";
}

/** 409 TOO_MANY_SUBSCRIPTIONS: A partner may have 20. Delete one first. */
export class TooManySubscriptionsError extends ApiError {
  declare readonly code: "TOO_MANY_SUBSCRIPTIONS";
}

/** 409 SUBSCRIPTION_DISABLED: Its endpoint answered 410. Recover it to enable it again. */
export class SubscriptionDisabledError extends ApiError {
  declare readonly code: "SUBSCRIPTION_DISABLED";
}

/** 412 REVISION_MISMATCH: If-Match does not hold the current ETag. Nothing was changed. */
export class RevisionMismatchError extends ApiError {
  declare readonly code: "REVISION_MISMATCH";
}

/** 413 PAYLOAD_TOO_LARGE: The body is over this route's limit. */
export class PayloadTooLargeError extends ApiError {
  declare readonly code: "PAYLOAD_TOO_LARGE";
}

/** 415 UNSUPPORTED_MEDIA_TYPE: Send the body with Content-Type: application/json. */
export class UnsupportedMediaTypeError extends ApiError {
  declare readonly code: "UNSUPPORTED_MEDIA_TYPE";
}

/** 422 UNKNOWN_SKU: A SKU does not exist or is not sold in this channel. `errors` names each line. */
export class UnknownSkuError extends ApiError {
  declare readonly code: "UNKNOWN_SKU";
}

/** 422 UNKNOWN_STORE: There is no such location. `errors` names the field. */
export class UnknownStoreError extends ApiError {
  declare readonly code: "UNKNOWN_STORE";
}

/** 422 UNKNOWN_HOLD: You have no hold with this id. Nothing was reserved. */
export class UnknownHoldError extends ApiError {
  declare readonly code: "UNKNOWN_HOLD";
}

/** 422 PRICE_MISMATCH: A price, currency or discount is not accepted. `errors` gives the current price. */
export class PriceMismatchError extends ApiError {
  declare readonly code: "PRICE_MISMATCH";
}

/** 422 IDEMPOTENCY_KEY_REUSED: This Idempotency-Key came with another body. Use a new key for a new request. */
export class IdempotencyKeyReusedError extends ApiError {
  declare readonly code: "IDEMPOTENCY_KEY_REUSED";
}

/** 422 INVALID_FLOW: It was not published. `errors` is the validator's report. */
export class InvalidFlowError extends ApiError {
  declare readonly code: "INVALID_FLOW";
}

/** 422 DOCUMENT_NOT_ACCEPTED: It is not a kind of file that the task takes, or the request has too many. */
export class DocumentNotAcceptedError extends ApiError {
  declare readonly code: "DOCUMENT_NOT_ACCEPTED";
}

/** 428 PRECONDITION_REQUIRED: Send the ETag that you last read as If-Match. */
export class PreconditionRequiredError extends ApiError {
  declare readonly code: "PRECONDITION_REQUIRED";
}

/** 429 RATE_LIMITED: Wait for the seconds in Retry-After. */
export class RateLimitedError extends ApiError {
  declare readonly code: "RATE_LIMITED";
  override readonly retryable = true;
}

/** 500 INTERNAL_ERROR: Something unforeseen happened. It is safe to retry with the same key. */
export class InternalError extends ApiError {
  declare readonly code: "INTERNAL_ERROR";
  override readonly retryable = true;
}

/** 503 DEPENDENCY_UNAVAILABLE: The layer cannot answer safely now. Retry with the same key. */
export class DependencyUnavailableError extends ApiError {
  declare readonly code: "DEPENDENCY_UNAVAILABLE";
  override readonly retryable = true;
}

export const ERRORS: ReadonlyMap<string, typeof ApiError> = new Map<string, typeof ApiError>([
  ["VALIDATION_ERROR", ValidationError],
  ["UNAUTHENTICATED", UnauthenticatedError],
  ["INSUFFICIENT_SCOPE", InsufficientScopeError],
  ["ACCESS_DENIED", AccessDeniedError],
  ["SECOND_PERSON_NEEDED", SecondPersonNeededError],
  ["CHANNEL_NOT_ALLOWED", ChannelNotAllowedError],
  ["NOT_FOUND", NotFoundError],
  ["METHOD_NOT_ALLOWED", MethodNotAllowedError],
  ["INSUFFICIENT_STOCK", InsufficientStockError],
  ["EXTERNAL_ORDER_CONFLICT", ExternalOrderConflictError],
  ["HOLD_ALREADY_USED", HoldAlreadyUsedError],
  ["TOO_MANY_HOLDS", TooManyHoldsError],
  ["REQUEST_IN_PROGRESS", RequestInProgressError],
  ["INVALID_STATE", InvalidStateError],
  ["NO_ACTIVE_FLOW", NoActiveFlowError],
  ["TOO_MANY_SUBSCRIPTIONS", TooManySubscriptionsError],
  ["SUBSCRIPTION_DISABLED", SubscriptionDisabledError],
  ["REVISION_MISMATCH", RevisionMismatchError],
  ["PAYLOAD_TOO_LARGE", PayloadTooLargeError],
  ["UNSUPPORTED_MEDIA_TYPE", UnsupportedMediaTypeError],
  ["UNKNOWN_SKU", UnknownSkuError],
  ["UNKNOWN_STORE", UnknownStoreError],
  ["UNKNOWN_HOLD", UnknownHoldError],
  ["PRICE_MISMATCH", PriceMismatchError],
  ["IDEMPOTENCY_KEY_REUSED", IdempotencyKeyReusedError],
  ["INVALID_FLOW", InvalidFlowError],
  ["DOCUMENT_NOT_ACCEPTED", DocumentNotAcceptedError],
  ["PRECONDITION_REQUIRED", PreconditionRequiredError],
  ["RATE_LIMITED", RateLimitedError],
  ["INTERNAL_ERROR", InternalError],
  ["DEPENDENCY_UNAVAILABLE", DependencyUnavailableError],
]);
