// Drives `memoryd mcp` with an official TypeScript client, and prints what it saw as JSON.
// Usage: node client.js 1|2 COMMAND...

const [major, command, ...args] = process.argv.slice(2);
const modules = {
  1: ["@modelcontextprotocol/sdk/client/index.js", "@modelcontextprotocol/sdk/client/stdio.js"],
  2: ["@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio"],
};
const [{ Client }, { StdioClientTransport }] = await Promise.all(modules[major].map((name) => import(name)));

const client = new Client({ name: "test", version: "1" }, major === "2" ? { versionNegotiation: { mode: "auto" } } : {});
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
const { tools } = await client.listTools();
await client.callTool({ name: "memory_add", arguments: { content: "发布走 canary 脚本" } });
const found = await client.callTool({ name: "memory_search", arguments: { query: "canary" } });
const version = client.getNegotiatedProtocolVersion?.();
await client.close();
console.log(JSON.stringify({ tools, found, version }));
