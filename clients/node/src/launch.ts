// Asks `memoryd socket` for the daemon, and opens its socket.

import { execFile } from "node:child_process";
import { once } from "node:events";
import { createConnection, type Socket } from "node:net";
import { promisify } from "node:util";
import { MemorydError } from "./errors.js";

/** The socket's path. This starts the daemon if none runs. */
export async function findSocket([program = "memoryd", ...first]: string[], home: string): Promise<string> {
  const failed = (why: string) => new MemorydError("unavailable", `\`${program} socket\` ${why}`);
  const env = { ...process.env, MEMORYD_HOME: home };
  const { stdout } = await promisify(execFile)(program, [...first, "socket", "--json"], { env }).catch((error) => {
    throw typeof error.code === "string"
      ? failed(`cannot run: ${error.code}. Install memoryd, or name it in \`command\``)
      : failed(`failed (${error.signal ?? error.code}): ${error.stderr.trim()}`);
  });
  try {
    return JSON.parse(stdout).socket.toString();
  } catch {
    throw failed("did not print a socket's path");
  }
}

export async function openSocket(path: string): Promise<Socket> {
  const socket = createConnection({ path });
  await once(socket, "connect").catch((error) => {
    throw new MemorydError("unavailable", `cannot use ${path}: ${error.code}`);
  });
  return socket;
}

export async function isListening(path: string): Promise<boolean> {
  const socket = await openSocket(path).catch(() => undefined);
  socket?.destroy();
  return socket !== undefined;
}
