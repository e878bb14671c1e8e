"""`memoryd backup`, and going back to one."""

import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

WORKSPACE = {"projectId": "novel"}


def test_a_backup_of_a_busy_store_restores_on_another_machine(make_daemon, tmp_path):
    source, target = make_daemon(), make_daemon()
    wire = source.connect()
    wire.call("project_memory_append_entry", **WORKSPACE, section="choices", content="The narrator lies")
    with ThreadPoolExecutor() as pool:
        saving = pool.submit(source.json, "backup", tmp_path / "copy")
        written = 0
        while not saving.done():
            written += 1
            wire.call("agent_memory_index_batch", memories=[{"content": f"{half} {written}"} for half in "ab"])
    count = saving.result()["count"]
    assert count % 2 == 0 and stat.S_IMODE((tmp_path / "copy").stat().st_mode) == 0o600
    assert [path.name for path in tmp_path.iterdir()] == ["copy"]

    assert target.json("backup", "--restore", tmp_path / "copy") == {"count": count, "kept": None}
    wire = target.connect()
    assert wire.call("agent_memory_stats")["totalMemories"] == count
    assert "The narrator lies" in wire.call("project_memory_summary", **WORKSPACE)["text"]
    target.run("doctor")


def test_restoring_asks_first_and_keeps_what_it_replaces(daemon, owner, tmp_path):
    owner.add("before")
    daemon.run("backup", tmp_path / "copy")
    assert "exists" in daemon.run("backup", tmp_path / "copy", code=5).stderr
    owner.add("afterwards")
    daemon.run("backup", "--restore", tmp_path / "copy", code=1)
    assert owner.contents() == ["afterwards", "before"]
    daemon.run("backup", "--restore", tmp_path / "copy", "--yes")
    assert daemon.connect().contents() == ["before"]
    assert b"afterwards" in next(daemon.home.glob("replaced-*/memory.db")).read_bytes()
    assert "replaced-" in daemon.run("doctor").stdout


@pytest.mark.parametrize("spoil", [lambda whole: whole[: len(whole) // 2], lambda _: b"{}\n", lambda _: b""])
def test_a_file_that_is_no_sound_backup_changes_nothing(daemon, owner, tmp_path, spoil):
    owner.add("safe")
    daemon.run("backup", tmp_path / "copy")
    (tmp_path / "copy").write_bytes(spoil((tmp_path / "copy").read_bytes()))
    assert "copy" in daemon.run("backup", "--restore", tmp_path / "copy", "--yes", code=2).stderr
    assert daemon.connect().contents() == ["safe"]


def test_later_workspace_files_go_aside_with_the_store_that_knew_them(daemon, owner, tmp_path):
    daemon.run("backup", tmp_path / "copy")
    owner.call("project_memory_append_entry", **WORKSPACE, section="choices", content="afterwards")
    daemon.run("backup", "--restore", tmp_path / "copy", "--yes")
    (kept,) = daemon.home.rglob("AGENTS.md")
    assert kept.relative_to(daemon.home).parts[0].startswith("replaced-") and "afterwards" in kept.read_text()
