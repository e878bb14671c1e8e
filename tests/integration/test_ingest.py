"""`memoryd ingest`, on transcripts in each documented shape."""

import json
from compression import zstd
from datetime import UTC, datetime

import pytest

from tests.agents.driving import hook
from tests.harness import repository, until

TIME = "2026-05-04T10:00:00Z"


def rule(word):
    return f"From now on, always use {word} in this project."


def claude(content, cwd, role="user", **fields):
    line = {"type": role, "message": {"role": role, "content": content}, "cwd": str(cwd), "sessionId": "s"}
    return line | {"timestamp": TIME} | fields


def codex(kind, **payload):
    return {"timestamp": TIME, "type": kind, "payload": payload}


def write(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    data = "".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines).encode()
    path.write_bytes(zstd.compress(data) if path.suffix == ".zst" else data)


@pytest.fixture
def app(daemon, tmp_path):
    daemon.env |= {"CLAUDE_CONFIG_DIR": str(tmp_path / "claude"), "CODEX_HOME": str(tmp_path / "codex")}
    return repository(tmp_path / "app")


def test_dialog_is_captured_once_and_all_else_is_passed_over(daemon, owner, app, tmp_path):
    noise = rule("noise")
    lines = [
        claude(rule("pnpm"), app),
        claude([{"type": "text", "text": f"<system-reminder>{noise}</system-reminder>{rule('ruff')}"}], app),
        claude([{"type": "tool_result", "content": noise}], app),
        claude([{"type": "thinking", "thinking": noise}], app, "assistant"),
        claude(f"<command-args>{noise}</command-args>", app),
        *(claude(noise, app, **{flag: True}) for flag in ("isMeta", "isSidechain", "isCompactSummary")),
        {"type": "summary", "summary": noise},
        "[1]",
        '{"type": "user", "mess',
    ]
    write(tmp_path / "claude/projects/-app/s.jsonl", lines)
    meta = codex("session_meta", id="t", cwd=str(app))
    item = {"type": "UserMessage", "content": [{"type": "text", "text": rule("vitest")}]}
    day = tmp_path / "codex/sessions/2026/05/04"
    write(day / "rollout-a.jsonl", [meta, codex("event_msg", type="user_message", message=rule("tabs"))])
    write(day / "rollout-b.jsonl.zst", [meta, codex("event_msg", type="item_completed", item=item)])
    (day / "rollout-c.jsonl.zst").write_bytes(b"damaged")

    done = daemon.run("ingest")
    assert "added 4 memories" in done.stdout and "100%" in done.stderr
    assert "1 line of broken JSON" in done.stderr and "rollout-c.jsonl.zst could not be read" in done.stderr
    kept = owner.call("agent_memory_list", root=str(app), level="project")["memories"]
    assert sorted(each["content"].split()[-4] for each in kept) == ["pnpm", "ruff", "tabs", "vitest"]
    assert {each["createdAt"] for each in kept} == {TIME}

    owner.call("agent_memory_delete", id=kept[0]["id"])
    assert daemon.json("ingest")["created"] == 0


def test_what_a_hook_captured_and_the_owner_erased_stays_erased(daemon, owner, app, tmp_path):
    owner.call("host_bridge_bind", clientId="claude-code", binding="__works_root__")
    hook(daemon, app, "UserPromptSubmit", "claude-code", "s", prompt=rule("pnpm"))
    (kept,) = until(lambda: owner.call("agent_memory_list")["memories"])
    line = claude(rule("pnpm"), app, timestamp=datetime.now(UTC).isoformat())
    write(tmp_path / "claude/projects/-app/s.jsonl", [line])
    owner.call("agent_memory_delete", id=kept["id"])
    assert daemon.json("ingest")["created"] == 0

    hook(daemon, app, "UserPromptSubmit", "claude-code", "s", prompt=rule("pnpm"))
    assert until(owner.contents) == [kept["content"]]


def test_it_follows_the_programs_binding_and_keeps_a_lost_folder_apart(daemon, owner, app, tmp_path):
    owner.call("host_bridge_bind", clientId="claude-code", binding=None)
    write(tmp_path / "old.jsonl", [claude(rule("pnpm"), tmp_path / "gone")])
    assert daemon.json("ingest", tmp_path / "old.jsonl")["created"] == 1
    assert owner.contents() == owner.contents(memoryScope="host:claude-code", root=str(app)) == []
    assert len(owner.contents(memoryScope="host:claude-code")) == 1
    assert "no file or folder" in daemon.run("ingest", tmp_path / "nothing", code=3).stderr
    assert daemon.json("ingest")["files"] == 0
