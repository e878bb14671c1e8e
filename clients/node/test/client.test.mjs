import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { Client, connect, MemorydError } from "memoryd-client";
import { add, listen, PATIENCE, scratchDaemon } from "./daemon.mjs";

test("calls", PATIENCE, async (t) => {
  const daemon = scratchDaemon(t);
  const client = daemon.client({ clientId: "app" });

  await t.test("run in the order given, also before there is a connection", async () => {
    const [, { results }] = await Promise.all([
      client.call("agent_memory_index", { content: "绿茶 green tea 🍵" }),
      client.action("memory.search", { query: "tea" }),
    ]);
    assert.deepEqual([results[0].content, results[0].memoryScope], ["绿茶 green tea 🍵", "host:app"]);
  });

  await t.test("go through an invoke that is handed on by itself", async () => {
    const { invoke } = client;
    assert.equal((await invoke("agent_memory_stats")).totalMemories, 1);
  });

  await t.test("fail with a kind", async () => {
    for (const [command, args, kind] of [
      ["agent_memory_get", { id: "none" }, "notFound"],
      ["agent_memory_logout", {}, "forbidden"],
      ["agent_memory_list", { memoryscope: "user:1" }, "badParams"],
      ["agent_memory_list", { limit: 1n }, "badParams"],
      ["agent_memory_index", { content: "half of \ud83c" }, "badParams"],
      ["agent_memory_index", { content: "x".repeat(33 << 20) }, "limit"],
      ["nothing", {}, "unknownMethod"],
    ]) {
      const error = await client.invoke(command, args).catch((error) => error);
      assert.ok(error instanceof MemorydError);
      assert.equal(error.kind, kind, error.message);
    }
  });

  await t.test("are not sent once aborted, and do not wait for the daemon", async () => {
    const controller = new AbortController();
    const never = client.call("agent_memory_index", { content: "never" }, controller);
    controller.abort();
    await assert.rejects(never, { name: "AbortError" });
    daemon.signal("SIGSTOP");
    await assert.rejects(client.call("agent_memory_stats", {}, { signal: AbortSignal.timeout(20) }), {
      name: "TimeoutError",
    });
    daemon.signal("SIGCONT");
    assert.equal((await client.call("agent_memory_stats")).totalMemories, 1);
  });

  await t.test("report progress", async () => {
    const source = join(daemon.folder, "no-model");
    mkdirSync(source);
    writeFileSync(join(source, "config.json"), "{}");
    const kinds = [];
    const onProgress = ({ kind }) => kinds.push(kind);
    await assert.rejects(
      daemon.client().call("agent_memory_prepare_embedding", { source }, { onProgress }),
      MemorydError,
    );
    assert.deepEqual([kinds[0], kinds.at(-1)], ["begin", "end"]);
  });

  await t.test("bring notifications", async () => {
    const next = listen(client);
    await client.call("agent_memory_subscribe");
    await add(client, "news");
    assert.deepEqual((await next()).ids, ["news"]);
  });

  await t.test("end when the client closes", async () => {
    daemon.signal("SIGSTOP");
    const waiting = assert.rejects(client.call("agent_memory_stats"), MemorydError);
    await setImmediate();
    await client.close();
    daemon.signal("SIGCONT");
    await waiting;
    await assert.rejects(client.call("agent_memory_stats"), { kind: "closed" });
  });
});

test("`await using` closes a client", PATIENCE, async (t) => {
  const client = scratchDaemon(t).client();
  {
    await using held = client;
    await held.connect();
  }
  await assert.rejects(client.call("agent_memory_stats"), { kind: "closed" });
});

test("bad options are named", async () => {
  assert.equal(new Client({ home: "/base", appId: "com.example.notes" }).home, "/base/apps/com.example.notes");
  for (const appId of ["", ".", "..", "../x", "a/b", "/x", "a\\b", "a\n", "x".repeat(129), null]) {
    assert.throws(() => new Client({ appId }), { kind: "badParams", message: /appId/ });
  }
  assert.throws(() => new Client({ clientID: "app" }), { message: /clientID/ });
  assert.throws(() => new Client({ roots: [] }), { message: /clientId/ });
  await assert.rejects(connect({ command: "no-such-memoryd" }), { kind: "unavailable", message: /no-such-memoryd/ });
});

test("a daemon that cannot start says why", PATIENCE, async (t) => {
  const daemon = scratchDaemon(t);
  mkdirSync(daemon.home);
  writeFileSync(join(daemon.home, "config.toml"), "misspelt = 1");
  await assert.rejects(daemon.client().connect(), { kind: "unavailable", message: /misspelt/ });
});
