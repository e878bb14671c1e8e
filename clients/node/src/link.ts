// One connection to the daemon.

import type { Socket } from "node:net";
import { setImmediate } from "node:timers/promises";
import {
  CancellationToken,
  createMessageConnection,
  ErrorCodes,
  type MessageConnection,
  ResponseError,
  SocketMessageReader,
  SocketMessageWriter,
} from "vscode-jsonrpc/node";
import { disconnected, fromWire, MemorydError } from "./errors.js";
import type { Session } from "./session.js";

/** The outcome of a request that the daemon never got, and that so has had no effect. */
export const UNSENT = Symbol("unsent");

// A message takes two turns of the event loop to get from the socket to its handler.
const QUIET_TURNS = 4;

export class Link {
  /** Settles when the connection has ended, and all that arrived on it is delivered. */
  readonly ended: Promise<void>;
  readonly #socket: Socket;
  readonly #session: Session;
  readonly #rpc: MessageConnection;
  #quietTurns = 0;

  constructor(socket: Socket, session: Session, onNotification: (method: string, params: unknown) => void) {
    const reader = new SocketMessageReader(socket);
    // The timer for half a message would repeat for ever if the daemon died there, and keep the process alive.
    reader.partialMessageTimeout = 0;
    this.#socket = socket;
    this.#session = session;
    this.#rpc = createMessageConnection(reader, new SocketMessageWriter(socket), undefined, {
      messageStrategy: {
        handleMessage: (message, next) => {
          this.#quietTurns = 0;
          return next(message);
        },
      },
    });
    this.#rpc.onNotification((method, params) => {
      session.heard(method, params);
      onNotification(method, params);
    });
    this.#rpc.onUnhandledProgress((params) => onNotification("$/progress", params));
    this.#rpc.listen();
    this.ended = new Promise((resolve) => socket.once("close", resolve)).then(() => this.#finish());
  }

  get isOpen(): boolean {
    return this.#socket.writable;
  }

  async request(method: string, params: unknown, token = CancellationToken.None): Promise<any> {
    if (!this.isOpen) return UNSENT;
    const effect = this.#session.sending(method, params);
    try {
      const result = await this.#rpc.sendRequest(method, params, token);
      effect.succeeded?.(result);
      return result;
    } catch (error) {
      if (!(error instanceof ResponseError)) throw error;
      if (error.code === ErrorCodes.PendingResponseRejected) throw disconnected();
      const unwritten = error.code === ErrorCodes.MessageWriteError;
      if (unwritten && !this.isOpen) return UNSENT;
      effect.refused?.();
      throw unwritten ? new MemorydError("badParams", `the params are not JSON: ${error.message}`) : fromWire(error);
    }
  }

  close(): void {
    this.#socket.destroy();
  }

  /** vscode-jsonrpc reports the end at once, while answers may still wait in its queue. */
  async #finish(): Promise<void> {
    for (this.#quietTurns = 0; this.#quietTurns < QUIET_TURNS; this.#quietTurns++) await setImmediate();
    this.#rpc.dispose();
  }
}
