export { Client, connect, type CallOptions, type ClientEvents, type Progress } from "./client.js";
export { MemorydError, type ErrorKind } from "./errors.js";
export type { Options } from "./options.js";
export type * from "./protocol.js";
