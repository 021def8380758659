import assert from "node:assert/strict";
import { test } from "node:test";

import * as sdk from "andes-sdk";

import { json, lost, problem, Script, spec } from "./script.js";

const order = { externalOrderId: "X", lines: [{ sku: "A", quantity: 1, unitPrice: "0.10" }] };
const placed = json({ orderId: "ord_1" });
const failureOf = (call) => call.then(() => assert.fail("It succeeded."), (error) => error);

for (const [code, { retry }] of Object.entries(spec["x-problems"])) {
  test(`${code} has its own error, and is ${retry ? "retried" : "not retried"}`, async () => {
    const script = new Script([problem(code)]);
    const error = await failureOf(script.andes.createOrder(order));
    assert.ok(error instanceof sdk.ApiError && error instanceof sdk[error.name]);
    assert.equal(error.name.toUpperCase(), `${code.replace(/_ERROR$/, "").replaceAll("_", "")}ERROR`);
    assert.deepEqual([error.code, error.errors[0].available], [code, 1]);
    const renews = code === "UNAUTHENTICATED";
    assert.deepEqual([script.requests.length, script.tokens], renews ? [2, 2] : [retry ? 4 : 1, 1]);
    assert.deepEqual(new Set(script.requests.map(({ key }) => key)), new Set([error.idempotencyKey]));
  });
}

test("a code that is newer than the SDK is an ApiError, and is not retried", async () => {
  const script = new Script([problem("SOMETHING_NEW", {}, 503)]);
  assert.equal((await failureOf(script.andes.getOrder("ord_1"))).constructor, sdk.ApiError);
  assert.equal(script.requests.length, 1);
});

test("lost replies are retried with one key and body, and Retry-After is honoured", async () => {
  const proxy = () => new Response("<html>", { status: 502 });
  const script = new Script([lost, proxy, problem("RATE_LIMITED", { "Retry-After": "37" }), placed]);
  assert.equal((await script.andes.createOrder(order)).orderId, "ord_1");
  const sent = script.requests.map(({ key, body }) => [key, JSON.parse(body)]);
  assert.deepEqual(sent, Array(4).fill([sent[0][0], order]));
  const [first, second, third] = script.waits;
  assert.ok(first >= 50 && first <= 100 && second >= 100 && second <= 200);
  assert.equal(third, 37_000);
});

test("a Retry-After of more than two minutes is left to the caller", async () => {
  const script = new Script([problem("RATE_LIMITED", { "Retry-After": "121" })]);
  await assert.rejects(script.andes.getOrder("ord_1"), sdk.RateLimitedError);
  assert.deepEqual(script.waits, []);
});

test("each attempt has a timeout, which covers the body too", async () => {
  const silent = ({ signal }) => new Promise((_, reject) => (signal.onabort = () => reject(signal.reason)));
  const stalled = ({ signal }) =>
    new Response(new ReadableStream({ start: (body) => void (signal.onabort = () => body.error(signal.reason)) }));
  const script = new Script([silent, stalled], { timeoutMs: 20 });
  await assert.rejects(script.andes.createOrder(order), { name: "NoAnswerError", message: /timed out after 20 ms/ });
  assert.equal(script.requests.length, 4);
});

test("a 404 from something other than Andes is not retried", async () => {
  const script = new Script([() => Response.json({ code: "nope" }, { status: 404 })]);
  await assert.rejects(script.andes.getOrder("ord_1"), { name: "NoAnswerError", message: /Is the URL right/ });
  assert.equal(script.requests.length, 1);
});

test("calls at the same time share one token fetch, at first and after a 401", async () => {
  const expired = problem("UNAUTHENTICATED");
  const script = new Script([(request) => (request.headers.get("Authorization").endsWith("1") ? expired() : placed())]);
  await Promise.all(Array.from({ length: 10 }, () => script.andes.getOrder("ord_1")));
  assert.deepEqual([script.tokens, script.requests.length], [2, 20]);
});

test("a token is renewed shortly before it expires", async () => {
  const script = new Script([placed]);
  for (script.time of [0, 3_200_000, 3_300_000]) await script.andes.getOrder("ord_1");
  assert.deepEqual(script.requests.map(({ bearer }) => bearer.at(-1)), ["1", "1", "2"]);
});

test("an issuer that is down is waited out", async () => {
  const script = new Script([placed]);
  const working = script.issuer;
  const down = new Response("", { status: 503, headers: { "Retry-After": "3" } });
  script.issuer = (count) => (count > 1 ? working() : down);
  assert.equal(await script.andes.getToken(), "token-2");
  assert.deepEqual(script.waits, [3000]);
});

test("refused credentials fail at once, and each caller's error has its own key", async () => {
  const script = new Script([placed]);
  script.issuer = () => Response.json({ error: "invalid_client" }, { status: 401 });
  const place = (idempotencyKey) => failureOf(script.andes.createOrder(order, { idempotencyKey }));
  const errors = await Promise.all(["a", "b"].map(place));
  assert.ok(errors.every((error) => error instanceof sdk.CredentialsError));
  assert.deepEqual(errors.map((error) => error.idempotencyKey), ["a", "b"]);
  assert.deepEqual([script.waits, script.requests], [[], []]);
});

test("a wrong URL is named", async () => {
  assert.throws(() => new Script([], { baseUrl: "api:8000" }), /baseUrl must start with/);
  const script = new Script([placed]);
  script.issuer = () => new Response("<html>");
  await assert.rejects(script.andes.getOrder("ord_1"), /no token. Is the URL right/);
});
