// A real daemon in a scratch home, without a model. `memoryd` must be on PATH.

import { execFile } from "node:child_process";
import { on } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { Client } from "memoryd-client";

export const PATIENCE = { timeout: 120_000 };

export function scratchDaemon(t) {
  const folder = mkdtempSync(join(tmpdir(), "memoryd-"));
  const home = join(folder, "home");
  const card = join(home, "daemon.json");
  const command = ["env", `MEMORYD_MODELS=${folder}/models`, "MEMORYD_AUTO_PREPARE=0", "memoryd"];
  const clients = [];
  const daemon = {
    folder,
    home,
    client(options) {
      clients.push(new Client({ home, command, ...options }));
      return clients.at(-1);
    },
    pid: () => (existsSync(card) ? JSON.parse(readFileSync(card)).pid : undefined),
    signal: (name) => process.kill(daemon.pid(), name),
    stop: () => promisify(execFile)("memoryd", ["stop"], { env: { ...process.env, MEMORYD_HOME: home } }),
  };
  t.after(async () => {
    await Promise.all(clients.map((client) => client.close()));
    await daemon.stop();
    rmSync(folder, { recursive: true });
  });
  return daemon;
}

/** A function that gives the params of each such notification in turn. */
export function listen(client, method = "agent_memory_changed") {
  const events = on(client, method);
  return async () => (await events.next()).value[0];
}

export function add(client, id, place = {}) {
  return client.call("agent_memory_index", { id, content: `about ${id}`, ...place });
}
