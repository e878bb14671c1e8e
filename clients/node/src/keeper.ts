// Keeps a client connected: makes each new connection what the last one was, and brings a subscriber's daemon back.

import { existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { CancellationToken } from "vscode-jsonrpc/node";
import { disconnected, MemorydError } from "./errors.js";
import { findSocket, isListening, openSocket } from "./launch.js";
import { Link, UNSENT } from "./link.js";
import { type Options, settle } from "./options.js";
import { CHANGED, REGISTER, Session, SUBSCRIBE } from "./session.js";

/** How often in a row a daemon is started with no call asking for it. */
const MOST_RESTARTS = 3;
/** A daemon that has served this long is not crashing in a loop. */
const STEADY_MS = 60_000;
const FIRST_PAUSE_MS = 100;
const POLL_MS = 1000;
const LONGEST_PAUSE_MS = 30_000;

interface Observer {
  notified(method: string, params: unknown): void;
  changed(state: "connected" | "disconnected"): void;
}

export class Keeper {
  readonly home: string;
  readonly #command: string[];
  readonly #observer: Observer;
  readonly #session = new Session();
  readonly #closing = new AbortController();
  /** The last connection that was fit for use. It stays here after it has ended, until there is another. */
  #current?: Link;
  #newest?: Link;
  #connecting?: Promise<Link>;
  #restarts = 0;

  constructor(options: Options, observer: Observer) {
    const { home, command, registration } = settle(options);
    this.home = home;
    this.#command = command;
    this.#observer = observer;
    if (registration) this.#session.registrations.add(registration);
  }

  /** A request that could not even be sent has had no effect, so the next daemon may have it. */
  async request(method: string, params: unknown, token: CancellationToken): Promise<unknown> {
    this.#restarts = 0;
    for (let attempt = 0; attempt < 2; attempt++) {
      const link = await this.link();
      if (token.isCancellationRequested) throw new MemorydError("cancelled", "the request was cancelled");
      const result = await link.request(method, params, token);
      if (result !== UNSENT) return result;
    }
    throw disconnected();
  }

  async link(): Promise<Link> {
    this.#closing.signal.throwIfAborted();
    if (this.#current?.isOpen) return this.#current;
    return (this.#connecting ??= this.#connect().finally(() => (this.#connecting = undefined)));
  }

  async close(): Promise<void> {
    this.#closing.abort(new MemorydError("closed", "the client is closed"));
    this.#newest?.close();
    await this.#connecting?.catch(() => {});
    await this.#newest?.ended;
  }

  async #connect(): Promise<Link> {
    this.#newest?.close();
    await this.#newest?.ended;
    const path = await findSocket(this.#command, this.home);
    const link = (this.#newest = new Link(await openSocket(path), this.#session, this.#observer.notified));
    try {
      this.#closing.signal.throwIfAborted();
      await this.#restore(link);
    } catch (error) {
      link.close();
      throw error;
    }
    this.#current = link;
    this.#observer.changed("connected");
    void this.#follow(link, path);
    return link;
  }

  /** Registration goes first, and its failure is the connection's, so a confined client never comes back as the owner. */
  async #restore(link: Link): Promise<void> {
    for (const params of [...this.#session.registrations]) {
      if ((await link.request(REGISTER, params)) === UNSENT) throw disconnected();
    }
    for (const { method, params } of this.#session.watches()) {
      // A run that has ended, or a folder that is gone, is no reason to do without the rest.
      const result = await link.request(method, params).catch(() => undefined);
      if (method === SUBSCRIBE && result?.fresh) {
        this.#observer.notified(CHANGED, {
          subscription: result.subscription,
          clock: result.clock,
          memoryScope: result.memoryScope,
          change: "reset",
          ids: [],
        });
      }
    }
  }

  /** Wait for a connection to end, and then get a subscriber another. */
  async #follow(link: Link, path: string): Promise<void> {
    const began = performance.now();
    await link.ended;
    this.#observer.changed("disconnected");
    if (performance.now() - began > STEADY_MS) this.#restarts = 0;
    let pause = FIRST_PAUSE_MS;
    while (this.#session.watches().length > 0 && (await this.#sleep(pause)) && this.#current === link) {
      // A daemon that is stopped on purpose removes its socket. One that dies leaves it behind.
      const wanted = (await isListening(path)) || (existsSync(path) && this.#restarts++ < MOST_RESTARTS);
      if (wanted && (await this.link().catch(() => undefined))) return;
      pause = wanted ? Math.min(Math.max(pause, POLL_MS) * 2, LONGEST_PAUSE_MS) : POLL_MS;
    }
  }

  /** False if the client is closed meanwhile. */
  #sleep(ms: number): Promise<boolean> {
    return setTimeout(ms, true, { signal: this.#closing.signal }).catch(() => false);
  }
}
