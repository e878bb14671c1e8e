/** How a memory is shown: as a label, and as a read-only document. */

import * as vscode from "vscode";
import type { Memory } from "../../node/src/protocol";
import type { Daemon } from "./daemon";

const LONGEST_LABEL = 200;
const LONGEST_TAB = 32;

/** One line, without a table's rule, in which `$(name)` does not turn into an icon. */
export function label(text: string): string {
  const start = text.trim().slice(0, LONGEST_LABEL);
  return start
    .replace(/^\|[-:| ]+$/gm, "")
    .replace(/\s+/g, " ")
    .replaceAll("$(", "$\u200b(");
}

export function day(time: string): string {
  return new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
}

export function opening(memory: Memory): vscode.Command {
  if (memory.path) {
    return openingLine(memory.path, memory.line ?? 1);
  }
  const uri = vscode.Uri.from({ scheme: "memoryd", authority: "memory", path: `/${memory.id}` });
  const title = label(memory.title ?? memory.content);
  const tab = title.length > LONGEST_TAB ? `${title.slice(0, LONGEST_TAB)}…` : title;
  return { title: "Open", command: "vscode.open", arguments: [uri, {}, tab] };
}

export function openingLine(path: string, line: number): vscode.Command {
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  return { title: "Open", command: "vscode.open", arguments: [vscode.Uri.file(path), { selection }] };
}

export function registerDocuments(daemon: Daemon): vscode.Disposable {
  const changes = new vscode.EventEmitter<vscode.Uri>();
  return vscode.Disposable.from(
    changes,
    daemon.onDidChange(() => {
      const shown = vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === "memoryd");
      shown.forEach(({ uri }) => changes.fire(uri));
    }),
    vscode.workspace.registerTextDocumentContentProvider("memoryd", {
      onDidChange: changes.event,
      provideTextDocumentContent: async (uri) =>
        (await daemon.call("agent_memory_get", { id: uri.path.slice(1) })).content,
    }),
  );
}
