/** The connection to memoryd: a language client that also runs the daemon's own commands. */

import * as vscode from "vscode";
import { type DocumentSelector, LanguageClient, State, type StaticFeature } from "vscode-languageclient/node";
import type { Commands } from "../../node/src/protocol";

const SETTLE_MILLISECONDS = 100;

export class Daemon implements vscode.Disposable {
  /** Why there is no connection. */
  problem: string | undefined;
  fileName = "AGENTS.md";

  private readonly changes = new vscode.EventEmitter<void>();
  private readonly log = vscode.window.createOutputChannel("memoryd", { log: true });
  private client: LanguageClient | undefined;
  private settling: NodeJS.Timeout | undefined;

  /** Fires when the connection, a memory or a memory file has changed. */
  readonly onDidChange = this.changes.event;

  get isConnected(): boolean {
    return this.client?.isRunning() ?? false;
  }

  async connect(): Promise<void> {
    await this.client?.dispose().catch(() => undefined);
    const command = vscode.workspace.getConfiguration("memoryd").get("path", "memoryd");
    const documentSelector: DocumentSelector = [];
    const client = new QuietClient(
      "memoryd",
      { command, args: ["lsp"] },
      { documentSelector, outputChannel: this.log, initializationOptions: { memoryUris: true } },
    );
    this.client = client;
    this.problem = undefined;
    client.registerFeature(this.selectMemoryFiles(client, documentSelector));
    client.onNotification("agent_memory_changed", () => this.changed());
    client.onNotification("project_memory_changed", () => this.changed());
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) {
        client.sendRequest("agent_memory_subscribe", {}).catch((error: Error) => this.log.error(error));
      }
      this.changed();
    });
    try {
      await client.start();
    } catch (error) {
      this.problem = `Could not run ${command}: ${error instanceof Error ? error.message : String(error)}`;
    }
    this.changed();
  }

  async call<M extends keyof Commands>(method: M, params: Commands[M]["params"]): Promise<Commands[M]["result"]> {
    return this.running().sendRequest(method, params);
  }

  /** Runs one of the commands behind the daemon's code actions. */
  async execute<T>(command: string, argument: object): Promise<T> {
    return this.running().sendRequest("workspace/executeCommand", { command, arguments: [argument] });
  }

  /** A burst of changes is told as one. */
  changed(): void {
    this.settling ??= setTimeout(() => {
      this.settling = undefined;
      void vscode.commands.executeCommand("setContext", "memoryd.connected", this.isConnected);
      this.changes.fire();
    }, SETTLE_MILLISECONDS);
  }

  dispose(): void {
    clearTimeout(this.settling);
    this.client?.dispose().catch(() => undefined);
    this.changes.dispose();
  }

  private running(): LanguageClient {
    if (!this.client?.isRunning()) {
      throw new Error(this.problem ?? "memoryd is not connected");
    }
    return this.client;
  }

  /** The daemon names the memory file in its greeting. Any other file's text stays in the editor. */
  private selectMemoryFiles(client: LanguageClient, selector: DocumentSelector): StaticFeature {
    return {
      fillClientCapabilities: () => undefined,
      preInitialize: () => {
        this.fileName = client.initializeResult?.capabilities.experimental.memoryFile;
        selector.splice(0, selector.length, { scheme: "file", pattern: `**/${this.fileName}` });
      },
      initialize: () => undefined,
      getState: () => ({ kind: "static" }),
      clear: () => undefined,
    };
  }
}

/** The status item and the view tell of a failure, so it needs no pop-up in every window as well. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** The folder of the file being edited, else the first one. */
export function currentFolder(): vscode.Uri | undefined {
  const edited = vscode.window.activeTextEditor?.document.uri;
  return ((edited && vscode.workspace.getWorkspaceFolder(edited)) ?? folders()[0])?.uri;
}

export function folders(): vscode.WorkspaceFolder[] {
  return (vscode.workspace.workspaceFolders ?? []).filter((folder) => folder.uri.scheme === "file");
}
