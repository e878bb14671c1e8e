// Passes commands through, as an app does for its front end: `node examples/relay.mjs '{"clientId": "app"}'`.
//
// Each line of input is {"method", "params"}. Each line of output is a notification, or an answer with the
// milliseconds that it took.

import { createInterface } from "node:readline";
import { Client } from "memoryd-client";

const print = (message) => console.log(JSON.stringify(message));
const client = new Client(JSON.parse(process.argv[2] ?? "{}"));
client.on("notification", (method, params) => print({ method, params }));

for await (const line of createInterface({ input: process.stdin })) {
  const { method, params } = JSON.parse(line);
  const began = performance.now();
  const answer = await client.invoke(method, params).then(
    (result) => ({ result }),
    (error) => ({ error }),
  );
  print({ ...answer, ms: performance.now() - began });
}
await client.close();
