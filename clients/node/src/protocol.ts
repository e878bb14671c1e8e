// Written by scripts/generate. Change its sources, not this file.

/** The params and the result of each command. */
export interface Commands {
  /**
   * Store a memory. With an `id`, it replaces the memory that has it. Without one, the text of an active memory in the
   * same place is a `duplicate`. The memories that `supersedes` names are hidden, and can be restored. So is one that
   * the new text clearly replaces. `redacted` counts the secrets that were taken out.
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
  /** List memories, newest first. Pass `nextCursor` as `cursor` until it is null. A page ends early at 16 MiB. */
  agent_memory_list: { params: ListParams; result: Page };
  /** Count the active memories that a read of this place sees: in all, by tag and by project. */
  agent_memory_stats: { params: Placed; result: Stats };
  /**
   * Have `agent_memory_changed` sent for this place, starting after the clock `since` if one is given. A subscription
   * that names no partition follows the caller's own through sign-ins and new bindings.
   */
  agent_memory_subscribe: { params: SubscribeParams; result: Subscribed };
  /** End the subscription that was made with the same place. */
  agent_memory_unsubscribe: { params: Placed; result: SubscriptionId };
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
   * arrives gets a new one. Without `ids`, open projects and workspace files go along. For the owner only.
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
   * Delete a domain. If it holds memories or workspace files, that is a `conflict` unless `moveTo` names a partition
   * for them or `clear` is true. Its runs end, and its clients fall back to their isolated partitions. For the owner
   * only.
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
   * Make this registered connection an MCP server, whose only root is the project that holds `folder`. The user's home
   * and the folders above it are no project. `memoryd mcp` sends this.
   */
  agent_mcp_open: { params: FolderParams; result: McpOpened };
  /**
   * Handle one event of a coding agent's conversation, on a registered connection: the brief at `start` and `restart`,
   * context and capture at `prompt`, capture at `stop`. What the conversation was given before is left out. A long text
   * is put on disk, and captured right after the answer. `memoryd hook` sends this.
   */
  agent_hook_event: { params: HookParams; result: HookAnswer };
  /** Handle the events that hooks left in the spool because the daemon did not answer in time. */
  agent_hook_drain: { params: NoParams; result: Empty };
  /**
   * Capture a message of a past conversation into the project of `folder`, which need no longer exist. Sending it again
   * adds nothing. `memoryd ingest` sends this. For the owner only.
   */
  agent_transcript_message: { params: PastParams; result: Captured };
  /**
   * Keep the sentences of a message that will matter later; often there are none. They go to the named project, or are
   * global if there is none or they say that they hold everywhere. Give `timestamp` for past dialog: capturing it again
   * then adds nothing, and brings back nothing that was since deleted, archived or superseded.
   */
  agent_memory_capture_dialog: { params: DialogParams; result: Captured };
  /**
   * Keep an event. By its `type`, `data` needs `task`, `feature`, `decision`, `preference`, `error` or `milestone`. It
   * may hold `description`, `solution` and `tags`; other keys become metadata. The same event within the configured
   * window is kept once.
   */
  agent_memory_capture_event: { params: EventParams; result: Captured };
  /** Show what capture would keep of a message, and store nothing. */
  agent_memory_extract: { params: ExtractParams; result: Extracted };
  /**
   * Ask the upstream model, with the memories that bear on the user's last message. What is worth keeping of that
   * message and of the answer is captured.
   */
  host_bridge_chat: { params: ChatParams; result: Answer };
  /**
   * Have the upstream model write a commit message for a diff, with the memories that bear on commit messages and on
   * the changed files. Its subject is captured as a completed task.
   */
  host_bridge_summarize_commit: { params: CommitParams; result: Answer };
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
   * Register a client for HTTP, and give it a token in place of its last. The listener starts, and stays on at the same
   * port while any client has a token. The token is shown this once. With it the client is confined to its partition,
   * and may name only the folders in `roots`; if there is just one, the proxy recalls that project too. For the owner
   * only.
   */
  host_bridge_token: { params: TokenParams; result: Token };
  /** End a client's token. Its memories and its binding stay. `revoked` is false if it had none. For the owner only. */
  host_bridge_revoke_token: { params: RevokeParams; result: Revoked };
  /** List the clients that have a token. For the owner only. */
  host_bridge_tokens: { params: NoParams; result: Tokens };
  /**
   * Start the HTTP listener, and give a link that signs one browser tab in to the page as the owner, once. For the
   * owner only.
   */
  memoryd_page_link: { params: NoParams; result: PageLink };
  /**
   * Give each project a name to show: its repository's, else its folder's, else its id. Two may share a name. For the
   * owner only.
   */
  project_names: { params: ProjectNamesParams; result: ProjectNames };
  /**
   * List the pairs that await review, newest first. In each, the newer memory may replace the older; both are active,
   * and a search puts the newer first.
   */
  agent_memory_pairs: { params: PairsParams; result: Pairs };
  /**
   * Say which memory of a pair to `keep`. The other is superseded, and can be restored. With `both`, they rank on their
   * own again, and are never paired anew.
   */
  agent_memory_settle_pair: { params: SettleParams; result: Settled };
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
  /**
   * Set the status of a step in the workflow table, or add the step. It is a `conflict` if `step` could mean several
   * rows; the error lists their full names, such as `Backend / Tests`.
   */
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
  /**
   * Exchange the signed-in user's changes with a folder or a bucket. `remote` takes the place of the one that is set
   * up, for this call. `dryRun` gives the counts, and changes neither the memories nor the remote. For the owner only.
   */
  agent_memory_sync: { params: SyncParams; result: Synced };
  /**
   * Check a remote and keep it, with its credentials, in a private file. Someone who is signed out is signed in as
   * `userId`, else as the remote's one user, else as a new one, and brings the anonymous profile along unless `migrate`
   * is false. If the remote has several users, that is a `conflict` which names them. No memory travels yet. For the
   * owner only.
   */
  agent_memory_sync_setup: { params: SyncSetupParams; result: SyncSetUp };
  /**
   * Say how sync is set up, how the last one went, and what the remote's `meta.json` holds. It gives no key. For the
   * owner only.
   */
  agent_memory_sync_status: { params: SyncStatusParams; result: SyncStatus };
  /**
   * Drop what `agent_memory_sync_setup` stored, so that the config applies again. Memories and the remote stay. For the
   * owner only.
   */
  agent_memory_sync_forget: { params: NoParams; result: SyncStatus };
  /**
   * Write one partition, or all, to a private file. JSON Lines holds every field and can be imported; Markdown is for
   * reading. A file that is there already is replaced once the new one is whole. For the owner only.
   */
  agent_memory_export: { params: TransferParams; result: Exported };
  /**
   * Read an export, mem0's JSON, the MCP memory server's file, or Markdown notes. Each record goes into `memoryScope`,
   * else the partition that it names, else the caller's. One that is older than the stored memory goes into its
   * history. Importing twice adds nothing, so an import that was cancelled can be run again. For the owner only.
   */
  agent_memory_import: { params: TransferParams; result: Imported };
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
  "memory.capture_dialog": Commands["agent_memory_capture_dialog"];
  "memory.capture_event": Commands["agent_memory_capture_event"];
  "memory.extract": Commands["agent_memory_extract"];
  "chat": Commands["host_bridge_chat"];
  "summarize-commit": Commands["host_bridge_summarize_commit"];
  "memory.context": Commands["agent_memory_context"];
  "memory.pairs": Commands["agent_memory_pairs"];
  "memory.settle_pair": Commands["agent_memory_settle_pair"];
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
  ["memory.capture_dialog", "agent_memory_capture_dialog"],
  ["memory.capture_event", "agent_memory_capture_event"],
  ["memory.extract", "agent_memory_extract"],
  ["chat", "host_bridge_chat"],
  ["summarize-commit", "host_bridge_summarize_commit"],
  ["memory.context", "agent_memory_context"],
  ["memory.pairs", "agent_memory_pairs"],
  ["memory.settle_pair", "agent_memory_settle_pair"],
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

export type Role = "user" | "assistant";

export type Preset = "coding" | "writing";

export type EventType = "task_completed" | "feature_implemented" | "decision_made" | "preference_expressed" | "error_resolved" | "milestone_reached";

export type StepStatus = "pending" | "in_progress" | "completed" | "skipped" | "failed";

export type Direction = "push" | "pull" | "both";

export type Format = "jsonl" | "markdown";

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
  subscription: string;
  clock: string;
  fresh: boolean;
  memoryScope: string;
}

/** `subscription` is the same whenever the same place is subscribed to. */
export interface SubscriptionId {
  subscription: string;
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

/** `files` counts the workspace files of each partition that has any, and is absent if none has. */
export interface ScopeSummary {
  scopes: ScopeCount[];
  files?: { [key: string]: number };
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

/** `count` is its active memories, and `files` its workspace files. */
export interface Domain {
  id: string;
  name: string;
  memoryScope: string;
  count: number;
  files: number;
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

/** `folder` is the agent's working folder. */
export interface FolderParams {
  folder?: string | null;
}

/** `root` is the top of the working folder's project, or null if it lies in none. */
export interface McpOpened {
  root: string | null;
}

/** `restart` is the start of a conversation that was compacted or cleared. `text` is the prompt or the answer. */
export interface HookParams {
  folder?: string | null;
  event: "prompt" | "restart" | "start" | "stop";
  sessionId?: string | null;
  /** Default: `""`. */
  text?: string;
  timestamp?: string | null;
}

/** `text` is the context to add, and is often empty. */
export interface HookAnswer {
  text: string;
}

export interface Empty {
}

export interface PastParams {
  folder?: string | null;
  role: Role;
  text: string;
  timestamp: string;
  memoryScope?: string | null;
  sessionId?: string | null;
}

/** `memories` holds the new ones only. `redacted` counts the secrets that were taken out of what was given. */
export interface Captured {
  memories: Memory[];
  redacted: number;
}

export interface DialogParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  role: Role;
  content: string;
  level?: Level | null;
  /** Default: `"coding"`. */
  preset?: Preset;
  timestamp?: string | null;
}

export interface EventParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  type: EventType;
  data: { [key: string]: unknown };
  level?: Level | null;
  timestamp?: string | null;
}

export interface ExtractParams {
  content: string;
  /** Default: `"user"`. */
  role?: Role;
  /** Default: `"coding"`. */
  preset?: Preset;
}

export interface Extracted {
  candidates: Extract[];
  redacted: number;
}

/** `everywhere` says that it is a preference for all projects. */
export interface Extract {
  content: string;
  title: string;
  category: string;
  confidence: number;
  tags: string[];
  everywhere: boolean;
}

/** `messages` is the conversation so far, in OpenAI's format. `message` is added to it as the user's. */
export interface ChatParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  model?: string | null;
  /** Default: `{}`. */
  options?: { [key: string]: unknown };
  /** Default: `""`. */
  message?: string;
  /** Default: `[]`. */
  messages?: { [key: string]: unknown }[];
}

/**
 * `message` is the upstream's whole message, with any tool calls, and `content` its text. `recalled` names the memories
 * that went into the prompt, and `captured` holds the new ones.
 */
export interface Answer {
  content: string;
  message: { [key: string]: unknown };
  model: string | null;
  usage: { [key: string]: unknown } | null;
  recalled: string[];
  captured: Memory[];
}

/** `message` is the author's draft or hint. */
export interface CommitParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  model?: string | null;
  /** Default: `{}`. */
  options?: { [key: string]: unknown };
  diff: string;
  /** Default: `""`. */
  message?: string;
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

export interface TokenParams {
  clientId: string;
  /** Default: `[]`. */
  roots?: string[];
}

/** `baseUrl` is what an OpenAI client takes as its base URL, and `rpcUrl` takes JSON-RPC requests. */
export interface Token {
  token: string;
  baseUrl: string;
  rpcUrl: string;
}

export interface RevokeParams {
  clientId: string;
}

export interface Revoked {
  revoked: boolean;
}

/** `baseUrl` is null while the listener is off, and `problem` says why if it should be on. */
export interface Tokens {
  tokens: TokenInfo[];
  baseUrl: string | null;
  problem: string | null;
}

export interface TokenInfo {
  clientId: string;
  roots: string[];
  createdAt: string;
}

export interface PageLink {
  url: string;
  expiresAt: string;
}

export interface ProjectNamesParams {
  projectIds: string[];
}

export interface ProjectNames {
  names: { [key: string]: string };
}

export interface PairsParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  /** Default: `50`. */
  limit?: number;
}

/** `total` counts the pairs beyond `limit` too. */
export interface Pairs {
  pairs: Pair[];
  total: number;
}

/** `likelihood`, from 0 to 1, is that of the newer memory replacing the older. */
export interface Pair {
  older: Memory;
  newer: Memory;
  likelihood: number;
}

export interface SettleParams {
  memoryScope?: string | null;
  projectId?: string | null;
  root?: string | null;
  sessionId?: string | null;
  runId?: string | null;
  older: string;
  newer: string;
  keep: "both" | "newer" | "older";
}

/** `superseded` is the id of the memory that is now hidden, if any. */
export interface Settled {
  superseded: string | null;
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

export interface SyncParams {
  workDoneToken?: number | string | null;
  /** Default: `"both"`. */
  direction?: Direction;
  remote?: string | null;
  /** Default: `false`. */
  dryRun?: boolean;
}

/**
 * `pushed` and `pulled` count memories, and `conflicts` those of the pulled ones that were also changed here. The
 * `other` counts are of domains, projects and workspace files. `warnings` name what was passed over.
 */
export interface Synced {
  pushed: number;
  pulled: number;
  conflicts: number;
  otherPushed: number;
  otherPulled: number;
  warnings: string[];
}

/** An access key or an interval that is left out stays as it was, the key only for the same `endpoint`. */
export interface SyncSetupParams {
  remote: string;
  userId?: string | null;
  /** Default: `true`. */
  migrate?: boolean;
  intervalMinutes?: number | null;
  endpoint?: string | null;
  region?: string | null;
  accessKeyId?: string | null;
  secretAccessKey?: string | null;
  sessionToken?: string | null;
}

/** `adopted` says that the remote had this user already. `otherUsers` are the other ids that it has. */
export interface SyncSetUp {
  remote: string;
  userId: string;
  memoryScope: string;
  adopted: boolean;
  migrated: number;
  otherUsers: string[];
}

/** With `fetch` false, the remote is not asked. */
export interface SyncStatusParams {
  /** Default: `true`. */
  fetch?: boolean;
}

/** `lastError` is that of the latest sync, if it failed. `metaError` says why the remote could not be asked now. */
export interface SyncStatus {
  remote: string | null;
  endpoint: string | null;
  region: string | null;
  hasCredentials: boolean;
  intervalMinutes: number;
  userId: string | null;
  running: boolean;
  lastSync: string | null;
  lastResult: Synced | null;
  lastError: string | null;
  meta: RemoteMeta | null;
  metaError: string | null;
}

/** The remote's `meta.json`, as the last machine that pushed saw things. It counts memories in any state. */
export interface RemoteMeta {
  formatVersion: number;
  userId: string;
  updatedAt: string;
  totalMemories: number;
  scopes: RemoteCount[];
}

export interface RemoteCount {
  memoryScope: string;
  count: number;
}

/** `path` is absolute. With no `format`, a folder or a name that ends in `.md` means Markdown. */
export interface TransferParams {
  workDoneToken?: number | string | null;
  path: string;
  memoryScope?: string | null;
  format?: Format | null;
}

/** `count` is the memories, in any state. `files` is the workspace files. */
export interface Exported {
  count: number;
  files: number;
}

/**
 * `older` counts those of the `unchanged` records that went into a memory's history. `skipped` lists the first 10,000
 * of `skippedCount`. `scopes` says how many records each partition was given.
 */
export interface Imported {
  created: number;
  updated: number;
  unchanged: number;
  older: number;
  redacted: number;
  files: number;
  skipped: Skipped[];
  skippedCount: number;
  scopes: { [key: string]: number };
}

/** `file` is set for a note in a folder. */
export interface Skipped {
  line: number;
  reason: string;
  file: string | null;
}

/** `reset` says that the subscription now follows another partition, or that its own was renamed: read it anew. */
export interface Changed {
  subscription: string;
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
