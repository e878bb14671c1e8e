"""The workloads of `growth`. Each fills a new home to a size, and measures the commands that this size could slow."""

import subprocess
from pathlib import Path

from memoryd.client import Client
from scripts.benchmarks.made_up import Writer, write_lines
from scripts.benchmarks.meter import REPEATS, Meter, metered


def many_memories(meter: Meter, size: int) -> None:
    writer, once = Writer(), meter.once
    source = write_lines(meter.folder / "source.jsonl", writer.memories(size))
    assert once("Import", "agent_memory_import", path=source)["created"] == size
    meter.restart()
    once("First search", "agent_memory_search", query=writer.sentence(5))
    _reads(meter, writer, size)
    _writes(meter, writer)
    _hooks(meter, writer, _repository(meter))
    meter.measure("Subscribe, and replay everything", lambda _: _replay(meter, size))
    meter.methods.add("agent_memory_subscribe")
    once("Export", "agent_memory_export", path=str(meter.folder / "export.jsonl"))
    once("Backup", "memoryd_backup", path=str(meter.folder / "backup"))
    once("Check", "memoryd_check")
    once("Rebuild", "agent_memory_rebuild")
    anonymous = meter.call("agent_memory_whoami")["memoryScope"]
    once("Migrate by renaming", "agent_memory_login", userId="ada", migrate=True)
    remote = (meter.folder / "remote").as_uri()
    once("First sync", "agent_memory_sync", remote=remote)
    meter.call("agent_memory_index", content=writer.sentence())
    once("Sync one memory", "agent_memory_sync", remote=remote)
    meter.often("Sync status", "agent_memory_sync_status")
    meter.often(
        "Move one", "agent_memory_move", **{"from": "user:ada"}, to="user:bo", ids=lambda run: [f"m{300 + run}"]
    )
    once("Sign out", "agent_memory_logout")
    once("Move all", "agent_memory_move", **{"from": "user:ada"}, to=anonymous)
    meter.often("Sign in", "agent_memory_login", userId="bo")
    once("Migrate by merging", "agent_memory_login", userId="bo", migrate=True)
    assert once("Clear", "agent_memory_clear_scope", memoryScope="user:bo")["deleted"] >= size


def large_file(meter: Meter, size: int) -> None:
    writer, once, often, root = Writer(), meter.once, meter.often, _repository(meter)
    file = Path(root) / "AGENTS.md"
    file.write_text(writer.agents_file(size))
    once("Open", "project_memory_open", root=root)
    once("Init", "project_memory_init", root=root)
    meter.settle()
    often("Get", "project_memory_get", root=root)
    often("Summary", "project_memory_summary", root=root)
    often("List projects", "project_memory_list")
    often("Search", "agent_memory_search", root=root, query=lambda _: writer.sentence(5))
    often("Brief", "agent_memory_context", root=root)
    _hooks(meter, writer, root)
    id = once("Append an entry", "project_memory_append_entry", root=root, section="preferences", content="Tabs")["id"]
    id = once("Update an entry", "project_memory_update_entry", root=root, id=id, content="Spaces")["id"]
    once("Remove an entry", "project_memory_remove_entry", root=root, id=id)
    once("Update the workflow", "project_memory_update_workflow", root=root, step="Draft", status="completed")
    once("Record params", "project_memory_record_params", root=root, params={"seed": 8})
    once("Prune", "project_memory_prune", root=root, olderThan="2100-01-01T00:00:00Z")
    once("Capture into the file", "agent_memory_capture_dialog", root=root, role="user", content=_rule(99))
    file.write_text(f"One more line\n\n{file.read_text()}")
    once("Open after a save", "project_memory_open", root=root)
    meter.restart()
    once("Close", "project_memory_close", root=root)


def many_partitions(meter: Meter, size: int) -> None:
    writer, once, often = Writer(), meter.once, meter.often
    account = meter.call("agent_memory_whoami")["memoryScope"]
    scopes = [meter.call("private_domain_create", id=f"pd_{at}", name=f"D {at}")["memoryScope"] for at in range(size)]
    for at in range(size // 10):
        meter.call("host_bridge_bind", clientId=f"c{at}", binding=f"pd_{at}", aliases=[f"alias{at}"])
    memories = ({"content": writer.sentence(), "memoryScope": scope} for scope in scopes * 5)
    once("Import", "agent_memory_import", path=write_lines(meter.folder / "source.jsonl", memories))
    meter.restart()
    often("Write", "agent_memory_index", memoryScope=scopes[0], id=str, content=lambda _: writer.sentence())
    often("Delete", "agent_memory_delete", memoryScope=scopes[0], id=str)
    often("Search one", "agent_memory_search", memoryScope=scopes.__getitem__, query=writer.sentence(5))
    often("Summary", "agent_memory_scope_summary")
    often("List domains", "private_domain_list")
    often("List clients", "host_bridge_clients")
    often("Bind a client", "host_bridge_bind", clientId=lambda run: f"new{run}", binding="pd_1")
    often("Start a run", "agent_run_start", privateDomainId="pd_1")
    often("Create a domain", "private_domain_create", name="New")
    often("Rename a domain", "private_domain_rename", id="pd_1", name=lambda run: f"Name {run}")
    often("Delete a domain", "private_domain_delete", id=lambda run: f"pd_{10 + run}", moveTo=account)
    once("Export", "agent_memory_export", path=str(meter.folder / "export.jsonl"))
    once("Rebuild", "agent_memory_rebuild")
    once("Migrate", "agent_memory_login", userId="ada", migrate=True)
    remote = (meter.folder / "remote").as_uri()
    once("First sync", "agent_memory_sync", remote=remote)
    once("Sync with no change", "agent_memory_sync", remote=remote)


def long_history(meter: Meter, size: int) -> None:
    writer, once, often = Writer(), meter.once, meter.often
    for _ in range(size // 100):
        meter.call("agent_memory_index_batch", memories=[{"id": "m", "content": writer.sentence()} for _ in range(100)])
    often("Get", "agent_memory_get", id="m")
    often("Update", "agent_memory_update", id="m", content=lambda _: writer.sentence())
    often("History", "agent_memory_history", id="m")
    often("Undo the last edit", "agent_memory_restore", id="m")
    once("Check", "memoryd_check")
    once("Move", "agent_memory_move", **{"from": meter.call("agent_memory_whoami")["memoryScope"]}, to="user:ada")
    meter.call("agent_memory_login", userId="ada")
    remote = (meter.folder / "remote").as_uri()
    once("First sync", "agent_memory_sync", remote=remote)
    meter.call("agent_memory_update", id="m", content=writer.sentence())
    once("Sync one edit", "agent_memory_sync", remote=remote)
    with metered() as other:
        other.call("agent_memory_login", userId="ada")
        other.call("agent_memory_index", id="m", content=writer.sentence())
        other.once("Pull onto a rival version", "agent_memory_sync", remote=remote)
    meter.costs |= other.costs
    once("Delete", "agent_memory_delete", id="m")


def large_memories(meter: Meter, size: int) -> None:
    writer, once, often = Writer(), meter.once, meter.often
    texts = [writer.text(size) for _ in range(10)]
    memories = [{"id": f"m{at}", "content": f"{at} {texts[at % 10]}", "tags": ["long"]} for at in range(50)]
    once("Write all in a batch", "agent_memory_index_batch", memories=memories)
    often("Write", "agent_memory_index", content=texts.__getitem__)
    often("Get", "agent_memory_get", id="m1")
    often("Change the tags", "agent_memory_update", id="m1", tags=lambda run: [f"tag{run}"])
    often("List 10", "agent_memory_list", limit=10)
    often("Stats", "agent_memory_stats")
    often("Search", "agent_memory_search", query=lambda _: writer.sentence(5))
    often("Context", "agent_memory_context", query=lambda _: writer.sentence(5))
    often("Brief", "agent_memory_context")
    once("Extract from such a text", "agent_memory_extract", content=texts[0])
    once("Capture such a text", "agent_memory_capture_dialog", role="user", content=texts[1])
    often("Delete", "agent_memory_delete", id=lambda run: f"m{run}")


def _reads(meter: Meter, writer: Writer, size: int) -> None:
    often = meter.often
    often("Search", "agent_memory_search", query=lambda _: writer.sentence(5))
    often("Search by a tag alone", "agent_memory_search", query="", tags=["common"])
    often("Get", "agent_memory_get", id=f"m{size // 2}")
    often("History", "agent_memory_history", id=f"m{size // 2}")
    cursor = often("List", "agent_memory_list")["nextCursor"]
    often("List the next page", "agent_memory_list", cursor=cursor)
    often("List by a common tag", "agent_memory_list", tags=["common"])
    often("List by a rare tag", "agent_memory_list", tags=["rare"])
    often("List a busy project", "agent_memory_list", projectId="p1")
    often("List a dormant project", "agent_memory_list", projectId="dormant")
    often("List a session", "agent_memory_list", sessionId="s1")
    often("List the global ones", "agent_memory_list", level="global")
    often("List the archived ones", "agent_memory_list", state="archived")
    often("Stats", "agent_memory_stats")
    often("Stats of a dormant project", "agent_memory_stats", projectId="dormant")
    often("Summary", "agent_memory_scope_summary")
    often("Status", "memoryd_status")
    often("Embedding status", "agent_memory_embedding_status")
    often("Who am I", "agent_memory_whoami")
    often("Context", "agent_memory_context", projectId="p1", query=lambda _: writer.sentence(5))
    often("Brief of a busy project", "agent_memory_context", projectId="p1")
    often("Brief of a dormant project", "agent_memory_context", projectId="dormant")
    often("Pairs", "agent_memory_pairs")


def _writes(meter: Meter, writer: Writer) -> None:
    often = meter.often
    often("Write", "agent_memory_index", content=lambda _: writer.sentence())
    often("Update", "agent_memory_update", id=lambda run: f"m{100 + run}", content=lambda _: writer.sentence())
    often("Restore", "agent_memory_restore", id=lambda run: f"m{100 + run}")
    often("Delete", "agent_memory_delete", id=lambda run: f"m{200 + run}")
    often("Capture a rule", "agent_memory_capture_dialog", projectId="p1", role="user", content=_rule)
    often("Capture an event", "agent_memory_capture_event", type="task_completed", data=lambda run: {"task": f"T{run}"})
    often("Ingest a message", "agent_transcript_message", role="user", text=_rule, timestamp="2024-05-01T00:00:00Z")
    (meter.folder / "moved").mkdir()
    meter.once("Link a folder", "project_link", root=str(meter.folder / "moved"), projectId="p2")


def _hooks(meter: Meter, writer: Writer, folder: str) -> None:
    meter.call("host_bridge_bind", clientId="claude-code", binding="__works_root__")
    meter.methods.add("agent_hook_event")
    with Client(meter.home.path, client_id="claude-code") as agent:

        def hook(event: str, run: int, text: str = "") -> None:
            agent.call("agent_hook_event", {"event": event, "folder": folder, "sessionId": f"h{run}", "text": text})

        meter.measure("Hook at the start", lambda run: hook("start", run), REPEATS)
        meter.measure("Hook at a prompt", lambda run: hook("prompt", run, writer.sentence()), REPEATS)


def _replay(meter: Meter, size: int) -> None:
    with Client(meter.home.path) as client:
        epoch = client.call("agent_memory_subscribe")["clock"].partition(":")[0]
        client.call("agent_memory_subscribe", {"since": f"{epoch}:0"})
        while size > 0:
            size -= len(client.next_notification(60)["params"]["ids"])


def _repository(meter: Meter) -> str:
    subprocess.run(["git", "init", "-q", meter.folder / "project"], check=True)
    return str(meter.folder / "project")


def _rule(number: int) -> str:
    return f"From now on, always run check number {number} before a commit."
