// One class for each `code` of the API, and the few things that can go wrong on this side.
import { AndesError } from "./generated/problems.js";

export * from "./generated/problems.js";

/** No answer came, even after retries. The call may or may not have taken effect. */
export class NoAnswerError extends AndesError {}

/** The token issuer refused the client id or secret. */
export class CredentialsError extends AndesError {}

/** The order had not settled when the wait ran out. It may still be confirmed. */
export class StillPendingError extends AndesError {}

/** The request was not signed with your secret, or was signed too long ago. */
export class InvalidWebhookError extends AndesError {}
