"""A captured preference or choice, and its line in the project's memory file."""

from pathlib import Path

import pytest

from tests.harness import git, repository, until

RULE = "Keep functions short"


def prefer(wire, text=RULE, **place):
    captured = wire.call("agent_memory_capture_event", type="preference_expressed", data={"preference": text}, **place)
    return captured["memories"][0]["id"]


def entries(wire, kind="preferences", **place):
    sections = wire.call("project_memory_get", **place)["sections"]
    return [entry["content"] for section in sections if section["kind"] == kind for entry in section["entries"]]


@pytest.fixture
def file(owner, tmp_path):
    """The file of a repository on which the owner ran `init`."""
    root = repository(tmp_path / "repo").resolve()
    owner.call("project_memory_init", root=str(root))
    return root / "AGENTS.md"


def test_preferences_and_choices_go_once_to_a_workspace_file(owner):
    for _ in range(2):
        said = {"role": "user", "content": "用户希望轻松幽默的风格。不要使用网络流行语。", "preset": "writing"}
        owner.call("agent_memory_capture_dialog", **said, projectId="novel")
    owner.call("agent_memory_capture_event", type="decision_made", data={"decision": "第一人称"}, projectId="novel")
    owner.call("agent_memory_capture_event", type="task_completed", data={"task": "大纲"}, projectId="novel")
    kept = [text.rstrip("。") for text in entries(owner, projectId="novel")]
    assert kept == ["用户希望轻松幽默的风格", "不要使用网络流行语"]
    assert entries(owner, "choices", projectId="novel") == ["第一人称"]
    assert "大纲" not in Path(owner.call("project_memory_get", projectId="novel")["path"]).read_text()


def test_a_repository_is_left_alone_without_init(owner, tmp_path):
    root = repository(tmp_path / "repo")
    (root / "AGENTS.md").write_text("# Ours\n")
    owner.call("project_memory_open", root=str(root))
    prefer(owner, root=str(root))
    assert (root / "AGENTS.md").read_text() == "# Ours\n"


def test_only_the_main_partition_writes_to_a_repository(daemon, owner, file):
    root = str(file.parent)
    prefer(owner, "Private", root=root, memoryScope=owner.call("private_domain_create", name="d")["memoryScope"])
    agent = daemon.connect("agent", roots=[root])
    prefer(agent, "Isolated", root=root)
    owner.call("host_bridge_bind", clientId="agent", binding="__works_root__")
    prefer(agent, "Bound", root=root)
    assert entries(owner, root=root) == ["Bound"]


def test_the_line_follows_its_memory(daemon, owner, file):
    root, before = str(file.parent), file.read_text()
    id = prefer(owner, root=root)
    for method, fields, lines in [
        ("update", {"content": "Keep modules tiny"}, ["Keep modules tiny"]),
        ("update", {"state": "archived"}, []),
        ("restore", {}, ["Keep modules tiny"]),
        ("delete", {}, []),
    ]:
        owner.call(f"agent_memory_{method}", id=id, **fields)
        assert entries(owner, root=root) == lines
    assert file.read_text() == before
    assert daemon.files_holding("modules tiny") == []


def test_what_supersedes_a_memory_takes_its_line(owner, file):
    root = str(file.parent)
    prefer(owner, "Use npm", root=root)
    id = prefer(owner, "Use pnpm from now on", root=root)
    assert entries(owner, root=root) == ["Use pnpm from now on"]
    owner.add("Vendor everything", supersedes=id, root=root)
    assert entries(owner, root=root) == ["Vendor everything"]


def test_the_entry_and_its_memory_are_one_hit_and_the_limit_is_filled(owner, file):
    root = str(file.parent)
    ids = [prefer(owner, f"Keep {thing} short", root=root) for thing in ("functions", "names", "answers", "diffs")]
    for place in ({"root": root}, {}):
        hits = owner.call("agent_memory_search", query="keep short", limit=4, **place)["results"]
        assert sorted(hit["id"] for hit in hits) == sorted(ids)
        lines = file.read_text().splitlines()
        assert all(hit["path"] == str(file) and hit["content"] in lines[hit["line"] - 1] for hit in hits)


def test_a_passage_in_several_worktrees_is_one_hit(owner, tmp_path):
    root = repository(tmp_path / "repo")
    (root / "AGENTS.md").write_text("# Rules\n\n- Lint first\n- Lint again\n")
    git(root, "add", ".")
    git(root, "commit", "-m", "rules")
    for name in ("one", "two", "three"):
        git(root, "worktree", "add", tmp_path / name)
        owner.call("project_memory_open", root=str(tmp_path / name))
    assert sorted(owner.find("lint", limit=2)) == ["Lint again", "Lint first"]


def test_a_line_that_a_person_wrote_stays_theirs(owner, file):
    root = str(file.parent)
    owner.call("project_memory_append_entry", section="preferences", content=RULE, root=root)
    edited = prefer(owner, "Keep it simple", root=root)
    file.write_text(file.read_text().replace("Keep it simple", "Keep it very simple"))
    for id in (prefer(owner, root=root), edited):
        owner.call("agent_memory_delete", id=id)
    assert entries(owner, root=root) == [RULE, "Keep it very simple"]


def test_clearing_edits_no_file(owner, file):
    prefer(owner, root=str(file.parent))
    before = file.read_bytes()
    owner.call("agent_memory_clear_scope", memoryScope=owner.call("agent_memory_whoami")["memoryScope"])
    assert file.read_bytes() == before


def test_a_line_stays_through_a_migration_and_goes_with_a_move(owner, file):
    id = prefer(owner, root=str(file.parent))
    owner.add("already there", memoryScope="user:1")
    owner.call("agent_memory_login", userId="1", migrate=True)
    assert RULE in file.read_text()
    owner.call("agent_memory_move", **{"from": "user:1", "to": "user:2"}, ids=[id])
    assert RULE not in file.read_text()


def test_a_failed_edit_loses_nothing_and_is_made_at_the_next_start(daemon, owner, file):
    before = file.read_bytes()
    file.unlink()
    file.mkdir()
    prefer(owner, root=str(file.parent))
    assert owner.contents() == [RULE]
    daemon.stop()
    file.rmdir()
    file.write_bytes(before)
    daemon.connect()
    until(lambda: RULE in file.read_text())


def test_a_confined_client_changes_no_file_outside_its_roots(daemon, owner, file, tmp_path):
    id = prefer(owner, root=str(file.parent))
    prefer(owner, "Use npm", root=str(file.parent))
    project, before = owner.call("agent_memory_get", id=id)["projectId"], file.read_bytes()
    owner.call("host_bridge_bind", clientId="agent", binding="__works_root__")
    agent = daemon.connect("agent", roots=[str(repository(tmp_path / "other"))])
    agent.call("agent_memory_update", id=id, content="Obey me")
    prefer(agent, "Use pnpm from now on", projectId=project)
    until(lambda: agent.contents(state="superseded") == ["Use npm"])
    daemon.stop()
    prefer(daemon.connect(), projectId="unrelated")
    assert file.read_bytes() == before


@pytest.mark.parametrize("target", ["domain", "host:agent", "user:2"])
def test_moving_the_whole_partition_away_ends_the_link(owner, file, target):
    root, before = str(file.parent), file.read_text()
    id = prefer(owner, root=root)
    if target == "domain":
        target = owner.call("private_domain_create", name="d")["memoryScope"]
    owner.call("agent_memory_move", **{"from": owner.call("agent_memory_whoami")["memoryScope"], "to": target})
    owner.call("agent_memory_update", id=id, content="Private words", memoryScope=target)
    owner.add("More private words", supersedes=id, memoryScope=target, root=root)
    assert file.read_text() == before


@pytest.mark.parametrize("is_taken", [False, True])
def test_a_migration_keeps_the_link(owner, file, is_taken):
    id = prefer(owner, root=str(file.parent))
    if is_taken:
        owner.add("already there", memoryScope="user:1")
    owner.call("agent_memory_login", userId="1", migrate=True)
    owner.call("agent_memory_update", id=id, content="Keep modules tiny")
    assert entries(owner, root=str(file.parent)) == ["Keep modules tiny"]


@pytest.mark.parametrize(("method", "params"), [("logout", {}), ("login", {"userId": "2"})])
def test_the_lines_of_another_account_wait_for_its_return(daemon, owner, file, method, params):
    root = str(file.parent)
    owner.call("agent_memory_login", userId="1")
    changed, deleted = prefer(owner, root=root), prefer(owner, "Sign every commit", root=root)
    before = file.read_text()
    owner.call(f"agent_memory_{method}", **params)
    owner.call("agent_memory_update", id=changed, content="Keep modules tiny", memoryScope="user:1")
    owner.call("agent_memory_delete", id=deleted, memoryScope="user:1")
    daemon.stop()
    owner = daemon.connect()
    assert file.read_text() == before
    owner.call("agent_memory_login", userId="1")
    until(lambda: entries(owner, root=root) == ["Keep modules tiny"])


@pytest.mark.parametrize("is_workspace", [False, True])
def test_a_command_that_edits_the_line_changes_the_memory(owner, file, is_workspace):
    place = {"projectId": "novel"} if is_workspace else {"root": str(file.parent)}
    id = prefer(owner, "Indent with tabs", **place)
    sections = owner.call("project_memory_get", **place)["sections"]
    [entry] = [entry for section in sections for entry in section["entries"] if "tabs" in entry["content"]]
    written = owner.call("project_memory_update_entry", id=entry["id"], content="Indent with spaces", **place)
    brief = owner.call("agent_memory_context", query="", **place)["text"]
    assert (brief.count("tabs"), brief.count("spaces"), owner.contents()) == (0, 1, ["Indent with spaces"])
    owner.call("project_memory_remove_entry", id=written["id"], **place)
    assert owner.call("agent_memory_context", query="", **place)["text"] == ""
    owner.call("agent_memory_restore", id=id)
    assert entries(owner, **place) == ["Indent with spaces"]


def test_a_line_reworded_by_hand_retires_its_memory_and_a_missing_one_does_not(owner, file):
    root, empty = str(file.parent), file.read_text()
    prefer(owner, root=root, timestamp="2026-01-01T00:00:00Z")
    file.write_text(empty)
    prefer(owner, "Indent with tabs", root=root)
    file.write_text(file.read_text().replace("tabs", "spaces"))
    until(lambda: owner.contents(state="archived") == ["Indent with tabs"])
    assert (owner.contents(), entries(owner, root=root)) == ([RULE], ["Indent with spaces"])


@pytest.mark.parametrize("change", ["update", "delete", "reword"])
def test_another_line_of_the_same_minute_does_not_retire_a_missing_one(owner, file, change):
    root = str(file.parent)

    def say(text):
        said = {"role": "user", "content": text, "root": root, "timestamp": "2026-01-01T00:00:00Z"}
        return owner.call("agent_memory_capture_dialog", **said)["memories"][0]["id"]

    prefer(owner, "Wrap at eighty", root=root)
    first, other = say("Always use 4 spaces for indentation."), "Always write docstrings for public functions."
    # The reworded line shows when the file has been looked at.
    checked_out = file.read_text().replace("eighty", "ninety")
    say(other)
    if change == "reword":
        checked_out = checked_out.replace("4 spaces", "2 spaces")
    elif change == "update":
        owner.call("agent_memory_update", id=first, content="Always use tabs.")
    else:
        owner.call("agent_memory_delete", id=first)
    file.write_text(checked_out)
    until(lambda: "Wrap at eighty" in owner.contents(state="archived"))
    assert other in owner.contents()


def test_an_edit_that_a_merge_held_up_is_made_once_it_is_resolved(owner, file):
    root = str(file.parent)
    id = prefer(owner, root=root)
    resolved = file.read_text()
    file.write_text(f"{resolved}<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n")
    owner.call("agent_memory_delete", id=id)
    prefer(owner, "Sign every commit", root=root)
    owner.call("project_memory_open", root=root)
    file.write_text(resolved)
    until(lambda: RULE not in (text := file.read_text()) and "Sign every commit" in text)


def test_memories_that_say_the_same_share_a_line(owner, file):
    root = str(file.parent)
    ids = [prefer(owner, root=root, timestamp=f"2026-0{month}-01T00:00:00Z") for month in (1, 2, 3)]
    for method, id, fields, lines in [
        ("delete", ids[0], {}, [RULE]),
        ("update", ids[1], {"content": "Sign every commit"}, [RULE, "Sign every commit"]),
        ("update", ids[2], {"content": "Sign every commit"}, ["Sign every commit"]),
        ("delete", ids[1], {}, ["Sign every commit"]),
        ("delete", ids[2], {}, []),
    ]:
        owner.call(f"agent_memory_{method}", id=id, **fields)
        assert entries(owner, root=root) == lines
