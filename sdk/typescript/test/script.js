import { readFileSync } from "node:fs";

import { Andes } from "andes-sdk";

export const spec = JSON.parse(
  readFileSync(new URL("../../../generated/andes_contracts/specs/partner.json", import.meta.url)),
);

/** Answers as told, repeating the last answer, and notes what was asked and how long the SDK waited. */
export class Script {
  requests = [];
  waits = [];
  tokens = 0;
  time = 0;
  issuer = () => Response.json({ access_token: `token-${this.tokens}`, expires_in: 3600 });

  constructor(answers, options = {}) {
    const fetch = async (request) => {
      const url = new URL(request.url);
      if (url.pathname === "/token") return this.issuer(++this.tokens, request);
      const { method, headers } = request;
      const key = headers.get("Idempotency-Key");
      const bytes = new Uint8Array(await request.arrayBuffer());
      const body = new TextDecoder().decode(bytes);
      this.requests.push({ method, url, key, bearer: headers.get("Authorization"), body, bytes });
      return (answers.length > 1 ? answers.shift() : answers[0])(request);
    };
    const sleep = async (milliseconds) => {
      this.waits.push(milliseconds);
      this.time += milliseconds;
    };
    const credentials = { tokenUrl: "http://api/token", clientId: "id", clientSecret: "s&cret" };
    const clock = { now: () => this.time, sleep };
    this.andes = new Andes({ baseUrl: "http://api", ...credentials, attempts: 4, fetch, clock, ...options });
  }
}

export const json = (body) => () => Response.json(body);

export const lost = () => Promise.reject(new TypeError("fetch failed"));

export function problem(code, headers = {}, status = spec["x-problems"][code].status) {
  return () => Response.json({ ...spec.components.schemas.Problem.example, code, status }, { status, headers });
}

export async function all(iterator) {
  const items = [];
  for await (const item of iterator) items.push(item);
  return items;
}
