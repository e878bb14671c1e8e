import assert from "node:assert/strict";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { add, listen, PATIENCE, scratchDaemon } from "./daemon.mjs";

async function assertStaysAway(client) {
  await assert.rejects(once(client, "connected", { signal: AbortSignal.timeout(2000) }), { name: "AbortError" });
}

test("a call in flight fails, and the registration outlasts the daemon", PATIENCE, async (t) => {
  const daemon = scratchDaemon(t);
  const client = daemon.client();
  await assert.rejects(client.invoke("host_bridge_register", { clientId: "../bad" }), { kind: "badParams" });
  daemon.signal("SIGSTOP");
  const calls = [client.invoke("host_bridge_register", { clientId: "late" }), add(client, "lost")];
  await setTimeout(100);
  daemon.signal("SIGKILL");
  await Promise.all(calls.map((call) => assert.rejects(call, { kind: "disconnected" })));
  assert.equal((await client.call("agent_memory_whoami")).memoryScope, "host:late");
  assert.deepEqual(await daemon.client().call("agent_memory_scope_summary"), { scopes: [] });
});

test("a connection whose registration fails is never used", PATIENCE, async (t) => {
  const daemon = scratchDaemon(t);
  const client = daemon.client({ clientId: "" });
  await assert.rejects(add(client, "leak"), { kind: "badParams", message: /clientId/ });
  await assert.rejects(add(client, "leak"), { kind: "badParams", message: /clientId/ });
  assert.deepEqual(await daemon.client().call("agent_memory_scope_summary"), { scopes: [] });
});

test("a subscriber waits for a stopped daemon, and misses nothing", PATIENCE, async (t) => {
  const daemon = scratchDaemon(t);
  const [client, writer] = [daemon.client({ clientId: "app" }), daemon.client({ clientId: "app" })];
  const next = listen(client);
  await client.action("memory.subscribe", { sessionId: "one" });
  await client.call("agent_memory_subscribe", { sessionId: "two" });
  await add(writer, "before", { sessionId: "one" });
  assert.deepEqual((await next()).ids, ["before"]);

  await daemon.stop();
  await assertStaysAway(client);
  assert.equal(daemon.pid(), undefined);
  await Promise.all([add(writer, "b", { sessionId: "two" }), add(writer, "a", { sessionId: "one" })]);
  assert.deepEqual([...(await next()).ids, ...(await next()).ids].sort(), ["a", "b"]);

  await daemon.stop();
  rmSync(daemon.home, { recursive: true });
  await client.call("agent_memory_stats");
  assert.equal((await next()).change, "reset");
});

test("a subscriber restarts a daemon that dies, but not for ever", PATIENCE, async (t) => {
  const daemon = scratchDaemon(t);
  const client = daemon.client({ clientId: "app" });
  await client.call("agent_memory_subscribe");
  for (let restart = 0; restart < 3; restart++) {
    daemon.signal("SIGKILL");
    await once(client, "connected");
  }
  daemon.signal("SIGKILL");
  await assertStaysAway(client);
  const next = listen(client);
  await add(client, "again");
  assert.deepEqual((await next()).ids, ["again"]);
});
