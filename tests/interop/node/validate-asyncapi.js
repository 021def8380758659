// Reads an AsyncAPI document from standard input. Prints its errors, and the topics that the parser found.
import { text } from "node:stream/consumers";

import { Parser } from "@asyncapi/parser";

const ERROR = 0;

const { document, diagnostics } = await new Parser().parse(await text(process.stdin));
const errors = diagnostics
  .filter(({ severity }) => severity === ERROR)
  .map(({ path, message }) => `${path.join(".")}: ${message}`);
console.log(JSON.stringify({ errors, topics: document?.channels().all().map((channel) => channel.address()) }));
