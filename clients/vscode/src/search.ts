/** Search as you type. */

import * as vscode from "vscode";
import type { Memory } from "../../node/src/protocol";
import { currentFolder, type Daemon } from "./daemon";
import { day, label, opening } from "./showing";

const LIMIT = 15;

interface Item extends vscode.QuickPickItem {
  memory?: Memory;
}

export function search(daemon: Daemon): void {
  const root = currentFolder()?.fsPath;
  const pick = vscode.window.createQuickPick<Item>();
  pick.placeholder = "Search memories, in your own words";
  // Without this, VS Code would move the hits whose letters match above those whose meaning does.
  Object.assign(pick, { sortByLabel: false });

  /** One request runs at a time, and the next is for whatever has been typed by then. */
  async function update(): Promise<void> {
    if (pick.busy) {
      return;
    }
    const query = pick.value;
    pick.busy = true;
    try {
      const found = await find(daemon, query, root);
      pick.items = found.length ? found.map(item) : [notice(query ? "No memory matches" : "Nothing is remembered yet")];
    } catch (error) {
      pick.items = [notice((error as Error).message)];
    }
    pick.busy = false;
    if (pick.value !== query) {
      await update();
    }
  }

  pick.onDidChangeValue(update);
  pick.onDidAccept(() => {
    const memory = pick.selectedItems[0]?.memory;
    if (memory) {
      const open = opening(memory);
      void vscode.commands.executeCommand(open.command, ...(open.arguments ?? []));
      pick.hide();
    }
  });
  pick.onDidHide(() => pick.dispose());
  pick.show();
  void update();
}

async function find(daemon: Daemon, query: string, root: string | undefined): Promise<Memory[]> {
  if (!query.trim()) {
    return (await daemon.call("agent_memory_list", { root, limit: LIMIT })).memories;
  }
  return (await daemon.call("agent_memory_search", { query, root, limit: LIMIT, countAccess: false })).results;
}

function item(memory: Memory): Item {
  const icon = memory.path ? "markdown" : memory.level === "global" ? "globe" : "note";
  const where = memory.path ? `${vscode.workspace.asRelativePath(memory.path)}:${memory.line}` : day(memory.createdAt);
  return { memory, label: `$(${icon}) ${label(memory.content)}`, description: label(where), alwaysShow: true };
}

function notice(text: string): Item {
  return { label: `$(info) ${label(text)}`, alwaysShow: true };
}
