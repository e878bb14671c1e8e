"""Records what users can hold from this release: a home, a backup, an export and a sync remote.

Run `python -m tests.formats.recording NAME` once for each release that changes a format, and never change a recording.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from tests.harness import Daemon

RECORDINGS = Path(__file__).with_name("recorded")
WORKSPACE = {"projectId": "novel"}


def fill(owner):
    owner.call("agent_memory_login", userId="42")
    domain = owner.call("private_domain_create", name="工作", id="pd_work")["memoryScope"]
    owner.call("host_bridge_bind", clientId="desk", binding="pd_work", aliases=["desk-dev"])
    owner.add("A first draft", id="full")
    owner.add(
        "使用 PostgreSQL 而非 MySQL 🐘\nSecond line",
        id="full",
        title="Database",
        tags=["db", "后端"],
        category="decision",
        source="tool",
        speaker="user",
        confidence=0.75,
        createdAt="2024-12-08T10:30:00+08:00",
        metadata={"nested": {"list": [1, 2.5, None, True]}},
        projectId="app",
        sessionId="s1",
    )
    owner.add("Only for this session", id="session", sessionId="s2")
    owner.add("The office is upstairs", id="old")
    owner.add("We work across the road", id="new", supersedes="old")
    owner.call("agent_memory_update", id=owner.add("Put away", id="archived"), state="archived")
    owner.add("Kept in the domain", id="full", memoryScope=domain)
    owner.add("A host's own", id="own", memoryScope="host:tool")
    owner.call("agent_memory_delete", id=owner.add("Erased for good", id="gone"))
    owner.call("agent_memory_capture_event", type="task_completed", data={"task": "Ship the importer"})
    owner.call("project_memory_append_entry", **WORKSPACE, section="choices", content="The narrator lies")
    owner.call("project_memory_close", **WORKSPACE)


def describe(owner):
    """All that the owner can see of a home, by partition."""
    described = {}
    for scope in (each["memoryScope"] for each in owner.call("agent_memory_scope_summary")["scopes"]):
        states = ("active", "superseded", "archived")
        pages = (owner.call("agent_memory_list", memoryScope=scope, state=state)["memories"] for state in states)
        memories = {memory["id"]: memory for page in pages for memory in page}
        histories = {id: owner.call("agent_memory_history", id=id, memoryScope=scope)["versions"] for id in memories}
        described[scope] = {
            "memories": memories,
            "history": {id: [version["content"] for version in versions] for id, versions in histories.items()},
        }
    return described


def record(folder):
    with tempfile.TemporaryDirectory() as scratch:
        daemon = Daemon(Path(scratch, "home"), Path(scratch, "models"))
        try:
            owner = daemon.connect()
            fill(owner)
            (folder / "remote").mkdir(parents=True)
            owner.call("agent_memory_sync", direction="push", remote=(folder / "remote").as_uri())
            owner.call("agent_memory_export", path=str(folder / "export.jsonl"))
            owner.call("memoryd_backup", path=str(folder / "backup.sqlite"))
            (folder / "expected.json").write_text(json.dumps(describe(owner), ensure_ascii=False, indent=1), "utf-8")
            daemon.stop()
        finally:
            daemon.close()
        left_out = shutil.ignore_patterns("daemon.*", "sync", "sync*.json", "spool")
        shutil.copytree(daemon.home, folder / "home", ignore=left_out)


if __name__ == "__main__":
    record(RECORDINGS.resolve() / sys.argv[1])
