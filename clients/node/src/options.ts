// A client's options, and the home and the registration that they lead to.

import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { MemorydError } from "./errors.js";

export interface Options {
  /** The daemon's home. The default is `MEMORYD_HOME`, else the user's own. */
  home?: string;
  /** Gives an app with its own accounts a daemon of its own, in `apps/ID` under the home. */
  appId?: string;
  /** The program that runs memoryd, alone or with its first arguments. The default is `memoryd` on `PATH`. */
  command?: string | readonly string[];
  /** Confines the client to this id's partition. Without it the client is the owner. */
  clientId?: string;
  /** What the owner sees in the list of clients. */
  name?: string;
  /** The only folders that a confined client may name. */
  roots?: readonly string[];
}

const APP_ID = /^(?!\.)[\w.-]{1,128}$/;

/** An unknown option is an error, or a misspelt `clientId` would make the client the owner. */
export function settle({ home, appId, command = [], clientId, name, roots, ...others }: Options) {
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) throw new MemorydError("badParams", `there is no option \`${unknown}\``);
  if (clientId === undefined && (name !== undefined || roots !== undefined)) {
    throw new MemorydError("badParams", "`name` and `roots` need a `clientId`");
  }
  if (appId !== undefined && !(typeof appId === "string" && APP_ID.test(appId))) {
    throw new MemorydError("badParams", "`appId` is 1 to 128 ASCII letters, digits and `_-.`, not starting with a dot");
  }
  const base = (home || process.env.MEMORYD_HOME || join(dataFolder(), "memoryd")).replace(/^~(?=\/|$)/, homedir);
  return {
    // The path is made absolute now, so that a reconnect finds the same daemon from any working folder.
    home: appId === undefined ? resolve(base) : resolve(base, "apps", appId),
    command: [command].flat(),
    registration: clientId === undefined ? undefined : structuredClone({ clientId, name, roots }),
  };
}

function dataFolder(): string {
  const chosen = process.env.XDG_DATA_HOME ?? "";
  const usual = process.platform === "darwin" ? "Library/Application Support" : ".local/share";
  return isAbsolute(chosen) ? chosen : join(homedir(), usual);
}
