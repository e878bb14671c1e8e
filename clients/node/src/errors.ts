// What a call can fail with.

import type { Open } from "./protocol.js";

export type ErrorKind = Open<
  | "forbidden"
  | "notFound"
  | "conflict"
  | "limit"
  | "unavailable"
  | "storage"
  | "badRequest"
  | "unknownMethod"
  | "badParams"
  | "internal"
  | "cancelled"
  | "disconnected"
  | "closed"
  | "unknown"
>;

const KINDS = new Map<number, ErrorKind>([
  [-32700, "badRequest"],
  [-32600, "badRequest"],
  [-32601, "unknownMethod"],
  [-32602, "badParams"],
  [-32603, "internal"],
  [-32800, "cancelled"],
]);

export class MemorydError extends Error {
  override readonly name = "MemorydError";

  /** `code` is the JSON-RPC code, if the error is the daemon's answer. */
  constructor(
    readonly kind: ErrorKind,
    message: string,
    readonly code?: number,
  ) {
    super(message);
  }

  /** The same shape as the Rust client's errors have in a Tauri front end. */
  toJSON(): { kind: ErrorKind; message: string; code?: number } {
    return { kind: this.kind, message: this.message, code: this.code };
  }
}

export function fromWire(error: { code: number; message: string; data?: { kind?: string } }): MemorydError {
  return new MemorydError(KINDS.get(error.code) ?? error.data?.kind ?? "unknown", error.message, error.code);
}

export function disconnected(): MemorydError {
  const message = "the daemon went away before it answered; the request may or may not have taken effect";
  return new MemorydError("disconnected", message);
}
