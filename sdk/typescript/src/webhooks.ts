import { Webhook, WebhookVerificationError } from "standardwebhooks";

import { InvalidWebhookError } from "./errors.js";
import type { WebhookEvent } from "./generated/schema.js";

/** As `fetch` or `node:http` gives them. */
export type WebhookHeaders = Headers | Record<string, string | string[] | undefined>;

/** Returns the event if Andes signed it in the last five minutes. `body` is the request's raw body. */
export function verifyWebhook(body: string | Uint8Array, headers: WebhookHeaders, secret: string): WebhookEvent {
  if (typeof body !== "string" && !ArrayBuffer.isView(body)) {
    throw new TypeError("Pass the raw body: one that has been parsed cannot be verified.");
  }
  const entries = Symbol.iterator in headers ? [...headers] : Object.entries(headers);
  const flat = Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), [value].flat().join(" ")]));
  const verifier = new Webhook(secret);
  try {
    return verifier.verify(body, flat) as WebhookEvent;
  } catch (cause) {
    throw cause instanceof WebhookVerificationError ? new InvalidWebhookError(cause.message, { cause }) : cause;
  }
}
