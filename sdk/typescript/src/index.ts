export { Andes, type FeedOptions, type Keyed, type Options } from "./client.js";
export type { Clock } from "./clock.js";
export * from "./errors.js";
export type * from "./generated/schema.js";
export { verifyWebhook, type WebhookHeaders } from "./webhooks.js";
