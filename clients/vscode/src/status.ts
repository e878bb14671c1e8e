/** The status item: how many memories there are here, and whether search by meaning is ready. */

import * as vscode from "vscode";
import { currentFolder, type Daemon, folders } from "./daemon";

const POLL_MILLISECONDS = 1000;

export function registerStatus(daemon: Daemon): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("memoryd.status", vscode.StatusBarAlignment.Right);
  item.name = "memoryd";
  let polling: NodeJS.Timeout | undefined;

  function show(text: string, tooltip: string, command = "memoryd.search"): void {
    Object.assign(item, { text, tooltip, command }).show();
  }

  async function update(): Promise<void> {
    clearTimeout(polling);
    if (!daemon.isConnected) {
      show("$(warning) memoryd", `${daemon.problem ?? "Not connected"}. Click to reconnect.`, "memoryd.restart");
      return;
    }
    try {
      const { totalMemories } = await daemon.call("agent_memory_stats", { root: currentFolder()?.fsPath });
      const { state, progress, error } = await daemon.call("agent_memory_embedding_status", {});
      const count = `${totalMemories.toLocaleString()} ${totalMemories === 1 ? "memory" : "memories"}`;
      if (state === "downloading" || state === "building") {
        const done = `${Math.round(100 * (progress ?? 0))}%`;
        show(`$(sync~spin) ${count}`, `Preparing search by meaning (${done}). Keywords work meanwhile.`);
        polling = setTimeout(update, POLL_MILLISECONDS);
      } else {
        show(`$(database) ${count}`, error ? `Search is by keyword only: ${error}` : "Search memories");
      }
    } catch (error) {
      show("$(warning) memoryd", (error as Error).message, "memoryd.restart");
    }
  }

  return vscode.Disposable.from(
    item,
    daemon.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(() => void (folders().length > 1 && update())),
    { dispose: () => clearTimeout(polling) },
  );
}
