import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.harness import git, repository
from tests.workspaces.projects import Project


def in_place(path, text):
    path.write_text(text)


def by_rename(path, text):
    path.with_name("saving").write_text(text)
    path.with_name("saving").replace(path)


def delete_and_recreate(path, text):
    path.unlink()
    path.write_text(text)


def with_its_folder(path, text):
    shutil.rmtree(path.parent)
    path.parent.mkdir()
    path.write_text(text)


@pytest.mark.parametrize("save", [in_place, by_rename, delete_and_recreate, with_its_folder])
@pytest.mark.parametrize("name", ["AGENTS.md", "docs/linked.md"])
def test_every_way_to_save_is_seen_each_time(keyword_daemon, tmp_path, save, name):
    path = tmp_path / name
    path.parent.mkdir(exist_ok=True)
    path.write_text("- Port zero\n")
    if name != "AGENTS.md":
        (tmp_path / "AGENTS.md").symlink_to(name)
    project = Project(keyword_daemon.connect(), root=str(tmp_path))
    opened = project("open")
    for word in ("one", "two"):
        save(path, f"- Port {word}\n")
        project.comes_to_find("port", f"Port {word}")
    last = opened | {"revision": project("get")["revision"]}
    project.wire.expect(lambda message: message.get("params") == last)


def test_a_notification_follows_the_index(project, root, keyword_daemon):
    other = Project(keyword_daemon.connect("host", roots=[str(root)]), root=str(root))
    for each in (project, other):
        each("open")
    by_rename(root / "AGENTS.md", "- Use pnpm\n")
    for each in (project, other):
        each.wire.notification("project_memory_changed")
        assert each.find("pnpm") == ["Use pnpm"]


def test_a_checkout_brings_and_takes_files(project, root):
    git(root, "checkout", "-b", "next")
    (root / "api/v2").mkdir(parents=True)
    (root / "AGENTS.md").write_text("- Top rule\n")
    (root / "api/v2/AGENTS.md").write_text("- Nested rule\n")
    git(root, "add", ".")
    git(root, "commit", "-m", "Add rules")
    project("open")
    assert project.find("rule") == ["Nested rule", "Top rule"]
    git(root, "checkout", "main")
    project.comes_to_find("rule")
    git(root, "checkout", "next")
    project.comes_to_find("rule", "Nested rule", "Top rule")


def test_nested_files_count_unless_git_ignores_them(project, root):
    (root / ".gitignore").write_text("vendor/\n")
    for folder in (root / "vendor/lib", root / "empty/deep", repository(root / "inner")):
        folder.mkdir(parents=True, exist_ok=True)
    (root / "vendor/lib/AGENTS.md").write_text("- Vendor rule\n")
    (root / "inner/AGENTS.md").write_text("- Inner rule\n")
    project.append("Top rule")
    (root / "empty/deep/AGENTS.md").write_text("# Deep\n\n- Deep rule\n")
    project.comes_to_find("rule", "Deep rule", "Top rule")
    (hit,) = project.hits("deep")
    assert (hit["path"], hit["line"]) == (str(root / "empty/deep/AGENTS.md"), 3)
    (root / ".gitignore").write_text("empty/\n")
    project.comes_to_find("rule", "Top rule", "Vendor rule")


def test_changes_while_the_daemon_was_down_are_found(daemon, root):
    (root / "old").mkdir()
    (root / "old/AGENTS.md").write_text("- Old rule\n")
    Project(daemon.connect(), root=str(root)).append("First rule")
    daemon.kill()
    shutil.rmtree(root / "old")
    (root / "AGENTS.md").write_text("- Second rule\n")
    project = Project(daemon.connect(), root=str(root))
    project.comes_to_find("rule", "Second rule")
    (root / "AGENTS.md").write_text("- Third rule\n")
    project.comes_to_find("rule", "Third rule")


def test_only_what_changed_is_embedded_again(wire, root, shared_daemon):
    (root / "AGENTS.md").write_text("- Releases go out on Tuesdays\n- Use pnpm\n")
    project = Project(wire, root=str(root))
    project("open")
    assert project.hits("which weekday do we ship")[0]["content"] == "Releases go out on Tuesdays"
    wire.await_vectors()
    before = vectors(shared_daemon, wire.scope)
    (root / "AGENTS.md").write_text("- Use bun\n\n- Releases go out on Tuesdays\n")
    project("open")
    wire.await_vectors()
    after = vectors(shared_daemon, wire.scope)
    assert (len(before), len(after), len(before & after)) == (2, 2, 1)


def vectors(daemon, scope):
    with closing(sqlite3.connect(f"file:{daemon.home}/memory.db?mode=ro", uri=True)) as db:
        sql = "SELECT row, vector FROM vectors JOIN memories ON row = memory JOIN partitions ON key = partition"
        return set(db.execute(f"{sql} WHERE scope = ?", [scope]))


def test_hits_and_the_brief_follow_lines_that_move(project, root):
    (root / "AGENTS.md").write_text("## User Preferences\n\n- Quokka rule\n")
    project("open")
    assert "Quokka" in project.wire.call("agent_memory_context", **project.place)["text"]
    project.path.write_text("## User Preferences\n\n- Wombat rule\n- Quokka rule\n")
    project("open")
    assert [hit["line"] for hit in project.hits("quokka")] == [4]
    assert "Wombat" in project.wire.call("agent_memory_context", **project.place)["text"]
