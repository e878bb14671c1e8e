// The client: typed calls, `invoke`, cancellation, progress and events.

import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { CancellationTokenSource } from "vscode-jsonrpc/node";
import { Keeper } from "./keeper.js";
import type { Options } from "./options.js";
import type { Actions, Commands, Notifications } from "./protocol.js";

export interface Progress {
  kind: "begin" | "report" | "end";
  title?: string;
  message?: string;
  percentage?: number;
}

export interface CallOptions {
  /** Rejects the call with the signal's reason. A long command is cancelled; any other that was sent still runs. */
  signal?: AbortSignal;
  /** For the commands that take a `workDoneToken`. */
  onProgress?: (progress: Progress) => void;
}

export type ClientEvents = { [Method in keyof Notifications]: [params: Notifications[Method]] } & {
  /** Every notification, also one that only a newer daemon sends. */
  notification: [method: string, params: unknown];
  connected: [];
  disconnected: [];
};

/** Params may be left out where no field is required. */
type Arguments<Params> = {} extends Params
  ? [params?: Params, options?: CallOptions]
  : [params: Params, options?: CallOptions];

/** A client that is connected, to a daemon that is started if need be. */
export async function connect(options: Options = {}): Promise<Client> {
  const client = new Client(options);
  await client.connect();
  return client;
}

/** It connects at its first call, and from then on keeps the process alive until it is closed. */
export class Client extends EventEmitter<ClientEvents> {
  readonly #keeper: Keeper;
  readonly #progress = new Map<string, (progress: Progress) => void>();

  constructor(options: Options = {}) {
    super();
    // Listeners run on a stack of their own, so what they throw is neither swallowed nor taken for a broken connection.
    this.#keeper = new Keeper(options, {
      notified: (method, params) => queueMicrotask(() => this.#notify(method, params)),
      changed: (state) => queueMicrotask(() => this.emit(state)),
    });
  }

  /** The folder that holds this client's daemon. */
  get home(): string {
    return this.#keeper.home;
  }

  async connect(): Promise<void> {
    await this.#keeper.link();
  }

  call<Method extends keyof Commands>(
    method: Method,
    ...[params, options]: Arguments<Commands[Method]["params"]>
  ): Promise<Commands[Method]["result"]> {
    return this.invoke(method, params, options);
  }

  /** A command, by its name under `host_bridge_action`. */
  action<Action extends keyof Actions>(
    action: Action,
    ...[params, options]: Arguments<Actions[Action]["params"]>
  ): Promise<Actions[Action]["result"]> {
    return this.invoke("host_bridge_action", { action, params }, options);
  }

  /** Any command, shaped like Tauri's `invoke`. It is bound, so it can be handed on by itself. */
  readonly invoke = async <T = unknown>(command: string, args?: object, options: CallOptions = {}): Promise<T> => {
    const { signal, onProgress } = options;
    signal?.throwIfAborted();
    const source = new CancellationTokenSource();
    const workDoneToken = onProgress ? randomUUID() : "";
    if (onProgress) {
      this.#progress.set(workDoneToken, onProgress);
      args = withToken(command, args, workDoneToken);
    }
    let abort = () => {};
    try {
      return await new Promise<T>((resolve, reject) => {
        abort = () => {
          reject(signal?.reason);
          source.cancel();
        };
        signal?.addEventListener("abort", abort);
        this.#keeper.request(command, args ?? {}, source.token).then((result) => resolve(result as T), reject);
      });
    } finally {
      signal?.removeEventListener("abort", abort);
      this.#progress.delete(workDoneToken);
    }
  };

  /** Hang up for good. The daemon goes on running. */
  close(): Promise<void> {
    return this.#keeper.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #notify(method: string, params: any): void {
    if (method === "$/progress") this.#progress.get(params.token)?.(params.value);
    this.emit("notification", method, params);
    this.emit(method as keyof Notifications, params);
  }
}

function withToken(command: string, args: any, workDoneToken: string): object {
  return command === "host_bridge_action"
    ? { ...args, params: { ...args?.params, workDoneToken } }
    : { ...args, workDoneToken };
}
