// What the compiler must accept and refuse. Nothing here runs.

import type { Client, Memory } from "memoryd-client";

export async function check(client: Client): Promise<Memory> {
  await client.call("agent_memory_stats");
  await client.action("memory.update", { id: "a", title: null });
  client.on("agent_memory_changed", ({ ids }) => ids.join());
  // @ts-expect-error A required field is missing.
  await client.call("agent_memory_index");
  // @ts-expect-error A field is misspelt.
  await client.call("agent_memory_list", { memoryscope: "user:1" });
  // @ts-expect-error Only some fields can be cleared.
  await client.call("agent_memory_update", { id: "a", content: null });
  // @ts-expect-error Params take only the values that are known.
  await client.call("agent_memory_list", { level: "galaxy" });
  // @ts-expect-error The command takes no params.
  await client.call("agent_memory_logout", { now: true });
  const { results } = await client.call("agent_memory_search", { query: "tea" });
  return { ...results[0], level: "one that a newer daemon has" };
}
