/** The Memories view: each folder's memory file and memories, then the global ones. */

import * as vscode from "vscode";
import type { Memory } from "../../node/src/protocol";
import { type Daemon, folders } from "./daemon";
import { day, label, opening, openingLine } from "./showing";

const SHOWN = 100;
const BULLET = new vscode.ThemeIcon("circle-small-filled");
const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

export interface Node extends vscode.TreeItem {
  children?: Node[];
  memory?: Memory;
  folder?: vscode.Uri;
}

export function registerTree(daemon: Daemon): vscode.Disposable {
  return vscode.window.createTreeView<Node>("memoryd.memories", {
    treeDataProvider: {
      onDidChangeTreeData: daemon.onDidChange,
      getTreeItem: (node) => node,
      getChildren: (node) => (node ? node.children : daemon.isConnected ? groups(daemon) : []),
    },
  });
}

async function groups(daemon: Daemon): Promise<Node[]> {
  const found: Node[] = [];
  for (const { name, uri } of folders()) {
    // A folder may be no project, such as the user's home, or have a file that may not be read.
    const both = await Promise.allSettled([file(daemon, uri), memories(daemon, "This project", uri)]);
    const nodes = both.flatMap((each) => (each.status === "fulfilled" ? each.value : []));
    found.push(...(folders().length > 1 ? group(uri.toString(), name, "root-folder", nodes) : nodes));
  }
  return [...found, ...(await memories(daemon, "All projects"))];
}

async function file(daemon: Daemon, folder: vscode.Uri): Promise<Node[]> {
  const { path, sections } = await daemon.call("project_memory_get", { root: folder.fsPath });
  const nodes = sections.flatMap((section, number) => {
    const entries = section.entries.map((entry) => ({
      label: label(entry.content),
      description: entry.category ?? undefined,
      tooltip: entry.content,
      iconPath: BULLET,
      command: openingLine(path, entry.line),
    }));
    const state = section.kind === "preferences" || section.kind === "choices" ? Expanded : Collapsed;
    return group(`${folder}:${number}`, section.name || daemon.fileName, "list-unordered", entries, state);
  });
  return group(`${folder}:file`, daemon.fileName, "markdown", nodes);
}

async function memories(daemon: Daemon, name: string, folder?: vscode.Uri): Promise<Node[]> {
  const level = folder ? "project" : "global";
  const page = await daemon.call("agent_memory_list", { root: folder?.fsPath, level, limit: SHOWN });
  const nodes: Node[] = page.memories.map((memory) => ({
    memory,
    folder,
    label: label(memory.content),
    description: memory.category ?? undefined,
    tooltip: `${memory.content}\n\n${[day(memory.createdAt), ...memory.tags.map((tag) => `#${tag}`)].join("  ")}`,
    iconPath: BULLET,
    contextValue: "memoryd.memory",
    command: opening(memory),
  }));
  if (page.nextCursor) {
    const command = { title: "Search", command: "memoryd.search" };
    nodes.push({ label: "Search the older ones…", iconPath: new vscode.ThemeIcon("search"), command });
  }
  return group(`${folder}:memories`, name, folder ? "note" : "globe", nodes);
}

/** An empty group is left out. Its id keeps it folded or open through a refresh. */
function group(id: string, name: string, icon: string, children: Node[], collapsibleState = Expanded): Node[] {
  const node = { id, label: label(name), iconPath: new vscode.ThemeIcon(icon), collapsibleState, children };
  return children.length ? [node] : [];
}
