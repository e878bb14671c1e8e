// Remembers what made a connection what it is, so that the next one can be made the same.

import { isDeepStrictEqual } from "node:util";
import { ACTIONS } from "./protocol.js";

export const REGISTER = "host_bridge_register";
export const SUBSCRIBE = "agent_memory_subscribe";
export const CHANGED = "agent_memory_changed";
const PLACE = ["memoryScope", "projectId", "root", "sessionId", "runId"];

/** What to note when the daemon answers a request. */
interface Effect {
  succeeded?(result: any): void;
  refused?(): void;
}

export class Session {
  readonly registrations = new Set<unknown>();
  readonly #subscriptions = new Map<string, { place: string; since: string }>();
  readonly #projects = new Set<string>();

  /** Note a request that is about to be sent. */
  sending(method: string, params: any): Effect {
    const command = method === "host_bridge_action" && ACTIONS.get(params?.action);
    if (command) return this.sending(command, params.params);
    if (method === REGISTER) return this.#registering(params);
    if (method === SUBSCRIBE) {
      return onPlace(params, (place, result) =>
        this.#subscriptions.set(result.subscription, { place, since: result.clock }),
      );
    }
    if (method === "agent_memory_unsubscribe")
      return { succeeded: (result) => this.#subscriptions.delete(result.subscription) };
    if (method === "project_memory_close") return onPlace(params, (place) => this.#projects.delete(place));
    const opens = method.startsWith("project_memory_") && method !== "project_memory_list";
    return opens ? onPlace(params, (place) => this.#projects.add(place)) : {};
  }

  heard(method: string, params: any): void {
    const subscription = method === CHANGED && this.#subscriptions.get(params.subscription);
    if (subscription) subscription.since = params.clock;
  }

  /** The requests that bring back the open projects and the subscriptions. */
  watches(): { method: string; params: object }[] {
    return [
      ...[...this.#projects].map((place) => ({ method: "project_memory_open", params: JSON.parse(place) })),
      ...[...this.#subscriptions.values()].map(({ place, since }) => ({
        method: SUBSCRIBE,
        params: { ...JSON.parse(place), since },
      })),
    ];
  }

  /** It counts from now on, unless it is refused, so that losing its answer cannot leave the client as the owner. */
  #registering(params: unknown): Effect {
    if ([...this.registrations].some((each) => isDeepStrictEqual(each, params))) return {};
    const copy = JSON.parse(JSON.stringify(params));
    this.registrations.add(copy);
    return { refused: () => this.registrations.delete(copy) };
  }
}

function onPlace(params: any, note: (place: string, result: any) => unknown): Effect {
  const place = JSON.stringify(Object.fromEntries(PLACE.map((name) => [name, params?.[name] ?? undefined])));
  return { succeeded: (result) => note(place, result) };
}
