import json
import stat
from pathlib import Path

from markdown_it import MarkdownIt

from tests.harness import refused, repository


def everything(wire):
    scopes = [each["memoryScope"] for each in wire.call("agent_memory_scope_summary")["scopes"]]
    return {
        (scope, state): wire.call("agent_memory_list", memoryScope=scope, state=state)["memories"]
        for scope in scopes
        for state in ("active", "superseded", "archived")
    }


def test_a_whole_home_round_trips(make_daemon, tmp_path):
    source, target = make_daemon(), make_daemon()
    old, new, path = source.connect(), target.connect(), tmp_path / "out" / "all.jsonl"
    fields = {"title": "T", "tags": ["a", "乙"], "category": "c", "source": "tool", "speaker": "s", "confidence": 0.25}
    metadata = {"n": 1.0, "big": 2**60, "deep": {"list": [None, True]}}
    old.add(
        " 第一\u2028line\r\n",
        id="all",
        sessionId="s",
        metadata=metadata,
        createdAt="2020-01-02T03:04:05+08:00",
        **fields,
    )
    old.add("newer", supersedes=old.add("older"))
    old.call("agent_memory_update", id=old.add("hidden", memoryScope="host:h"), memoryScope="host:h", state="archived")
    old.call("agent_memory_get", id="all")
    domain = old.call("private_domain_create", name="Diary")
    old.add("private", memoryScope=domain["memoryScope"])
    folder = repository(tmp_path / "here")
    old.add("use tabs", root=str(folder))
    (folder / ".git" / "config").write_text('[remote "origin"]\n\turl = https://example.invalid/a/b.git\n')
    (folder / "AGENTS.md").write_text("# Rules\n\nA passage of the file.\n")
    old.call("project_memory_open", root=str(folder))
    old.call("project_memory_append_entry", projectId="novel", section="choices", content="First person")

    assert old.call("agent_memory_export", path=str(path)) == {"count": 6, "files": 1}
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert [each.name for each in path.parent.iterdir()] == ["all.jsonl"]
    assert {json.loads(line)["formatVersion"] for line in path.read_text().splitlines()} == {1}
    assert str(tmp_path) not in path.read_text() and "A passage" not in path.read_text()

    assert target.json("import", "out/all.jsonl", cwd=tmp_path)["created"] == 6
    assert everything(new) == everything(old)
    assert new.call("private_domain_list") == old.call("private_domain_list")
    assert "use tabs" in new.contents(root=str(repository(tmp_path / "there", "git@example.invalid:a/b")))
    before = new.call("project_memory_get", projectId="novel")
    assert before["revision"] == old.call("project_memory_get", projectId="novel")["revision"]
    assert "0 created, 0 updated, 6 unchanged" in target.run("import", path).stdout
    assert new.call("project_memory_get", projectId="novel") == before

    # A home that has memories of its own keeps its profile.
    own = source.connect().call("agent_memory_whoami")["memoryScope"]
    path.write_text(path.read_text().replace(own, "local:other"))
    assert f"memoryd move local:other {own}" in source.run("import", path).stdout
    assert old.call("agent_memory_whoami")["memoryScope"] == own


def test_markdown_keeps_text_as_text(wire, tmp_path):
    content = "```\n# heading\n<script>x</script> ![a](b)\n````\x1b[2J"
    wire.add(content, title="<b>[a](b)</b>\n# two", tags=["<i>"])
    assert wire.call("agent_memory_export", path=str(tmp_path / "out.md"))["count"] == 1
    html = MarkdownIt("commonmark").render((tmp_path / "out.md").read_text())
    assert not any(markup in html for markup in ("<script", "<img", "<b>", "<i>", "<a ", "\x1b"))
    assert (html.count("<h1>"), html.count("<h2>"), html.count("<pre>")) == (1, 1, 1)


def test_bad_destinations_are_refused(wire, shared_daemon, tmp_path):
    (tmp_path / "link.jsonl").symlink_to(shared_daemon.home / "memory.db")
    (tmp_path / "file").touch()
    for kind, path in [
        (-32602, "relative.jsonl"),
        (-32602, tmp_path),
        ("forbidden", tmp_path / "link.jsonl"),
        ("forbidden", shared_daemon.home / "config.toml"),
        ("forbidden", shared_daemon.home / "workspaces" / "p" / "AGENTS.md"),
        ("storage", tmp_path / "file" / "out.jsonl"),
    ]:
        with refused(kind):
            wire.call("agent_memory_export", path=str(path))


def test_a_workspace_file_is_not_exported_garbled(owner, tmp_path):
    owner.call("project_memory_init", projectId="novel")
    Path(owner.call("project_memory_get", projectId="novel")["path"]).write_bytes("# 标题\n".encode("gbk"))
    with refused("conflict", "AGENTS.md: it is not UTF-8"):
        owner.call("agent_memory_export", path=str(tmp_path / "all.jsonl"))
