//! The params and results of every command.
// Written by scripts/generate. Change its sources, not this file.
#![allow(clippy::enum_variant_names, clippy::large_enum_variant, clippy::too_many_arguments, clippy::type_complexity)]
#![allow(clippy::doc_lazy_continuation, clippy::upper_case_acronyms)]

use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

use crate::{Client, Result};

impl Client {
    /// Store a memory. With an `id`, it replaces the memory that has it. Without one, the text of an active memory in
    /// the same place is a `duplicate`. The memories that `supersedes` names are hidden, and can be restored. So is one
    /// that the new text clearly replaces. `redacted` counts the secrets that were taken out.
    pub fn agent_memory_index(&self, params: &IndexParams) -> Result<Indexed> {
        self.call("agent_memory_index", params)
    }

    /// Store up to 1,000 memories, all or none. The batch's place is the default for each.
    pub fn agent_memory_index_batch(&self, params: &BatchParams) -> Result<BatchIndexed> {
        self.call("agent_memory_index_batch", params)
    }

    /// Read one memory, in any state.
    pub fn agent_memory_get(&self, params: &IdParams) -> Result<Memory> {
        self.call("agent_memory_get", params)
    }

    /// Change the given fields, and keep the rest. With `level`, the memory moves to the named project or session.
    pub fn agent_memory_update(&self, params: &UpdateParams) -> Result<Updated> {
        self.call("agent_memory_update", params)
    }

    /// Erase a memory with its history and vectors. A confined client's delete only archives it. `deleted` is false if
    /// there was no such memory.
    pub fn agent_memory_delete(&self, params: &IdParams) -> Result<Deleted> {
        self.call("agent_memory_delete", params)
    }

    /// List a memory's versions, newest first.
    pub fn agent_memory_history(&self, params: &IdParams) -> Result<History> {
        self.call("agent_memory_history", params)
    }

    /// Make a version the current, active one. With no `version`, an archived or superseded memory becomes active, and
    /// an active one goes back to what it was before its last edit.
    pub fn agent_memory_restore(&self, params: &RestoreParams) -> Result<Memory> {
        self.call("agent_memory_restore", params)
    }

    /// List memories, newest first. Pass `nextCursor` as `cursor` until it is null. A page ends early at 16 MiB.
    pub fn agent_memory_list(&self, params: &ListParams) -> Result<Page> {
        self.call("agent_memory_list", params)
    }

    /// Count the active memories that a read of this place sees: in all, by tag and by project.
    pub fn agent_memory_stats(&self, params: &Placed) -> Result<Stats> {
        self.call("agent_memory_stats", params)
    }

    /// Have `agent_memory_changed` sent for this place, starting after the clock `since` if one is given. A
    /// subscription that names no partition follows the caller's own through sign-ins and new bindings.
    pub fn agent_memory_subscribe(&self, params: &SubscribeParams) -> Result<Subscribed> {
        self.call("agent_memory_subscribe", params)
    }

    /// End the subscription that was made with the same place.
    pub fn agent_memory_unsubscribe(&self, params: &Placed) -> Result<SubscriptionId> {
        self.call("agent_memory_unsubscribe", params)
    }

    /// Find memories by meaning and keyword, best first. The query is text, never syntax; with `tags` it may be empty,
    /// which gives the newest. `since` and `until` bound `createdAt`. `memoryScopes` searches several partitions at
    /// once, for the owner only. `mode` is `keyword` until the model is ready, and `pending` counts the memories that
    /// await a vector. Hits count as accessed unless `countAccess` is false.
    pub fn agent_memory_search(&self, params: &SearchParams) -> Result<Found> {
        self.call("agent_memory_search", params)
    }

    /// Say whether search by meaning is ready. `progress` runs from 0 to 1 while the model is prepared.
    pub fn agent_memory_embedding_status(&self) -> Result<EmbeddingStatus> {
        self.call("agent_memory_embedding_status", &NoParams {})
    }

    /// Download and build the model if need be, and answer once it is ready. The owner may name a local folder with the
    /// publisher's files as `source`. The owner's cancelling stops the download; a later call resumes it.
    pub fn agent_memory_prepare_embedding(&self, params: &PrepareParams) -> Result<EmbeddingStatus> {
        self.call("agent_memory_prepare_embedding", params)
    }

    /// Choose what compares vectors. The choice lasts, and overrides the config file. For the owner only.
    pub fn agent_memory_set_backend(&self, params: &BackendParams) -> Result<EmbeddingStatus> {
        self.call("agent_memory_set_backend", params)
    }

    /// Count the memories of every partition that holds any. A confined client sees its own only.
    pub fn agent_memory_scope_summary(&self) -> Result<ScopeSummary> {
        self.call("agent_memory_scope_summary", &NoParams {})
    }

    /// Erase a partition's memories with their history and vectors. Its domains are partitions of their own, and stay.
    /// A confined client may clear its `host:` partition, but none that it is bound to.
    pub fn agent_memory_clear_scope(&self, params: &ClearParams) -> Result<Cleared> {
        self.call("agent_memory_clear_scope", params)
    }

    /// Move some or all memories of one partition to another, with their history. Where an id is taken, the memory that
    /// arrives gets a new one. Without `ids`, open projects and workspace files go along. For the owner only.
    pub fn agent_memory_move(&self, params: &MoveParams) -> Result<Moved> {
        self.call("agent_memory_move", params)
    }

    /// Derive the keyword index and the counts of one partition, or all, from the text again, and embed it anew. For
    /// the owner only.
    pub fn agent_memory_rebuild(&self, params: &RebuildParams) -> Result<ScopeSummary> {
        self.call("agent_memory_rebuild", params)
    }

    /// Make a folder part of a project, as after moving it. What was stored for either is then seen from both. For the
    /// owner only.
    pub fn project_link(&self, params: &LinkParams) -> Result<Linked> {
        self.call("project_link", params)
    }

    /// Say which partition and project a request with this place would use, and why.
    pub fn agent_memory_whoami(&self, params: &Placed) -> Result<Identity> {
        self.call("agent_memory_whoami", params)
    }

    /// Sign the whole daemon in. `migrate` hands the anonymous profile and its domains to the user, with their history,
    /// bindings and runs, all or nothing. For the owner only.
    pub fn agent_memory_login(&self, params: &LoginParams) -> Result<LoggedIn> {
        self.call("agent_memory_login", params)
    }

    /// Go back to the anonymous profile. The user's memories stay where they are. For the owner only.
    pub fn agent_memory_logout(&self) -> Result<LoggedOut> {
        self.call("agent_memory_logout", &NoParams {})
    }

    /// Add a private domain, which is a partition of its own under the current account. For the owner only.
    pub fn private_domain_create(&self, params: &DomainCreateParams) -> Result<Domain> {
        self.call("private_domain_create", params)
    }

    /// List the current account's domains, oldest first. For the owner only.
    pub fn private_domain_list(&self) -> Result<Domains> {
        self.call("private_domain_list", &NoParams {})
    }

    /// Change a domain's name. Its id and its partition stay. For the owner only.
    pub fn private_domain_rename(&self, params: &DomainRenameParams) -> Result<Domain> {
        self.call("private_domain_rename", params)
    }

    /// Delete a domain. If it holds memories or workspace files, that is a `conflict` unless `moveTo` names a partition
    /// for them or `clear` is true. Its runs end, and its clients fall back to their isolated partitions. For the owner
    /// only.
    pub fn private_domain_delete(&self, params: &DomainDeleteParams) -> Result<DomainDeleted> {
        self.call("private_domain_delete", params)
    }

    /// Confine this connection, for good, to the client's partition. With `roots`, it may name only those folders and
    /// what lies in them.
    pub fn host_bridge_register(&self, params: &RegisterParams) -> Result<ClientScope> {
        self.call("host_bridge_register", params)
    }

    /// Bind a client to the owner's partition (`__works_root__`) or a domain, or isolate it (null), from its next
    /// request on. `aliases` replaces the list of other client ids that share the binding. For the owner only.
    pub fn host_bridge_bind(&self, params: &BindParams) -> Result<ClientScope> {
        self.call("host_bridge_bind", params)
    }

    /// List every client that has registered or been bound. For the owner only.
    pub fn host_bridge_clients(&self) -> Result<Clients> {
        self.call("host_bridge_clients", &NoParams {})
    }

    /// Run the command that has this action name, in the caller's partition, and give its result.
    pub fn host_bridge_action(&self, params: &ActionParams) -> Result<Value> {
        self.call("host_bridge_action", params)
    }

    /// Freeze a partition for every call that carries the `runId`: the private domain's, else that of the MCP client's
    /// binding, else the owner's own. A run outlives a restart, and follows its partition through a migration. For the
    /// owner only.
    pub fn agent_run_start(&self, params: &RunStartParams) -> Result<Run> {
        self.call("agent_run_start", params)
    }

    /// End a run. What it stored stays. For the owner only.
    pub fn agent_run_end(&self, params: &RunEndParams) -> Result<Run> {
        self.call("agent_run_end", params)
    }

    /// Make this registered connection an MCP server, whose only root is the project that holds `folder`. The user's
    /// home and the folders above it are no project. `memoryd mcp` sends this.
    pub fn agent_mcp_open(&self, params: &FolderParams) -> Result<McpOpened> {
        self.call("agent_mcp_open", params)
    }

    /// Handle one event of a coding agent's conversation, on a registered connection: the brief at `start` and
    /// `restart`, context and capture at `prompt`, capture at `stop`. What the conversation was given before is left
    /// out. A long text is put on disk, and captured right after the answer. `memoryd hook` sends this.
    pub fn agent_hook_event(&self, params: &HookParams) -> Result<HookAnswer> {
        self.call("agent_hook_event", params)
    }

    /// Handle the events that hooks left in the spool because the daemon did not answer in time.
    pub fn agent_hook_drain(&self) -> Result<Empty> {
        self.call("agent_hook_drain", &NoParams {})
    }

    /// Capture a message of a past conversation into the project of `folder`, which need no longer exist. Sending it
    /// again adds nothing. `memoryd ingest` sends this. For the owner only.
    pub fn agent_transcript_message(&self, params: &PastParams) -> Result<Captured> {
        self.call("agent_transcript_message", params)
    }

    /// Keep the sentences of a message that will matter later; often there are none. They go to the named project, or
    /// are global if there is none or they say that they hold everywhere. Give `timestamp` for past dialog: capturing
    /// it again then adds nothing, and brings back nothing that was since deleted, archived or superseded.
    pub fn agent_memory_capture_dialog(&self, params: &DialogParams) -> Result<Captured> {
        self.call("agent_memory_capture_dialog", params)
    }

    /// Keep an event. By its `type`, `data` needs `task`, `feature`, `decision`, `preference`, `error` or `milestone`.
    /// It may hold `description`, `solution` and `tags`; other keys become metadata. The same event within the
    /// configured window is kept once.
    pub fn agent_memory_capture_event(&self, params: &EventParams) -> Result<Captured> {
        self.call("agent_memory_capture_event", params)
    }

    /// Show what capture would keep of a message, and store nothing.
    pub fn agent_memory_extract(&self, params: &ExtractParams) -> Result<Extracted> {
        self.call("agent_memory_extract", params)
    }

    /// Ask the upstream model, with the memories that bear on the user's last message. What is worth keeping of that
    /// message and of the answer is captured.
    pub fn host_bridge_chat(&self, params: &ChatParams) -> Result<Answer> {
        self.call("host_bridge_chat", params)
    }

    /// Have the upstream model write a commit message for a diff, with the memories that bear on commit messages and on
    /// the changed files. Its subject is captured as a completed task.
    pub fn host_bridge_summarize_commit(&self, params: &CommitParams) -> Result<Answer> {
        self.call("host_bridge_summarize_commit", params)
    }

    /// Give the memories that bear on `query`, dated, within `maxTokens`, and fenced as `<memoryd-context>`, which no
    /// stored text can close. An empty query gives the opening brief: standing preferences, constraints and workflow
    /// state. With no project or session named, only global memories are used. What is returned counts as accessed.
    pub fn agent_memory_context(&self, params: &ContextParams) -> Result<Context> {
        self.call("agent_memory_context", params)
    }

    /// Describe the running daemon. For the owner only.
    pub fn memoryd_status(&self) -> Result<DaemonStatus> {
        self.call("memoryd_status", &NoParams {})
    }

    /// Check the database, its rolling backup, the backend and the model. Damaged terms and vectors are made anew. For
    /// the owner only.
    pub fn memoryd_check(&self) -> Result<Checks> {
        self.call("memoryd_check", &NoParams {})
    }

    /// Write a consistent copy of the live store, with the daemon's own workspace files, to a new file. For the owner
    /// only.
    pub fn memoryd_backup(&self, params: &BackupParams) -> Result<BackedUp> {
        self.call("memoryd_backup", params)
    }

    /// Register a client for HTTP, and give it a token in place of its last. The listener starts, and stays on at the
    /// same port while any client has a token. The token is shown this once. With it the client is confined to its
    /// partition, and may name only the folders in `roots`; if there is just one, the proxy recalls that project too.
    /// For the owner only.
    pub fn host_bridge_token(&self, params: &TokenParams) -> Result<Token> {
        self.call("host_bridge_token", params)
    }

    /// End a client's token. Its memories and its binding stay. `revoked` is false if it had none. For the owner only.
    pub fn host_bridge_revoke_token(&self, params: &RevokeParams) -> Result<Revoked> {
        self.call("host_bridge_revoke_token", params)
    }

    /// List the clients that have a token. For the owner only.
    pub fn host_bridge_tokens(&self) -> Result<Tokens> {
        self.call("host_bridge_tokens", &NoParams {})
    }

    /// Start the HTTP listener, and give a link that signs one browser tab in to the page as the owner, once. For the
    /// owner only.
    pub fn memoryd_page_link(&self) -> Result<PageLink> {
        self.call("memoryd_page_link", &NoParams {})
    }

    /// Give each project a name to show: its repository's, else its folder's, else its id. Two may share a name. For
    /// the owner only.
    pub fn project_names(&self, params: &ProjectNamesParams) -> Result<ProjectNames> {
        self.call("project_names", params)
    }

    /// List the pairs that await review, newest first. In each, the newer memory may replace the older; both are
    /// active, and a search puts the newer first.
    pub fn agent_memory_pairs(&self, params: &PairsParams) -> Result<Pairs> {
        self.call("agent_memory_pairs", params)
    }

    /// Say which memory of a pair to `keep`. The other is superseded, and can be restored. With `both`, they rank on
    /// their own again, and are never paired anew.
    pub fn agent_memory_settle_pair(&self, params: &SettleParams) -> Result<Settled> {
        self.call("agent_memory_settle_pair", params)
    }

    /// Watch and index a project's memory file, and those nested in it, from now on and across restarts. It writes
    /// nothing. This connection gets `project_memory_changed` after every change. `root` selects a worktree's file; a
    /// `projectId` with no root has a workspace file in the home. Every command below opens the project if need be.
    pub fn project_memory_open(&self, params: &Placed) -> Result<ProjectPath> {
        self.call("project_memory_open", params)
    }

    /// Stop watching a project, and take its text out of search once no other connection has it open. The file stays.
    pub fn project_memory_close(&self, params: &Placed) -> Result<ProjectPath> {
        self.call("project_memory_close", params)
    }

    /// List the open projects of a partition. A confined client sees those within its roots.
    pub fn project_memory_list(&self, params: &Placed) -> Result<OpenProjects> {
        self.call("project_memory_list", params)
    }

    /// Create the file, or add the managed sections that it lacks. Nothing is replaced. Once the owner has done this in
    /// a root, captured preferences and choices are appended to its file.
    pub fn project_memory_init(&self, params: &InitParams) -> Result<Revised> {
        self.call("project_memory_init", params)
    }

    /// Read the file as it is on disk. Lines count from 1. A missing file reads as an empty one.
    pub fn project_memory_get(&self, params: &Placed) -> Result<ProjectMemory> {
        self.call("project_memory_get", params)
    }

    /// Add an entry to `preferences`, `choices` or any heading, which is created if it is missing.
    pub fn project_memory_append_entry(&self, params: &AppendEntryParams) -> Result<EntryWritten> {
        self.call("project_memory_append_entry", params)
    }

    /// Replace an entry's content, which gives it a new id. A `revision` that is out of date is a conflict.
    pub fn project_memory_update_entry(&self, params: &UpdateEntryParams) -> Result<EntryWritten> {
        self.call("project_memory_update_entry", params)
    }

    /// Remove an entry. A `revision` that is out of date is a conflict.
    pub fn project_memory_remove_entry(&self, params: &EntryParams) -> Result<Revised> {
        self.call("project_memory_remove_entry", params)
    }

    /// Set the status of a step in the workflow table, or add the step. It is a `conflict` if `step` could mean several
    /// rows; the error lists their full names, such as `Backend / Tests`.
    pub fn project_memory_update_workflow(&self, params: &WorkflowParams) -> Result<Revised> {
        self.call("project_memory_update_workflow", params)
    }

    /// Add a dated snapshot of parameters.
    pub fn project_memory_record_params(&self, params: &RecordParams) -> Result<Revised> {
        self.call("project_memory_record_params", params)
    }

    /// Give the file as Markdown for a prompt, within a budget. Preferences, choices and steps go first.
    pub fn project_memory_summary(&self, params: &SummaryParams) -> Result<ProjectSummary> {
        self.call("project_memory_summary", params)
    }

    /// Remove parameter snapshots from before `olderThan`, and such dated entries of the named `sections`. Nothing
    /// under a `[protected]` heading is removed.
    pub fn project_memory_prune(&self, params: &PruneParams) -> Result<Pruned> {
        self.call("project_memory_prune", params)
    }

    /// Exchange the signed-in user's changes with a folder or a bucket. `remote` takes the place of the one that is set
    /// up, for this call. `dryRun` gives the counts, and changes neither the memories nor the remote. For the owner
    /// only.
    pub fn agent_memory_sync(&self, params: &SyncParams) -> Result<Synced> {
        self.call("agent_memory_sync", params)
    }

    /// Check a remote and keep it, with its credentials, in a private file. Someone who is signed out is signed in as
    /// `userId`, else as the remote's one user, else as a new one, and brings the anonymous profile along unless
    /// `migrate` is false. If the remote has several users, that is a `conflict` which names them. No memory travels
    /// yet. For the owner only.
    pub fn agent_memory_sync_setup(&self, params: &SyncSetupParams) -> Result<SyncSetUp> {
        self.call("agent_memory_sync_setup", params)
    }

    /// Say how sync is set up, how the last one went, and what the remote's `meta.json` holds. It gives no key. For the
    /// owner only.
    pub fn agent_memory_sync_status(&self, params: &SyncStatusParams) -> Result<SyncStatus> {
        self.call("agent_memory_sync_status", params)
    }

    /// Drop what `agent_memory_sync_setup` stored, so that the config applies again. Memories and the remote stay. For
    /// the owner only.
    pub fn agent_memory_sync_forget(&self) -> Result<SyncStatus> {
        self.call("agent_memory_sync_forget", &NoParams {})
    }

    /// Write one partition, or all, to a private file. JSON Lines holds every field and can be imported; Markdown is
    /// for reading. A file that is there already is replaced once the new one is whole. For the owner only.
    pub fn agent_memory_export(&self, params: &TransferParams) -> Result<Exported> {
        self.call("agent_memory_export", params)
    }

    /// Read an export, mem0's JSON, the MCP memory server's file, or Markdown notes. Each record goes into
    /// `memoryScope`, else the partition that it names, else the caller's. One that is older than the stored memory
    /// goes into its history. Importing twice adds nothing, so an import that was cancelled can be run again. For the
    /// owner only.
    pub fn agent_memory_import(&self, params: &TransferParams) -> Result<Imported> {
        self.call("agent_memory_import", params)
    }
}

/// Each name under `host_bridge_action`, with its command.
pub const ACTIONS: &[(&str, &str)] = &[
    ("memory.index", "agent_memory_index"),
    ("memory.index_batch", "agent_memory_index_batch"),
    ("memory.get", "agent_memory_get"),
    ("memory.update", "agent_memory_update"),
    ("memory.delete", "agent_memory_delete"),
    ("memory.history", "agent_memory_history"),
    ("memory.restore", "agent_memory_restore"),
    ("memory.list", "agent_memory_list"),
    ("memory.stats", "agent_memory_stats"),
    ("memory.subscribe", "agent_memory_subscribe"),
    ("memory.unsubscribe", "agent_memory_unsubscribe"),
    ("memory.search", "agent_memory_search"),
    ("memory.scope_summary", "agent_memory_scope_summary"),
    ("memory.clear_scope", "agent_memory_clear_scope"),
    ("memory.whoami", "agent_memory_whoami"),
    ("memory.capture_dialog", "agent_memory_capture_dialog"),
    ("memory.capture_event", "agent_memory_capture_event"),
    ("memory.extract", "agent_memory_extract"),
    ("chat", "host_bridge_chat"),
    ("summarize-commit", "host_bridge_summarize_commit"),
    ("memory.context", "agent_memory_context"),
    ("memory.pairs", "agent_memory_pairs"),
    ("memory.settle_pair", "agent_memory_settle_pair"),
    ("project.open", "project_memory_open"),
    ("project.close", "project_memory_close"),
    ("project.list", "project_memory_list"),
    ("project.init", "project_memory_init"),
    ("project.get", "project_memory_get"),
    ("project.append_entry", "project_memory_append_entry"),
    ("project.update_entry", "project_memory_update_entry"),
    ("project.remove_entry", "project_memory_remove_entry"),
    ("project.update_workflow", "project_memory_update_workflow"),
    ("project.record_params", "project_memory_record_params"),
    ("project.summary", "project_memory_summary"),
    ("project.prune", "project_memory_prune"),
];

/// A notification, in its type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[serde(tag = "method", content = "params")]
pub enum Event {
    #[serde(rename = "agent_memory_changed")]
    AgentMemoryChanged(Changed),
    #[serde(rename = "project_memory_changed")]
    ProjectMemoryChanged(ProjectChanged),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IndexParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    pub content: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tags: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speaker: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    #[serde(rename = "createdAt", default, skip_serializing_if = "Option::is_none")]
    pub created_at: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub metadata: Option<BTreeMap<String, Value>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub supersedes: Option<IndexParamsSupersedes>,
}

impl IndexParams {
    /// The required fields, with all others left out.
    pub fn new(content: impl Into<String>) -> Self {
        Self {
            memory_scope: None,
            project_id: None,
            root: None,
            session_id: None,
            run_id: None,
            content: content.into(),
            id: None,
            level: None,
            title: None,
            tags: None,
            category: None,
            source: None,
            speaker: None,
            confidence: None,
            created_at: None,
            metadata: None,
            supersedes: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Indexed {
    pub id: String,
    #[serde(rename = "memoryScope")]
    pub memory_scope: String,
    pub status: IndexedStatus,
    pub redacted: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BatchParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    pub memories: Vec<IndexParams>,
}

impl BatchParams {
    /// The required fields, with all others left out.
    pub fn new(memories: Vec<IndexParams>) -> Self {
        Self {
            memory_scope: None,
            project_id: None,
            root: None,
            session_id: None,
            run_id: None,
            memories,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BatchIndexed {
    pub results: Vec<Indexed>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IdParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    pub id: String,
}

impl IdParams {
    /// The required fields, with all others left out.
    pub fn new(id: impl Into<String>) -> Self {
        Self {
            memory_scope: None,
            project_id: None,
            root: None,
            session_id: None,
            run_id: None,
            id: id.into(),
        }
    }
}

/// `captured` says that memoryd chose to keep it, not a person. `path` and `line` locate a file's text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    pub content: String,
    pub level: Level,
    #[serde(rename = "projectId")]
    pub project_id: Option<String>,
    #[serde(rename = "sessionId")]
    pub session_id: Option<String>,
    pub title: Option<String>,
    pub tags: Vec<String>,
    pub category: Option<String>,
    pub source: Source,
    pub speaker: Option<String>,
    pub confidence: f64,
    pub state: State,
    #[serde(rename = "supersededBy")]
    pub superseded_by: Option<String>,
    pub captured: bool,
    pub path: Option<String>,
    pub line: Option<i64>,
    pub metadata: BTreeMap<String, Value>,
    #[serde(rename = "createdAt")]
    pub created_at: String,
    #[serde(rename = "updatedAt")]
    pub updated_at: String,
    pub id: String,
    #[serde(rename = "memoryScope")]
    pub memory_scope: String,
    #[serde(rename = "accessCount")]
    pub access_count: i64,
    #[serde(rename = "lastAccessed")]
    pub last_accessed: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UpdateParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub title: Option<Option<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tags: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub category: Option<Option<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub speaker: Option<Option<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state: Option<State>,
    #[serde(rename = "createdAt", default, skip_serializing_if = "Option::is_none")]
    pub created_at: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub metadata: Option<BTreeMap<String, Value>>,
}

impl UpdateParams {
    /// The required fields, with all others left out.
    pub fn new(id: impl Into<String>) -> Self {
        Self {
            memory_scope: None,
            project_id: None,
            root: None,
            session_id: None,
            run_id: None,
            id: id.into(),
            content: None,
            level: None,
            title: None,
            tags: None,
            category: None,
            source: None,
            speaker: None,
            confidence: None,
            state: None,
            created_at: None,
            metadata: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Updated {
    pub content: String,
    pub level: Level,
    #[serde(rename = "projectId")]
    pub project_id: Option<String>,
    #[serde(rename = "sessionId")]
    pub session_id: Option<String>,
    pub title: Option<String>,
    pub tags: Vec<String>,
    pub category: Option<String>,
    pub source: Source,
    pub speaker: Option<String>,
    pub confidence: f64,
    pub state: State,
    #[serde(rename = "supersededBy")]
    pub superseded_by: Option<String>,
    pub captured: bool,
    pub path: Option<String>,
    pub line: Option<i64>,
    pub metadata: BTreeMap<String, Value>,
    #[serde(rename = "createdAt")]
    pub created_at: String,
    #[serde(rename = "updatedAt")]
    pub updated_at: String,
    pub id: String,
    #[serde(rename = "memoryScope")]
    pub memory_scope: String,
    #[serde(rename = "accessCount")]
    pub access_count: i64,
    #[serde(rename = "lastAccessed")]
    pub last_accessed: Option<String>,
    pub redacted: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deleted {
    pub deleted: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct History {
    pub versions: Vec<Version>,
}

/// A memory as it was after one change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub content: String,
    pub level: Level,
    #[serde(rename = "projectId")]
    pub project_id: Option<String>,
    #[serde(rename = "sessionId")]
    pub session_id: Option<String>,
    pub title: Option<String>,
    pub tags: Vec<String>,
    pub category: Option<String>,
    pub source: Source,
    pub speaker: Option<String>,
    pub confidence: f64,
    pub state: State,
    #[serde(rename = "supersededBy")]
    pub superseded_by: Option<String>,
    pub captured: bool,
    pub path: Option<String>,
    pub line: Option<i64>,
    pub metadata: BTreeMap<String, Value>,
    #[serde(rename = "createdAt")]
    pub created_at: String,
    #[serde(rename = "updatedAt")]
    pub updated_at: String,
    pub id: String,
    #[serde(rename = "memoryScope")]
    pub memory_scope: String,
    #[serde(rename = "accessCount")]
    pub access_count: i64,
    #[serde(rename = "lastAccessed")]
    pub last_accessed: Option<String>,
    pub version: String,
    pub parents: Vec<String>,
    pub change: Change,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RestoreParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
}

impl RestoreParams {
    /// The required fields, with all others left out.
    pub fn new(id: impl Into<String>) -> Self {
        Self {
            memory_scope: None,
            project_id: None,
            root: None,
            session_id: None,
            run_id: None,
            id: id.into(),
            version: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct ListParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tags: Option<Vec<String>>,
    /// Default: `"active"`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state: Option<State>,
    /// Default: `50`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<i64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cursor: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page {
    pub memories: Vec<Memory>,
    #[serde(rename = "nextCursor")]
    pub next_cursor: Option<String>,
}

/// The fields that say where a command reads or writes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct Placed {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stats {
    #[serde(rename = "totalMemories")]
    pub total_memories: i64,
    #[serde(rename = "tagCounts")]
    pub tag_counts: BTreeMap<String, i64>,
    #[serde(rename = "projectCounts")]
    pub project_counts: BTreeMap<String, i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct SubscribeParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<String>,
}

/// `fresh` says that nothing is replayed, because `since` was absent or is no clock of this partition.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subscribed {
    pub subscription: String,
    pub clock: String,
    pub fresh: bool,
    #[serde(rename = "memoryScope")]
    pub memory_scope: String,
}

/// `subscription` is the same whenever the same place is subscribed to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SubscriptionId {
    pub subscription: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct SearchParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tags: Option<Vec<String>>,
    /// Default: `"active"`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state: Option<State>,
    /// Default: `""`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub query: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<String>,
    /// Default: `10`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<i64>,
    #[serde(rename = "memoryScopes", default, skip_serializing_if = "Option::is_none")]
    pub memory_scopes: Option<Vec<String>>,
    /// Default: `true`.
    #[serde(rename = "countAccess", default, skip_serializing_if = "Option::is_none")]
    pub count_access: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Found {
    pub results: Vec<Hit>,
    pub mode: FoundMode,
    pub pending: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub content: String,
    pub level: Level,
    #[serde(rename = "projectId")]
    pub project_id: Option<String>,
    #[serde(rename = "sessionId")]
    pub session_id: Option<String>,
    pub title: Option<String>,
    pub tags: Vec<String>,
    pub category: Option<String>,
    pub source: Source,
    pub speaker: Option<String>,
    pub confidence: f64,
    pub state: State,
    #[serde(rename = "supersededBy")]
    pub superseded_by: Option<String>,
    pub captured: bool,
    pub path: Option<String>,
    pub line: Option<i64>,
    pub metadata: BTreeMap<String, Value>,
    #[serde(rename = "createdAt")]
    pub created_at: String,
    #[serde(rename = "updatedAt")]
    pub updated_at: String,
    pub id: String,
    #[serde(rename = "memoryScope")]
    pub memory_scope: String,
    #[serde(rename = "accessCount")]
    pub access_count: i64,
    #[serde(rename = "lastAccessed")]
    pub last_accessed: Option<String>,
    pub score: f64,
    pub r#match: Match,
}

/// Why a memory was found. `meaning` is its cosine to the query and `keywords` the share of the query's words that it
/// holds, rare words counting more. `boosts` is what else added to its score, by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Match {
    pub meaning: Option<f64>,
    pub keywords: f64,
    pub boosts: BTreeMap<String, f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct NoParams {
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EmbeddingStatus {
    pub ready: bool,
    pub state: EmbeddingStatusState,
    pub model: String,
    pub dimensions: Option<i64>,
    pub backend: Backend,
    pub pending: i64,
    pub progress: Option<f64>,
    pub error: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct PrepareParams {
    #[serde(rename = "workDoneToken", default, skip_serializing_if = "Option::is_none")]
    pub work_done_token: Option<PrepareParamsWorkDoneToken>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BackendParams {
    pub backend: Backend,
}

impl BackendParams {
    /// The required fields, with all others left out.
    pub fn new(backend: Backend) -> Self {
        Self {
            backend,
        }
    }
}

/// `files` counts the workspace files of each partition that has any, and is absent if none has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScopeSummary {
    pub scopes: Vec<ScopeCount>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<BTreeMap<String, i64>>,
}

/// `count` is the active memories; `inactive` the archived and superseded ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScopeCount {
    #[serde(rename = "memoryScope")]
    pub memory_scope: String,
    pub count: i64,
    pub inactive: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClearParams {
    #[serde(rename = "memoryScope")]
    pub memory_scope: String,
}

impl ClearParams {
    /// The required fields, with all others left out.
    pub fn new(memory_scope: impl Into<String>) -> Self {
        Self {
            memory_scope: memory_scope.into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cleared {
    pub deleted: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MoveParams {
    pub from: String,
    pub to: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ids: Option<Vec<String>>,
}

impl MoveParams {
    /// The required fields, with all others left out.
    pub fn new(from: impl Into<String>, to: impl Into<String>) -> Self {
        Self {
            from: from.into(),
            to: to.into(),
            ids: None,
        }
    }
}

/// `renamed` maps each id that was taken at the destination to the id that its memory has now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moved {
    pub moved: i64,
    pub renamed: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct RebuildParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinkParams {
    pub root: String,
    #[serde(rename = "projectId")]
    pub project_id: String,
}

impl LinkParams {
    /// The required fields, with all others left out.
    pub fn new(root: impl Into<String>, project_id: impl Into<String>) -> Self {
        Self {
            root: root.into(),
            project_id: project_id.into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Linked {
    #[serde(rename = "projectId")]
    pub project_id: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    #[serde(rename = "memoryScope")]
    pub memory_scope: String,
    pub role: IdentityRole,
    pub reason: String,
    #[serde(rename = "projectId")]
    pub project_id: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoginParams {
    #[serde(rename = "userId")]
    pub user_id: String,
    /// Default: `false`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub migrate: Option<bool>,
}

impl LoginParams {
    /// The required fields, with all others left out.
    pub fn new(user_id: impl Into<String>) -> Self {
        Self {
            user_id: user_id.into(),
            migrate: None,
        }
    }
}

/// `leftBehind` counts the memories that stay in the anonymous profile and its domains.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoggedIn {
    #[serde(rename = "memoryScope")]
    pub memory_scope: String,
    pub migrated: i64,
    #[serde(rename = "leftBehind")]
    pub left_behind: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoggedOut {
    #[serde(rename = "memoryScope")]
    pub memory_scope: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DomainCreateParams {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

impl DomainCreateParams {
    /// The required fields, with all others left out.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            id: None,
        }
    }
}

/// `count` is its active memories, and `files` its workspace files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Domain {
    pub id: String,
    pub name: String,
    #[serde(rename = "memoryScope")]
    pub memory_scope: String,
    pub count: i64,
    pub files: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Domains {
    pub domains: Vec<Domain>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DomainRenameParams {
    pub id: String,
    pub name: String,
}

impl DomainRenameParams {
    /// The required fields, with all others left out.
    pub fn new(id: impl Into<String>, name: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            name: name.into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DomainDeleteParams {
    pub id: String,
    #[serde(rename = "moveTo", default, skip_serializing_if = "Option::is_none")]
    pub move_to: Option<String>,
    /// Default: `false`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clear: Option<bool>,
}

impl DomainDeleteParams {
    /// The required fields, with all others left out.
    pub fn new(id: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            move_to: None,
            clear: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DomainDeleted {
    pub deleted: bool,
    pub moved: i64,
    pub cleared: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RegisterParams {
    #[serde(rename = "clientId")]
    pub client_id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub roots: Option<Vec<String>>,
}

impl RegisterParams {
    /// The required fields, with all others left out.
    pub fn new(client_id: impl Into<String>) -> Self {
        Self {
            client_id: client_id.into(),
            name: None,
            roots: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClientScope {
    #[serde(rename = "clientId")]
    pub client_id: String,
    #[serde(rename = "memoryScope")]
    pub memory_scope: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BindParams {
    #[serde(rename = "clientId")]
    pub client_id: String,
    pub binding: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub aliases: Option<Vec<String>>,
}

impl BindParams {
    /// The required fields, with all others left out.
    pub fn new(client_id: impl Into<String>, binding: Option<String>) -> Self {
        Self {
            client_id: client_id.into(),
            binding,
            aliases: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clients {
    pub clients: Vec<ClientInfo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClientInfo {
    #[serde(rename = "clientId")]
    pub client_id: String,
    #[serde(rename = "memoryScope")]
    pub memory_scope: String,
    pub name: Option<String>,
    pub binding: Option<String>,
    pub aliases: Vec<String>,
    pub reason: String,
    pub connected: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActionParams {
    pub action: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub params: Option<BTreeMap<String, Value>>,
}

impl ActionParams {
    /// The required fields, with all others left out.
    pub fn new(action: impl Into<String>) -> Self {
        Self {
            action: action.into(),
            params: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct RunStartParams {
    #[serde(rename = "privateDomainId", default, skip_serializing_if = "Option::is_none")]
    pub private_domain_id: Option<String>,
    #[serde(rename = "mcpClientId", default, skip_serializing_if = "Option::is_none")]
    pub mcp_client_id: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    #[serde(rename = "runId")]
    pub run_id: String,
    #[serde(rename = "memoryScope")]
    pub memory_scope: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunEndParams {
    #[serde(rename = "runId")]
    pub run_id: String,
}

impl RunEndParams {
    /// The required fields, with all others left out.
    pub fn new(run_id: impl Into<String>) -> Self {
        Self {
            run_id: run_id.into(),
        }
    }
}

/// `folder` is the agent's working folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct FolderParams {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
}

/// `root` is the top of the working folder's project, or null if it lies in none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct McpOpened {
    pub root: Option<String>,
}

/// `restart` is the start of a conversation that was compacted or cleared. `text` is the prompt or the answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HookParams {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    pub event: HookParamsEvent,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    /// Default: `""`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timestamp: Option<String>,
}

impl HookParams {
    /// The required fields, with all others left out.
    pub fn new(event: HookParamsEvent) -> Self {
        Self {
            folder: None,
            event,
            session_id: None,
            text: None,
            timestamp: None,
        }
    }
}

/// `text` is the context to add, and is often empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HookAnswer {
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Empty {
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PastParams {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    pub role: Role,
    pub text: String,
    pub timestamp: String,
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
}

impl PastParams {
    /// The required fields, with all others left out.
    pub fn new(role: Role, text: impl Into<String>, timestamp: impl Into<String>) -> Self {
        Self {
            folder: None,
            role,
            text: text.into(),
            timestamp: timestamp.into(),
            memory_scope: None,
            session_id: None,
        }
    }
}

/// `memories` holds the new ones only. `redacted` counts the secrets that were taken out of what was given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Captured {
    pub memories: Vec<Memory>,
    pub redacted: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DialogParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    pub role: Role,
    pub content: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    /// Default: `"coding"`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preset: Option<Preset>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timestamp: Option<String>,
}

impl DialogParams {
    /// The required fields, with all others left out.
    pub fn new(role: Role, content: impl Into<String>) -> Self {
        Self {
            memory_scope: None,
            project_id: None,
            root: None,
            session_id: None,
            run_id: None,
            role,
            content: content.into(),
            level: None,
            preset: None,
            timestamp: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    pub r#type: EventType,
    pub data: BTreeMap<String, Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timestamp: Option<String>,
}

impl EventParams {
    /// The required fields, with all others left out.
    pub fn new(r#type: EventType, data: BTreeMap<String, Value>) -> Self {
        Self {
            memory_scope: None,
            project_id: None,
            root: None,
            session_id: None,
            run_id: None,
            r#type,
            data,
            level: None,
            timestamp: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExtractParams {
    pub content: String,
    /// Default: `"user"`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    /// Default: `"coding"`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preset: Option<Preset>,
}

impl ExtractParams {
    /// The required fields, with all others left out.
    pub fn new(content: impl Into<String>) -> Self {
        Self {
            content: content.into(),
            role: None,
            preset: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Extracted {
    pub candidates: Vec<Extract>,
    pub redacted: i64,
}

/// `everywhere` says that it is a preference for all projects.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Extract {
    pub content: String,
    pub title: String,
    pub category: String,
    pub confidence: f64,
    pub tags: Vec<String>,
    pub everywhere: bool,
}

/// `messages` is the conversation so far, in OpenAI's format. `message` is added to it as the user's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct ChatParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Default: `{}`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub options: Option<BTreeMap<String, Value>>,
    /// Default: `""`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// Default: `[]`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub messages: Option<Vec<BTreeMap<String, Value>>>,
}

/// `message` is the upstream's whole message, with any tool calls, and `content` its text. `recalled` names the
/// memories that went into the prompt, and `captured` holds the new ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub content: String,
    pub message: BTreeMap<String, Value>,
    pub model: Option<String>,
    pub usage: Option<BTreeMap<String, Value>>,
    pub recalled: Vec<String>,
    pub captured: Vec<Memory>,
}

/// `message` is the author's draft or hint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CommitParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Default: `{}`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub options: Option<BTreeMap<String, Value>>,
    pub diff: String,
    /// Default: `""`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

impl CommitParams {
    /// The required fields, with all others left out.
    pub fn new(diff: impl Into<String>) -> Self {
        Self {
            memory_scope: None,
            project_id: None,
            root: None,
            session_id: None,
            run_id: None,
            model: None,
            options: None,
            diff: diff.into(),
            message: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct ContextParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    /// Default: `""`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub query: Option<String>,
    /// Default: `800`.
    #[serde(rename = "maxTokens", default, skip_serializing_if = "Option::is_none")]
    pub max_tokens: Option<i64>,
}

/// `ids` names the memories in `text`, in its order. Both are empty when nothing is relevant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Context {
    pub text: String,
    pub ids: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DaemonStatus {
    pub version: String,
    pub pid: i64,
    pub home: String,
    pub socket: String,
    pub ephemeral: bool,
    pub connections: i64,
    #[serde(rename = "rssBytes")]
    pub rss_bytes: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checks {
    pub checks: Vec<Check>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    pub ok: bool,
    pub detail: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BackupParams {
    pub path: String,
}

impl BackupParams {
    /// The required fields, with all others left out.
    pub fn new(path: impl Into<String>) -> Self {
        Self {
            path: path.into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BackedUp {
    pub path: String,
    pub count: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TokenParams {
    #[serde(rename = "clientId")]
    pub client_id: String,
    /// Default: `[]`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub roots: Option<Vec<String>>,
}

impl TokenParams {
    /// The required fields, with all others left out.
    pub fn new(client_id: impl Into<String>) -> Self {
        Self {
            client_id: client_id.into(),
            roots: None,
        }
    }
}

/// `baseUrl` is what an OpenAI client takes as its base URL, and `rpcUrl` takes JSON-RPC requests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Token {
    pub token: String,
    #[serde(rename = "baseUrl")]
    pub base_url: String,
    #[serde(rename = "rpcUrl")]
    pub rpc_url: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RevokeParams {
    #[serde(rename = "clientId")]
    pub client_id: String,
}

impl RevokeParams {
    /// The required fields, with all others left out.
    pub fn new(client_id: impl Into<String>) -> Self {
        Self {
            client_id: client_id.into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Revoked {
    pub revoked: bool,
}

/// `baseUrl` is null while the listener is off, and `problem` says why if it should be on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tokens {
    pub tokens: Vec<TokenInfo>,
    #[serde(rename = "baseUrl")]
    pub base_url: Option<String>,
    pub problem: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TokenInfo {
    #[serde(rename = "clientId")]
    pub client_id: String,
    pub roots: Vec<String>,
    #[serde(rename = "createdAt")]
    pub created_at: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PageLink {
    pub url: String,
    #[serde(rename = "expiresAt")]
    pub expires_at: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProjectNamesParams {
    #[serde(rename = "projectIds")]
    pub project_ids: Vec<String>,
}

impl ProjectNamesParams {
    /// The required fields, with all others left out.
    pub fn new(project_ids: Vec<String>) -> Self {
        Self {
            project_ids,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProjectNames {
    pub names: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct PairsParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    /// Default: `50`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<i64>,
}

/// `total` counts the pairs beyond `limit` too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pairs {
    pub pairs: Vec<Pair>,
    pub total: i64,
}

/// `likelihood`, from 0 to 1, is that of the newer memory replacing the older.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    pub older: Memory,
    pub newer: Memory,
    pub likelihood: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SettleParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    pub older: String,
    pub newer: String,
    pub keep: SettleParamsKeep,
}

impl SettleParams {
    /// The required fields, with all others left out.
    pub fn new(older: impl Into<String>, newer: impl Into<String>, keep: SettleParamsKeep) -> Self {
        Self {
            memory_scope: None,
            project_id: None,
            root: None,
            session_id: None,
            run_id: None,
            older: older.into(),
            newer: newer.into(),
            keep,
        }
    }
}

/// `superseded` is the id of the memory that is now hidden, if any.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settled {
    pub superseded: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProjectPath {
    #[serde(rename = "projectId")]
    pub project_id: String,
    pub path: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenProjects {
    pub projects: Vec<OpenProject>,
}

/// `root` is null for a workspace file. `files` counts the nested ones too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenProject {
    #[serde(rename = "projectId")]
    pub project_id: String,
    pub path: String,
    pub root: Option<String>,
    pub files: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct InitParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub info: Option<BTreeMap<String, Value>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<InitParamsLanguage>,
}

/// `redacted` counts the secrets that were kept out of the file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Revised {
    pub revision: String,
    pub redacted: i64,
}

/// `updatedAt` is null while there is no file. `problem` says why the file cannot be written to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProjectMemory {
    #[serde(rename = "projectId")]
    pub project_id: String,
    pub path: String,
    pub revision: String,
    pub title: String,
    pub description: String,
    pub info: BTreeMap<String, Value>,
    #[serde(rename = "updatedAt")]
    pub updated_at: Option<String>,
    pub sections: Vec<ProjectSection>,
    pub workflow: Vec<WorkflowStep>,
    pub params: Vec<ParamsSnapshot>,
    pub problem: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProjectSection {
    pub name: String,
    pub kind: ProjectSectionKind,
    pub protected: bool,
    pub entries: Vec<ProjectEntry>,
    pub line: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProjectEntry {
    pub id: String,
    pub content: String,
    pub category: Option<String>,
    pub source: Option<String>,
    pub metadata: BTreeMap<String, Value>,
    pub timestamp: Option<String>,
    pub line: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkflowStep {
    pub step: String,
    pub status: StepStatus,
    pub timestamp: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ParamsSnapshot {
    pub timestamp: String,
    pub params: BTreeMap<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AppendEntryParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    pub section: String,
    pub content: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub metadata: Option<BTreeMap<String, Value>>,
    /// RFC 3339.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timestamp: Option<String>,
}

impl AppendEntryParams {
    /// The required fields, with all others left out.
    pub fn new(section: impl Into<String>, content: impl Into<String>) -> Self {
        Self {
            memory_scope: None,
            project_id: None,
            root: None,
            session_id: None,
            run_id: None,
            section: section.into(),
            content: content.into(),
            category: None,
            source: None,
            metadata: None,
            timestamp: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EntryWritten {
    pub revision: String,
    pub redacted: i64,
    pub id: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UpdateEntryParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
    pub content: String,
}

impl UpdateEntryParams {
    /// The required fields, with all others left out.
    pub fn new(id: impl Into<String>, content: impl Into<String>) -> Self {
        Self {
            memory_scope: None,
            project_id: None,
            root: None,
            session_id: None,
            run_id: None,
            id: id.into(),
            revision: None,
            content: content.into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EntryParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
}

impl EntryParams {
    /// The required fields, with all others left out.
    pub fn new(id: impl Into<String>) -> Self {
        Self {
            memory_scope: None,
            project_id: None,
            root: None,
            session_id: None,
            run_id: None,
            id: id.into(),
            revision: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkflowParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    pub step: String,
    pub status: StepStatus,
    /// RFC 3339.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timestamp: Option<String>,
}

impl WorkflowParams {
    /// The required fields, with all others left out.
    pub fn new(step: impl Into<String>, status: StepStatus) -> Self {
        Self {
            memory_scope: None,
            project_id: None,
            root: None,
            session_id: None,
            run_id: None,
            step: step.into(),
            status,
            timestamp: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    pub params: BTreeMap<String, Value>,
}

impl RecordParams {
    /// The required fields, with all others left out.
    pub fn new(params: BTreeMap<String, Value>) -> Self {
        Self {
            memory_scope: None,
            project_id: None,
            root: None,
            session_id: None,
            run_id: None,
            params,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct SummaryParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    /// Default: `2000`.
    #[serde(rename = "maxTokens", default, skip_serializing_if = "Option::is_none")]
    pub max_tokens: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProjectSummary {
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PruneParams {
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(rename = "projectId", default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(rename = "sessionId", default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(rename = "runId", default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    /// RFC 3339.
    #[serde(rename = "olderThan")]
    pub older_than: String,
    /// Default: `[]`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sections: Option<Vec<String>>,
    /// Default: `false`.
    #[serde(rename = "dryRun", default, skip_serializing_if = "Option::is_none")]
    pub dry_run: Option<bool>,
}

impl PruneParams {
    /// The required fields, with all others left out.
    pub fn new(older_than: impl Into<String>) -> Self {
        Self {
            memory_scope: None,
            project_id: None,
            root: None,
            session_id: None,
            run_id: None,
            older_than: older_than.into(),
            sections: None,
            dry_run: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pruned {
    pub removed: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct SyncParams {
    #[serde(rename = "workDoneToken", default, skip_serializing_if = "Option::is_none")]
    pub work_done_token: Option<PrepareParamsWorkDoneToken>,
    /// Default: `"both"`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub direction: Option<Direction>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remote: Option<String>,
    /// Default: `false`.
    #[serde(rename = "dryRun", default, skip_serializing_if = "Option::is_none")]
    pub dry_run: Option<bool>,
}

/// `pushed` and `pulled` count memories, and `conflicts` those of the pulled ones that were also changed here. The
/// `other` counts are of domains, projects and workspace files. `warnings` name what was passed over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Synced {
    pub pushed: i64,
    pub pulled: i64,
    pub conflicts: i64,
    #[serde(rename = "otherPushed")]
    pub other_pushed: i64,
    #[serde(rename = "otherPulled")]
    pub other_pulled: i64,
    pub warnings: Vec<String>,
}

/// An access key or an interval that is left out stays as it was, the key only for the same `endpoint`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SyncSetupParams {
    pub remote: String,
    #[serde(rename = "userId", default, skip_serializing_if = "Option::is_none")]
    pub user_id: Option<String>,
    /// Default: `true`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub migrate: Option<bool>,
    #[serde(rename = "intervalMinutes", default, skip_serializing_if = "Option::is_none")]
    pub interval_minutes: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub endpoint: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub region: Option<String>,
    #[serde(rename = "accessKeyId", default, skip_serializing_if = "Option::is_none")]
    pub access_key_id: Option<String>,
    #[serde(rename = "secretAccessKey", default, skip_serializing_if = "Option::is_none")]
    pub secret_access_key: Option<String>,
    #[serde(rename = "sessionToken", default, skip_serializing_if = "Option::is_none")]
    pub session_token: Option<String>,
}

impl SyncSetupParams {
    /// The required fields, with all others left out.
    pub fn new(remote: impl Into<String>) -> Self {
        Self {
            remote: remote.into(),
            user_id: None,
            migrate: None,
            interval_minutes: None,
            endpoint: None,
            region: None,
            access_key_id: None,
            secret_access_key: None,
            session_token: None,
        }
    }
}

/// `adopted` says that the remote had this user already. `otherUsers` are the other ids that it has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SyncSetUp {
    pub remote: String,
    #[serde(rename = "userId")]
    pub user_id: String,
    #[serde(rename = "memoryScope")]
    pub memory_scope: String,
    pub adopted: bool,
    pub migrated: i64,
    #[serde(rename = "otherUsers")]
    pub other_users: Vec<String>,
}

/// With `fetch` false, the remote is not asked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct SyncStatusParams {
    /// Default: `true`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fetch: Option<bool>,
}

/// `lastError` is that of the latest sync, if it failed. `metaError` says why the remote could not be asked now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SyncStatus {
    pub remote: Option<String>,
    pub endpoint: Option<String>,
    pub region: Option<String>,
    #[serde(rename = "hasCredentials")]
    pub has_credentials: bool,
    #[serde(rename = "intervalMinutes")]
    pub interval_minutes: f64,
    #[serde(rename = "userId")]
    pub user_id: Option<String>,
    pub running: bool,
    #[serde(rename = "lastSync")]
    pub last_sync: Option<String>,
    #[serde(rename = "lastResult")]
    pub last_result: Option<Synced>,
    #[serde(rename = "lastError")]
    pub last_error: Option<String>,
    pub meta: Option<RemoteMeta>,
    #[serde(rename = "metaError")]
    pub meta_error: Option<String>,
}

/// The remote's `meta.json`, as the last machine that pushed saw things. It counts memories in any state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RemoteMeta {
    #[serde(rename = "formatVersion")]
    pub format_version: i64,
    #[serde(rename = "userId")]
    pub user_id: String,
    #[serde(rename = "updatedAt")]
    pub updated_at: String,
    #[serde(rename = "totalMemories")]
    pub total_memories: i64,
    pub scopes: Vec<RemoteCount>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RemoteCount {
    #[serde(rename = "memoryScope")]
    pub memory_scope: String,
    pub count: i64,
}

/// `path` is absolute. With no `format`, a folder or a name that ends in `.md` means Markdown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TransferParams {
    #[serde(rename = "workDoneToken", default, skip_serializing_if = "Option::is_none")]
    pub work_done_token: Option<PrepareParamsWorkDoneToken>,
    pub path: String,
    #[serde(rename = "memoryScope", default, skip_serializing_if = "Option::is_none")]
    pub memory_scope: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub format: Option<Format>,
}

impl TransferParams {
    /// The required fields, with all others left out.
    pub fn new(path: impl Into<String>) -> Self {
        Self {
            work_done_token: None,
            path: path.into(),
            memory_scope: None,
            format: None,
        }
    }
}

/// `count` is the memories, in any state. `files` is the workspace files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exported {
    pub count: i64,
    pub files: i64,
}

/// `older` counts those of the `unchanged` records that went into a memory's history. `skipped` lists the first 10,000
/// of `skippedCount`. `scopes` says how many records each partition was given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Imported {
    pub created: i64,
    pub updated: i64,
    pub unchanged: i64,
    pub older: i64,
    pub redacted: i64,
    pub files: i64,
    pub skipped: Vec<Skipped>,
    #[serde(rename = "skippedCount")]
    pub skipped_count: i64,
    pub scopes: BTreeMap<String, i64>,
}

/// `file` is set for a note in a folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skipped {
    pub line: i64,
    pub reason: String,
    pub file: Option<String>,
}

/// `reset` says that the subscription now follows another partition, or that its own was renamed: read it anew.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Changed {
    pub subscription: String,
    pub clock: String,
    #[serde(rename = "memoryScope")]
    pub memory_scope: String,
    pub change: ChangedChange,
    pub ids: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProjectChanged {
    #[serde(rename = "projectId")]
    pub project_id: String,
    pub path: String,
    pub revision: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Eq, Hash)]
pub enum Level {
    #[serde(rename = "global")]
    Global,
    #[serde(rename = "project")]
    Project,
    #[serde(rename = "session")]
    Session,
    /// What only a newer daemon knows.
    #[serde(untagged)]
    Unrecognized(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Eq, Hash)]
pub enum Source {
    #[serde(rename = "dialog")]
    Dialog,
    #[serde(rename = "tool")]
    Tool,
    #[serde(rename = "system")]
    System,
    #[serde(rename = "user")]
    User,
    #[serde(rename = "file")]
    File,
    /// What only a newer daemon knows.
    #[serde(untagged)]
    Unrecognized(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum IndexParamsSupersedes {
    String(String),
    Array(Vec<String>),
    /// What only a newer daemon knows.
    Unrecognized(Value),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Eq, Hash)]
pub enum IndexedStatus {
    #[serde(rename = "created")]
    Created,
    #[serde(rename = "duplicate")]
    Duplicate,
    #[serde(rename = "updated")]
    Updated,
    /// What only a newer daemon knows.
    #[serde(untagged)]
    Unrecognized(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Eq, Hash)]
pub enum State {
    #[serde(rename = "active")]
    Active,
    #[serde(rename = "superseded")]
    Superseded,
    #[serde(rename = "archived")]
    Archived,
    /// What only a newer daemon knows.
    #[serde(untagged)]
    Unrecognized(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Eq, Hash)]
pub enum Change {
    #[serde(rename = "created")]
    Created,
    #[serde(rename = "updated")]
    Updated,
    #[serde(rename = "archived")]
    Archived,
    #[serde(rename = "superseded")]
    Superseded,
    #[serde(rename = "restored")]
    Restored,
    #[serde(rename = "deleted")]
    Deleted,
    /// What only a newer daemon knows.
    #[serde(untagged)]
    Unrecognized(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Eq, Hash)]
pub enum FoundMode {
    #[serde(rename = "hybrid")]
    Hybrid,
    #[serde(rename = "keyword")]
    Keyword,
    /// What only a newer daemon knows.
    #[serde(untagged)]
    Unrecognized(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Eq, Hash)]
pub enum EmbeddingStatusState {
    #[serde(rename = "building")]
    Building,
    #[serde(rename = "downloading")]
    Downloading,
    #[serde(rename = "failed")]
    Failed,
    #[serde(rename = "loading")]
    Loading,
    #[serde(rename = "missing")]
    Missing,
    #[serde(rename = "ready")]
    Ready,
    /// What only a newer daemon knows.
    #[serde(untagged)]
    Unrecognized(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Eq, Hash)]
pub enum Backend {
    #[serde(rename = "sqlite-vec")]
    SqliteVec,
    #[serde(rename = "light")]
    Light,
    /// What only a newer daemon knows.
    #[serde(untagged)]
    Unrecognized(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum PrepareParamsWorkDoneToken {
    Integer(i64),
    String(String),
    /// What only a newer daemon knows.
    Unrecognized(Value),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Eq, Hash)]
pub enum IdentityRole {
    #[serde(rename = "confined")]
    Confined,
    #[serde(rename = "owner")]
    Owner,
    /// What only a newer daemon knows.
    #[serde(untagged)]
    Unrecognized(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Eq, Hash)]
pub enum HookParamsEvent {
    #[serde(rename = "prompt")]
    Prompt,
    #[serde(rename = "restart")]
    Restart,
    #[serde(rename = "start")]
    Start,
    #[serde(rename = "stop")]
    Stop,
    /// What only a newer daemon knows.
    #[serde(untagged)]
    Unrecognized(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Eq, Hash)]
pub enum Role {
    #[serde(rename = "user")]
    User,
    #[serde(rename = "assistant")]
    Assistant,
    /// What only a newer daemon knows.
    #[serde(untagged)]
    Unrecognized(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Eq, Hash)]
pub enum Preset {
    #[serde(rename = "coding")]
    Coding,
    #[serde(rename = "writing")]
    Writing,
    /// What only a newer daemon knows.
    #[serde(untagged)]
    Unrecognized(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Eq, Hash)]
pub enum EventType {
    #[serde(rename = "task_completed")]
    TaskCompleted,
    #[serde(rename = "feature_implemented")]
    FeatureImplemented,
    #[serde(rename = "decision_made")]
    DecisionMade,
    #[serde(rename = "preference_expressed")]
    PreferenceExpressed,
    #[serde(rename = "error_resolved")]
    ErrorResolved,
    #[serde(rename = "milestone_reached")]
    MilestoneReached,
    /// What only a newer daemon knows.
    #[serde(untagged)]
    Unrecognized(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Eq, Hash)]
pub enum SettleParamsKeep {
    #[serde(rename = "both")]
    Both,
    #[serde(rename = "newer")]
    Newer,
    #[serde(rename = "older")]
    Older,
    /// What only a newer daemon knows.
    #[serde(untagged)]
    Unrecognized(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Eq, Hash)]
pub enum InitParamsLanguage {
    #[serde(rename = "en")]
    En,
    #[serde(rename = "zh")]
    Zh,
    /// What only a newer daemon knows.
    #[serde(untagged)]
    Unrecognized(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Eq, Hash)]
pub enum ProjectSectionKind {
    #[serde(rename = "choices")]
    Choices,
    #[serde(rename = "custom")]
    Custom,
    #[serde(rename = "info")]
    Info,
    #[serde(rename = "params")]
    Params,
    #[serde(rename = "preferences")]
    Preferences,
    #[serde(rename = "workflow")]
    Workflow,
    /// What only a newer daemon knows.
    #[serde(untagged)]
    Unrecognized(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Eq, Hash)]
pub enum StepStatus {
    #[serde(rename = "pending")]
    Pending,
    #[serde(rename = "in_progress")]
    InProgress,
    #[serde(rename = "completed")]
    Completed,
    #[serde(rename = "skipped")]
    Skipped,
    #[serde(rename = "failed")]
    Failed,
    /// What only a newer daemon knows.
    #[serde(untagged)]
    Unrecognized(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Eq, Hash)]
pub enum Direction {
    #[serde(rename = "push")]
    Push,
    #[serde(rename = "pull")]
    Pull,
    #[serde(rename = "both")]
    Both,
    /// What only a newer daemon knows.
    #[serde(untagged)]
    Unrecognized(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Eq, Hash)]
pub enum Format {
    #[serde(rename = "jsonl")]
    Jsonl,
    #[serde(rename = "markdown")]
    Markdown,
    /// What only a newer daemon knows.
    #[serde(untagged)]
    Unrecognized(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Eq, Hash)]
pub enum ChangedChange {
    #[serde(rename = "created")]
    Created,
    #[serde(rename = "updated")]
    Updated,
    #[serde(rename = "archived")]
    Archived,
    #[serde(rename = "superseded")]
    Superseded,
    #[serde(rename = "restored")]
    Restored,
    #[serde(rename = "deleted")]
    Deleted,
    #[serde(rename = "reset")]
    Reset,
    /// What only a newer daemon knows.
    #[serde(untagged)]
    Unrecognized(String),
}

/// Tells a field that is null from one that is absent.
#[allow(dead_code)]
fn present<'de, T: Deserialize<'de>, D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}
