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
    /// the same place is a `duplicate`. The memories that `supersedes` names are hidden, and can be restored.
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

    /// List memories, newest first. Pass `nextCursor` as `cursor` until it is null.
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
    pub fn agent_memory_unsubscribe(&self, params: &Placed) -> Result<Empty> {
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
    /// arrives gets a new one. For the owner only.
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

    /// Delete a domain. If it holds memories, that is a `conflict` unless `moveTo` names a partition for them or
    /// `clear` is true. Its runs end, and its clients fall back to their isolated partitions. For the owner only.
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

    /// Set the status of a step in the workflow table, or add the step.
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
    ("memory.context", "agent_memory_context"),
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
    pub clock: String,
    pub fresh: bool,
    #[serde(rename = "memoryScope")]
    pub memory_scope: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Empty {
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScopeSummary {
    pub scopes: Vec<ScopeCount>,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Domain {
    pub id: String,
    pub name: String,
    #[serde(rename = "memoryScope")]
    pub memory_scope: String,
    pub count: i64,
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

/// `reset` says that the subscription now follows another partition, or that its own was renamed: read it anew.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Changed {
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
