"""A captured memory and its line in a workspace file stay one thing on another machine."""

import pytest

SAID = "We decided to use Quokkabase for storage."


@pytest.mark.parametrize("way", ["sync", "import"])
def test_deleting_it_there_erases_the_line_too(make_daemon, tmp_path, way):
    first, second = make_daemon(), make_daemon()
    here, there = first.connect(), second.connect()
    for wire in (here, there):
        wire.call("agent_memory_login", userId="42")
    (memory,) = here.call("agent_memory_capture_dialog", role="user", content=SAID, projectId="w")["memories"]
    sync = {"direction": "both", "remote": tmp_path.as_uri()}
    if way == "sync":
        here.call("agent_memory_sync", **sync)
        there.call("agent_memory_sync", **sync)
    else:
        here.call("agent_memory_export", path=str(tmp_path / "all.jsonl"))
        there.call("agent_memory_import", path=str(tmp_path / "all.jsonl"))
    assert "AGENTS.md" in second.files_holding("Quokkabase")
    there.call("agent_memory_delete", id=memory["id"])
    assert second.files_holding("Quokkabase") == []
    if way == "sync":
        there.call("agent_memory_sync", **sync)
        assert not any(b"Quokkabase" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
        here.call("agent_memory_sync", **sync)
        assert first.files_holding("Quokkabase") == []


def test_rewriting_it_drops_the_title_that_was_made_from_the_old_text(owner):
    (memory,) = owner.call("agent_memory_capture_dialog", role="user", content=SAID)["memories"]
    assert "Quokkabase" in memory["title"]
    assert owner.call("agent_memory_update", id=memory["id"], content="We use Redis.")["title"] is None
    assert owner.find("Quokkabase") == []
