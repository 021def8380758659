import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { test } from "node:test";

import { InvalidWebhookError, verifyWebhook } from "andes-sdk";

const event = { id: "evt_1", type: "order.confirmed", data: { channel: "Bogotá" } };
const body = JSON.stringify(event);
const secretOf = (key) => `whsec_${btoa(key)}`;

function signed(keys, ageSeconds = 0) {
  const time = Math.floor(Date.now() / 1000) - ageSeconds;
  const sign = (key) => `v1,${createHmac("sha256", key).update(`evt_1.${time}.${body}`).digest("base64")}`;
  return { "Webhook-Id": "evt_1", "Webhook-Timestamp": `${time}`, "Webhook-Signature": keys.map(sign).join(" ") };
}

test("an event is returned from text or bytes, with either secret of a rotation", () => {
  const headers = signed(["new key", "old key"]);
  assert.deepEqual(verifyWebhook(body, headers, secretOf("old key")), event);
  assert.deepEqual(verifyWebhook(Buffer.from(body), new Headers(headers), secretOf("new key")), event);
});

test("a changed body, another secret, an old signature and no signature are refused", () => {
  for (const [text, headers] of [
    [`${body} `, signed(["key"])],
    [body, signed(["another"])],
    [body, signed(["key"], 600)],
    [body, {}],
  ]) {
    assert.throws(() => verifyWebhook(text, headers, secretOf("key")), InvalidWebhookError);
  }
});

test("a parsed body is named as the mistake", () => {
  assert.throws(() => verifyWebhook(event, signed(["key"]), secretOf("key")), /raw body/);
});
