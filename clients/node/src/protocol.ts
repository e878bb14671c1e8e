// Written by scripts/generate. Change its sources, not this file.

/** The params and the result of each command. */
export interface Commands {
  /**
   * Store a memory. With an `id`, it replaces the memory that has it. Without one, the text of an active memory in the
   * same place is a `duplicate`. The memories that `supersedes` names are hidden, and can be restored.
   */
  agent_memory_index: { params: IndexParams; result: Indexed };
  /** Store up to 1,000 memories, all or none. The batch's place is the default for each. */
  agent_memory_index_batch: { params: BatchParams; result: BatchIndexed };
  /** Read one memory, in any state. */
  agent_memory_get: { params: IdParams; result: Memory };
  /** Change the given fields, and keep the rest. With `level`, the memory moves to the named project or session. */
  agent_memory_update: { params: UpdateParams; result: Updated };
  /**
   * Erase a memory with its history and vectors. A confined client's delete only archives it. `deleted` is false if
   * there was no such memory.
   */
  agent_memory_delete: { params: IdParams; result: Deleted };
  /** List a memory's versions, newest first. */
  agent_memory_history: { params: IdParams; result: History };
  /**
   * Make a version the current, active one. With no `version`, an archived or superseded memory becomes active, and an
   * active one goes back to what it was before its last edit.
   */
  agent_memory_restore: { params: RestoreParams; result: Memory };
  /** List memories, newest first. Pass `nextCursor` as `cursor` until it is null. */
  agent_memory_list: { params: ListParams; result: Page };
  /** Count the active memories that a read of this place sees: in all, by tag and by project. */
  agent_memory_stats: { params: Placed; result: Stats };
  /**
   * Have `agent_memory_changed` sent for this place, starting after the clock `since` if one is given. A subscription
   * that names no partition follows the caller's own through sign-ins and new bindings.
   */
  agent_memory_subscribe: { params: SubscribeParams; result: Subscribed };
  /** End the subscription that was made with the same place. */
  agent_memory_unsubscribe: { params: Placed; result: Empty };
  /**
   * Find memories by meaning and keyword, best first. The query is text, never syntax; with `tags` it may be empty,
   * which gives the newest. `since` and `until` bound `createdAt`. `memoryScopes` searches several partitions at once,
   * for the owner only. `mode` is `keyword` until the model is ready, and `pending` counts the memories that await a
   * vector. Hits count as accessed unless `countAccess` is false.
   */
  agent_memory_search: { params: SearchParams; result: Found };
  /** Say whether search by meaning is ready. `progress` runs from 0 to 1 while the model is prepared. */
  agent_memory_embedding_status: { params: NoParams; result: EmbeddingStatus };
  /**
   * Download and build the model if need be, and answer once it is ready. The owner may name a local folder with the
   * publisher's files as `source`. The owner's cancelling stops the download; a later call resumes it.
   */
  agent_memory_prepare_embedding: { params: PrepareParams; result: EmbeddingStatus };
  /** Choose what compares vectors. The choice lasts, and overrides the config file. For the owner only. */
  agent_memory_set_backend: { params: BackendParams; result: EmbeddingStatus };
  /** Count the memories of every partition that holds any. A confined client sees its own only. */
  agent_memory_scope_summary: { params: NoParams; result: ScopeSummary };
  /**
   * Erase a partition's memories with their history and vectors. Its domains are partitions of their own, and stay. A
   * confined client may clear its `host:` partition, but none that it is bound to.
   */
  agent_memory_clear_scope: { params: ClearParams; result: Cleared };
  /**
   * Move some or all memories of one partition to another, with their history. Where an id is taken, the memory that
   * arrives gets a new one. For the owner only.
   */
  agent_memory_move: { params: MoveParams; result: Moved };
  /**
   * Derive the keyword index and the counts of one partition, or all, from the text again, and embed it anew. For the
   * owner only.
   */
  agent_memory_rebuild: { params: RebuildParams; result: ScopeSummary };
  /**
   * Make a folder part of a project, as after moving it. What was stored for either is then seen from both. For the
   * owner only.
   */
  project_link: { params: LinkParams; result: Linked };
  /** Say which partition and project a request with this place would use, and why. */
  agent_memory_whoami: { params: Placed; result: Identity };
  /**
   * Sign the whole daemon in. `migrate` hands the anonymous profile and its domains to the user, with their history,
   * bindings and runs, all or nothing. For the owner only.
   */
  agent_memory_login: { params: LoginParams; result: LoggedIn };
  /** Go back to the anonymous profile. The user's memories stay where they are. For the owner only. */
  agent_memory_logout: { params: NoParams; result: LoggedOut };
  /** Add a private domain, which is a partition of its own under the current account. For the owner only. */
  private_domain_create: { params: DomainCreateParams; result: Domain };
  /** List the current account's domains, oldest first. For the owner only. */
  private_domain_list: { params: NoParams; result: Domains };
  /** Change a domain's name. Its id and its partition stay. For the owner only. */
  private_domain_rename: { params: DomainRenameParams; result: Domain };
  /**
   * Delete a domain. If it holds memories, that is a `conflict` unless `moveTo` names a partition for them or `clear`
   * is true. Its runs end, and its clients fall back to their isolated partitions. For the owner only.
   */
  private_domain_delete: { params: DomainDeleteParams; result: DomainDeleted };
  /**
   * Confine this connection, for good, to the client's partition. With `roots`, it may name only those folders and what
   * lies in them.
   */
  host_bridge_register: { params: RegisterParams; result: ClientScope };
  /**
   * Bind a client to the owner's partition (`__works_root__`) or a domain, or isolate it (null), from its next request
   * on. `aliases` replaces the list of other client ids that share the binding. For the owner only.
   */
  host_bridge_bind: { params: BindParams; result: ClientScope };
  /** List every client that has registered or been bound. For the owner only. */
  host_bridge_clients: { params: NoParams; result: Clients };
  /** Run the command that has this action name, in the caller's partition, and give its result. */
  host_bridge_action: { params: ActionParams; result: unknown };
  /**
   * Freeze a partition for every call that carries the `runId`: the private domain's, else that of the MCP client's
   * binding, else the owner's own. A run outlives a restart, and follows its partition through a migration. For the
   * owner only.
   */
  agent_run_start: { params: RunStartParams; result: Run };
  /** End a run. What it stored stays. For the owner only. */
  agent_run_end: { params: RunEndParams; result: Run };
  /**
   * Give the memories that bear on `query`, dated, within `maxTokens`, and fenced as `<memoryd-context>`, which no
   * stored text can close. An empty query gives the opening brief: standing preferences, constraints and workflow
   * state. With no project or session named, only global memories are used. What is returned counts as accessed.
   */
  agent_memory_context: { params: ContextParams; result: Context };
  /** Describe the running daemon. For the owner only. */
  memoryd_status: { params: NoParams; result: DaemonStatus };
  /**
   * Check the database, its rolling backup, the backend and the model. Damaged terms and vectors are made anew. For the
   * owner only.
   */
  memoryd_check: { params: NoParams; result: Checks };
  /**
   * Write a consistent copy of the live store, with the daemon's own workspace files, to a new file. For the owner
   * only.
   */
  memoryd_backup: { params: BackupParams; result: BackedUp };
  /**
   * Watch and index a project's memory file, and those nested in it, from now on and across restarts. It writes
   * nothing. This connection gets `project_memory_changed` after every change. `root` selects a worktree's file; a
   * `projectId` with no root has a workspace file in the home. Every command below opens the project if need be.
   */
  project_memory_open: { params: Placed; result: ProjectPath };
  /** Stop watching a project, and take its text out of search once no other connection has it open. The file stays. */
  project_memory_close: { params: Placed; result: ProjectPath };
  /** List the open projects of a partition. A confined client sees those within its roots. */
  project_memory_list: { params: Placed; result: OpenProjects };
  /**
   * Create the file, or add the managed sections that it lacks. Nothing is replaced. Once the owner has done this in a
   * root, captured preferences and choices are appended to its file.
   */
  project_memory_init: { params: InitParams; result: Revised };
  /** Read the file as it is on disk. Lines count from 1. A missing file reads as an empty one. */
  project_memory_get: { params: Placed; result: ProjectMemory };
  /** Add an entry to `preferences`, `choices` or any heading, which is created if it is missing. */
  project_memory_append_entry: { params: AppendEntryParams; result: EntryWritten };
  /** Replace an entry's content, which gives it a new id. A `revision` that is out of date is a conflict. */
  project_memory_update_entry: { params: UpdateEntryParams; result: EntryWritten };
  /** Remove an entry. A `revision` that is out of date is a conflict. */
  project_memory_remove_entry: { params: EntryParams; result: Revised };
  /** Set the status of a step in the workflow table, or add the step. */
  project_memory_update_workflow: { params: WorkflowParams; result: Revised };
  /** Add a dated snapshot of parameters. */
  project_memory_record_params: { params: RecordParams; result: Revised };
  /** Give the file as Markdown for a prompt, within a budget. Preferences, choices and steps go first. */
  project_memory_summary: { params: SummaryParams; result: ProjectSummary };
  /**
   * Remove parameter snapshots from before `olderThan`, and such dated entries of the named `sections`. Nothing under a
   * `[protected]` heading is removed.
   */
  project_memory_prune: { params: PruneParams; result: Pruned };
}

/** The commands by their names under `host_bridge_action`. */
export interface Actions {
  "memory.index": Commands["agent_memory_index"];
  "memory.index_batch": Commands["agent_memory_index_batch"];
  "memory.get": Commands["agent_memory_get"];
  "memory.update": Commands["agent_memory_update"];
  "memory.delete": Commands["agent_memory_delete"];
  "memory.history": Commands["agent_memory_history"];
  "memory.restore": Commands["agent_memory_restore"];
  "memory.list": Commands["agent_memory_list"];
  "memory.stats": Commands["agent_memory_stats"];
  "memory.subscribe": Commands["agent_memory_subscribe"];
  "memory.unsubscribe": Commands["agent_memory_unsubscribe"];
  "memory.search": Commands["agent_memory_search"];
  "memory.scope_summary": Commands["agent_memory_scope_summary"];
  "memory.clear_scope": Commands["agent_memory_clear_scope"];
  "memory.whoami": Commands["agent_memory_whoami"];
  "memory.context": Commands["agent_memory_context"];
  "project.open": Commands["project_memory_open"];
  "project.close": Commands["project_memory_close"];
  "project.list": Commands["project_memory_list"];
  "project.init": Commands["project_memory_init"];
  "project.get": Commands["project_memory_get"];
  "project.append_entry": Commands["project_memory_append_entry"];
  "project.update_entry": Commands["project_memory_update_entry"];
  "project.remove_entry": Commands["project_memory_remove_entry"];
  "project.update_workflow": Commands["project_memory_update_workflow"];
  "project.record_params": Commands["project_memory_record_params"];
  "project.summary": Commands["project_memory_summary"];
  "project.prune": Commands["project_memory_prune"];
}

/** The params of each notification. */
export interface Notifications {
  agent_memory_changed: Changed;
  project_memory_changed: ProjectChanged;
}

export const ACTIONS: ReadonlyMap<string, keyof Commands> = new Map([
  ["memory.index", "agent_memory_index"],
  ["memory.index_batch", "agent_memory_index_batch"],
  ["memory.get", "agent_memory_get"],
  ["memory.update", "agent_memory_update"],
  ["memory.delete", "agent_memory_delete"],
  ["memory.history", "agent_memory_history"],
  ["memory.restore", "agent_memory_restore"],
  ["memory.list", "agent_memory_list"],
  ["memory.stats", "agent_memory_stats"],
  ["memory.subscribe", "agent_memory_subscribe"],
  ["memory.unsubscribe", "agent_memory_unsubscribe"],
  ["memory.search", "agent_memory_search"],
  ["memory.scope_summary", "agent_memory_scope_summary"],
  ["memory.clear_scope", "agent_memory_clear_scope"],
  ["memory.whoami", "agent_memory_whoami"],
  ["memory.context", "agent_memory_context"],
  ["project.open", "project_memory_open"],
  ["project.close", "project_memory_close"],
  ["project.list", "project_memory_list"],
  ["project.init", "project_memory_init"],
  ["project.get", "project_memory_get"],
  ["project.append_entry", "project_memory_append_entry"],
  ["project.update_entry", "project_memory_update_entry"],
  ["project.remove_entry", "project_memory_remove_entry"],
  ["project.update_workflow", "project_memory_update_workflow"],
  ["project.record_params", "project_memory_record_params"],
  ["project.summary", "project_memory_summary"],
  ["project.prune", "project_memory_prune"],
]);

/** One of these values, or one that only a newer daemon knows. */
export type Open<Known extends string> = Known | (string & {});

export type Level = "global" | "project" | "session";

export type Source = "dialog" | "tool" | "system" | "user" | "file";

export type State = "active" | "superseded" | "archived";

export type Change = "created" | "updated" | "archived" | "superseded" | "restored" | "deleted";

export type Backend = "sqlite-vec" | "light";

export type StepStatus = "pending" | "in_progress" | "completed" | "skipped" | "failed";

export interface IndexParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  content: string;
  id?: string | null;
  level?: Level | null;
  title?: string | null;
  tags?: string[] | null;
  category?: string | null;
  source?: Source | null;
  speaker?: string | null;
  confidence?: number | null;
  createdAt?: string | null;
  metadata?: { [key: string]: unknown } | null;
  supersedes?: string | string[] | null;
}

export interface Indexed {
  id: string;
  memoryScope: string;
  status: Open<"created" | "duplicate" | "updated">;
  redacted: number;
}

export interface BatchParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  memories: IndexParams[];
}

export interface BatchIndexed {
  results: Indexed[];
}

export interface IdParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  id: string;
}

/** `captured` says that memoryd chose to keep it, not a person. `path` and `line` locate a file's text. */
export interface Memory {
  content: string;
  level: Open<Level>;
  projectId: string | null;
  sessionId: string | null;
  title: string | null;
  tags: string[];
  category: string | null;
  source: Open<Source>;
  speaker: string | null;
  confidence: number;
  state: Open<State>;
  supersededBy: string | null;
  captured: boolean;
  path: string | null;
  line: number | null;
  metadata: { [key: string]: unknown };
  createdAt: string;
  updatedAt: string;
  id: string;
  memoryScope: string;
  accessCount: number;
  lastAccessed: string | null;
}

export interface UpdateParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  id: string;
  content?: string;
  level?: Level;
  title?: string | null;
  tags?: string[];
  category?: string | null;
  source?: Source;
  speaker?: string | null;
  confidence?: number;
  state?: State;
  createdAt?: string;
  metadata?: { [key: string]: unknown };
}

export interface Updated {
  content: string;
  level: Open<Level>;
  projectId: string | null;
  sessionId: string | null;
  title: string | null;
  tags: string[];
  category: string | null;
  source: Open<Source>;
  speaker: string | null;
  confidence: number;
  state: Open<State>;
  supersededBy: string | null;
  captured: boolean;
  path: string | null;
  line: number | null;
  metadata: { [key: string]: unknown };
  createdAt: string;
  updatedAt: string;
  id: string;
  memoryScope: string;
  accessCount: number;
  lastAccessed: string | null;
  redacted: number;
}

export interface Deleted {
  deleted: boolean;
}

export interface History {
  versions: Version[];
}

/** A memory as it was after one change. */
export interface Version {
  content: string;
  level: Open<Level>;
  projectId: string | null;
  sessionId: string | null;
  title: string | null;
  tags: string[];
  category: string | null;
  source: Open<Source>;
  speaker: string | null;
  confidence: number;
  state: Open<State>;
  supersededBy: string | null;
  captured: boolean;
  path: string | null;
  line: number | null;
  metadata: { [key: string]: unknown };
  createdAt: string;
  updatedAt: string;
  id: string;
  memoryScope: string;
  accessCount: number;
  lastAccessed: string | null;
  version: string;
  parents: string[];
  change: Open<Change>;
}

export interface RestoreParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  id: string;
  version?: string | null;
}

export interface ListParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  level?: Level | null;
  tags?: string[] | null;
  /** Default: `"active"`. */
  state?: State;
  /** Default: `50`. */
  limit?: number;
  cursor?: string | null;
}

export interface Page {
  memories: Memory[];
  nextCursor: string | null;
}

/** The fields that say where a command reads or writes. */
export interface Placed {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
}

export interface Stats {
  totalMemories: number;
  tagCounts: { [key: string]: number };
  projectCounts: { [key: string]: number };
}

export interface SubscribeParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  since?: string | null;
}

/** `fresh` says that nothing is replayed, because `since` was absent or is no clock of this partition. */
export interface Subscribed {
  clock: string;
  fresh: boolean;
  memoryScope: string;
}

export interface Empty {
}

export interface SearchParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  level?: Level | null;
  tags?: string[] | null;
  /** Default: `"active"`. */
  state?: State;
  /** Default: `""`. */
  query?: string;
  since?: string | null;
  until?: string | null;
  /** Default: `10`. */
  limit?: number;
  memoryScopes?: string[] | null;
  /** Default: `true`. */
  countAccess?: boolean;
}

export interface Found {
  results: Hit[];
  mode: Open<"hybrid" | "keyword">;
  pending: number;
}

export interface Hit {
  content: string;
  level: Open<Level>;
  projectId: string | null;
  sessionId: string | null;
  title: string | null;
  tags: string[];
  category: string | null;
  source: Open<Source>;
  speaker: string | null;
  confidence: number;
  state: Open<State>;
  supersededBy: string | null;
  captured: boolean;
  path: string | null;
  line: number | null;
  metadata: { [key: string]: unknown };
  createdAt: string;
  updatedAt: string;
  id: string;
  memoryScope: string;
  accessCount: number;
  lastAccessed: string | null;
  score: number;
  match: Match;
}

/**
 * Why a memory was found. `meaning` is its cosine to the query and `keywords` the share of the query's words that it
 * holds, rare words counting more. `boosts` is what else added to its score, by name.
 */
export interface Match {
  meaning: number | null;
  keywords: number;
  boosts: { [key: string]: number };
}

export type NoParams = { [key: string]: never };

export interface EmbeddingStatus {
  ready: boolean;
  state: Open<"building" | "downloading" | "failed" | "loading" | "missing" | "ready">;
  model: string;
  dimensions: number | null;
  backend: Open<Backend>;
  pending: number;
  progress: number | null;
  error: string | null;
}

export interface PrepareParams {
  workDoneToken?: number | string | null;
  source?: string | null;
}

export interface BackendParams {
  backend: Backend;
}

export interface ScopeSummary {
  scopes: ScopeCount[];
}

/** `count` is the active memories; `inactive` the archived and superseded ones. */
export interface ScopeCount {
  memoryScope: string;
  count: number;
  inactive: number;
}

export interface ClearParams {
  memoryScope: string;
}

export interface Cleared {
  deleted: number;
}

export interface MoveParams {
  from: string;
  to: string;
  ids?: string[] | null;
}

/** `renamed` maps each id that was taken at the destination to the id that its memory has now. */
export interface Moved {
  moved: number;
  renamed: { [key: string]: string };
}

export interface RebuildParams {
  memoryScope?: string | null;
}

export interface LinkParams {
  root: string;
  projectId: string;
}

export interface Linked {
  projectId: string;
}

export interface Identity {
  memoryScope: string;
  role: Open<"confined" | "owner">;
  reason: string;
  projectId: string | null;
}

export interface LoginParams {
  userId: string;
  /** Default: `false`. */
  migrate?: boolean;
}

/** `leftBehind` counts the memories that stay in the anonymous profile and its domains. */
export interface LoggedIn {
  memoryScope: string;
  migrated: number;
  leftBehind: number;
}

export interface LoggedOut {
  memoryScope: string;
}

export interface DomainCreateParams {
  name: string;
  id?: string | null;
}

export interface Domain {
  id: string;
  name: string;
  memoryScope: string;
  count: number;
}

export interface Domains {
  domains: Domain[];
}

export interface DomainRenameParams {
  id: string;
  name: string;
}

export interface DomainDeleteParams {
  id: string;
  moveTo?: string | null;
  /** Default: `false`. */
  clear?: boolean;
}

export interface DomainDeleted {
  deleted: boolean;
  moved: number;
  cleared: number;
}

export interface RegisterParams {
  clientId: string;
  name?: string | null;
  roots?: string[] | null;
}

export interface ClientScope {
  clientId: string;
  memoryScope: string;
}

export interface BindParams {
  clientId: string;
  binding: string | null;
  aliases?: string[] | null;
}

export interface Clients {
  clients: ClientInfo[];
}

export interface ClientInfo {
  clientId: string;
  memoryScope: string;
  name: string | null;
  binding: string | null;
  aliases: string[];
  reason: string;
  connected: boolean;
}

export interface ActionParams {
  action: string;
  params?: { [key: string]: unknown } | null;
}

export interface RunStartParams {
  privateDomainId?: string | null;
  mcpClientId?: string | null;
}

export interface Run {
  runId: string;
  memoryScope: string;
}

export interface RunEndParams {
  runId: string;
}

export interface ContextParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  /** Default: `""`. */
  query?: string;
  /** Default: `800`. */
  maxTokens?: number;
}

/** `ids` names the memories in `text`, in its order. Both are empty when nothing is relevant. */
export interface Context {
  text: string;
  ids: string[];
}

export interface DaemonStatus {
  version: string;
  pid: number;
  home: string;
  socket: string;
  ephemeral: boolean;
  connections: number;
  rssBytes: number;
}

export interface Checks {
  checks: Check[];
}

export interface Check {
  name: string;
  ok: boolean;
  detail: string;
}

export interface BackupParams {
  path: string;
}

export interface BackedUp {
  path: string;
  count: number;
}

export interface ProjectPath {
  projectId: string;
  path: string;
}

export interface OpenProjects {
  projects: OpenProject[];
}

/** `root` is null for a workspace file. `files` counts the nested ones too. */
export interface OpenProject {
  projectId: string;
  path: string;
  root: string | null;
  files: number;
}

export interface InitParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  title?: string | null;
  description?: string | null;
  info?: { [key: string]: unknown } | null;
  language?: "en" | "zh" | null;
}

/** `redacted` counts the secrets that were kept out of the file. */
export interface Revised {
  revision: string;
  redacted: number;
}

/** `updatedAt` is null while there is no file. `problem` says why the file cannot be written to. */
export interface ProjectMemory {
  projectId: string;
  path: string;
  revision: string;
  title: string;
  description: string;
  info: { [key: string]: unknown };
  updatedAt: string | null;
  sections: ProjectSection[];
  workflow: WorkflowStep[];
  params: ParamsSnapshot[];
  problem: string | null;
}

export interface ProjectSection {
  name: string;
  kind: Open<"choices" | "custom" | "info" | "params" | "preferences" | "workflow">;
  protected: boolean;
  entries: ProjectEntry[];
  line: number;
}

export interface ProjectEntry {
  id: string;
  content: string;
  category: string | null;
  source: string | null;
  metadata: { [key: string]: unknown };
  timestamp: string | null;
  line: number;
}

export interface WorkflowStep {
  step: string;
  status: Open<StepStatus>;
  timestamp: string | null;
}

export interface ParamsSnapshot {
  timestamp: string;
  params: { [key: string]: unknown };
}

export interface AppendEntryParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  section: string;
  content: string;
  category?: string | null;
  source?: string | null;
  metadata?: { [key: string]: unknown } | null;
  /** RFC 3339. */
  timestamp?: string | null;
}

export interface EntryWritten {
  revision: string;
  redacted: number;
  id: string;
}

export interface UpdateEntryParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  id: string;
  revision?: string | null;
  content: string;
}

export interface EntryParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  id: string;
  revision?: string | null;
}

export interface WorkflowParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  step: string;
  status: StepStatus;
  /** RFC 3339. */
  timestamp?: string | null;
}

export interface RecordParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  params: { [key: string]: unknown };
}

export interface SummaryParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  /** Default: `2000`. */
  maxTokens?: number;
}

export interface ProjectSummary {
  text: string;
}

export interface PruneParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  /** RFC 3339. */
  olderThan: string;
  /** Default: `[]`. */
  sections?: string[];
  /** Default: `false`. */
  dryRun?: boolean;
}

export interface Pruned {
  removed: string[];
}

/** `reset` says that the subscription now follows another partition, or that its own was renamed: read it anew. */
export interface Changed {
  clock: string;
  memoryScope: string;
  change: Open<"created" | "updated" | "archived" | "superseded" | "restored" | "deleted" | "reset">;
  ids: string[];
}

export interface ProjectChanged {
  projectId: string;
  path: string;
  revision: string;
}
