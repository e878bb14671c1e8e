// Stores a memory as a confined client, hears of it, and finds it: `node examples/remember.mjs`.

import { connect } from "memoryd-client";

const client = await connect({ clientId: "node-example" });
client.on("agent_memory_changed", ({ change, ids }) => console.log(`${change}: ${ids}`));
await client.call("agent_memory_subscribe");

await client.call("agent_memory_index", { id: "deploys", content: "Deploys go out on Tuesdays" });
const { results } = await client.call("agent_memory_search", { query: "deploys" });
for (const hit of results) console.log(`found in ${hit.memoryScope}: ${hit.content}`);

await client.invoke("agent_memory_delete", { id: "deploys" });
await client.close();
