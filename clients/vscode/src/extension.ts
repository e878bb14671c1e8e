/** Starts the connection, and ties the commands to it. */

import * as vscode from "vscode";
import { currentFolder, Daemon } from "./daemon";
import { search } from "./search";
import { label, registerDocuments } from "./showing";
import { registerStatus } from "./status";
import { type Node, registerTree } from "./tree";

export function activate(context: vscode.ExtensionContext): void {
  const daemon = new Daemon();
  const commands: Record<string, (...args: any[]) => unknown> = {
    search: () => search(daemon),
    rememberSelection: () => rememberSelection(daemon),
    new: () => rememberTyped(daemon),
    init: () => init(daemon),
    restart: () => daemon.connect(),
    promote: (node: Node) => promote(daemon, node),
    forget: (node: Node) => forget(daemon, node),
  };
  context.subscriptions.push(
    daemon,
    registerStatus(daemon),
    registerTree(daemon),
    registerDocuments(daemon),
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`memoryd.${name}`, run)),
    vscode.languages.registerCodeActionsProvider("*", { provideCodeActions: offerRemembering(daemon) }),
    vscode.workspace.onDidChangeWorkspaceFolders(() => daemon.changed()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("memoryd") && daemon.connect()),
  );
  void daemon.connect();
}

/** The daemon offers this itself in a memory file, which is the only kind that it is sent. */
function offerRemembering(daemon: Daemon): vscode.CodeActionProvider["provideCodeActions"] {
  return (document, range, { triggerKind }) => {
    const wanted = triggerKind === vscode.CodeActionTriggerKind.Invoke && !range.isEmpty && daemon.isConnected;
    const isMemoryFile = document.uri.path.endsWith(`/${daemon.fileName}`);
    return wanted && !isMemoryFile ? [{ title: "Remember this", command: "memoryd.rememberSelection" }] : [];
  };
}

async function rememberSelection(daemon: Daemon): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const text = editor?.selections.map((selection) => editor.document.getText(selection)).join("\n");
  await (editor && text?.trim() ? remember(daemon, text, editor.document.uri) : rememberTyped(daemon));
}

async function rememberTyped(daemon: Daemon): Promise<void> {
  const text = await vscode.window.showInputBox({
    prompt: "What should your agents remember?",
    placeHolder: "Deploys go out on Tuesdays",
  });
  if (text?.trim()) {
    await remember(daemon, text, currentFolder());
  }
}

async function remember(daemon: Daemon, text: string, place: vscode.Uri | undefined): Promise<void> {
  await daemon.execute("memoryd.remember", { text, uri: place?.toString() ?? "" });
}

async function init(daemon: Daemon): Promise<void> {
  const root = requireFolder().fsPath;
  await daemon.call("project_memory_init", { root });
  await vscode.window.showTextDocument(vscode.Uri.file((await daemon.call("project_memory_open", { root })).path));
}

async function promote(daemon: Daemon, { memory, folder }: Node): Promise<void> {
  const addition = { id: memory?.id, uri: (folder ?? requireFolder()).toString() };
  const { path } = await daemon.execute<{ path: string }>("memoryd.addToFile", addition);
  await vscode.window.showTextDocument(vscode.Uri.file(path));
}

async function forget(daemon: Daemon, { memory }: Node): Promise<void> {
  const options = { modal: true, detail: label(memory?.content ?? "") };
  if (memory && (await vscode.window.showWarningMessage("Erase this memory and its history?", options, "Erase"))) {
    await daemon.call("agent_memory_delete", { id: memory.id });
  }
}

function requireFolder(): vscode.Uri {
  const folder = currentFolder();
  if (!folder) {
    throw new Error("Open a folder first");
  }
  return folder;
}
