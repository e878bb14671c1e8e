from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness import git, refused
from tests.workspaces.projects import Project

TOKEN = "ghp_" + "k3Jx9Qm2Lp7Rt5Vw8Yz1Bn4Cd6Fg0Hs2Ae7U"


def test_opening_and_reading_write_nothing(project, root):
    assert project("open")["path"] == str(root / "AGENTS.md")
    read = project("get")
    assert (read["sections"], read["updatedAt"], project("summary")["text"]) == ([], None, "")
    assert project("prune", olderThan="2030-01-01T00:00:00Z") == {"removed": []}
    assert [path.name for path in root.iterdir()] == [".git"]


def test_all_that_is_written_reads_back(project):
    project("init", title="小说", description="一个故事", info={"类型": "科幻"}, language="zh")
    fields = {"category": "style", "source": "chat 4", "metadata": {"n": [1]}, "timestamp": "2024-12-08T10:30:15+08:00"}
    added = project.append("短句\n# 不是标题 | <!--", **fields)
    project("update_workflow", step="大纲", status="completed", timestamp="2024-12-08T11:00:00Z")
    last = project("record_params", params={"words": 3000})
    read = project("get")
    assert (read["title"], read["description"], read["info"]) == ("小说", "一个故事", {"类型": "科幻"})
    (section,) = [each for each in read["sections"] if each["kind"] == "preferences"]
    (entry,) = section["entries"]
    assert entry == {"id": added["id"], "content": "短句\n# 不是标题 | <!--", "line": entry["line"], **fields}
    assert read["workflow"] == [{"step": "大纲", "status": "completed", "timestamp": "2024-12-08T11:00:00Z"}]
    assert (read["params"][0]["params"], read["revision"]) == ({"words": 3000}, last["revision"])
    assert "大纲" in project("summary")["text"]


def test_an_answered_write_is_found_but_never_counted(project, root):
    (root / "AGENTS.md").write_text("# Shop\n\nDeploys go through staging.\n")
    added = project.append("Use pnpm")
    (hit,) = project.hits("pnpm")
    assert (hit["source"], hit["path"], hit["line"]) == ("file", str(root / "AGENTS.md"), 7)
    assert project.find("staging") == ["Deploys go through staging."]
    assert project.wire.call("agent_memory_stats", root=str(root))["totalMemories"] == 0
    updated = project("update_entry", id=added["id"], content="Use bun")
    assert project.find("pnpm bun") == ["Use bun"]
    with refused("conflict"):
        project("remove_entry", id=updated["id"], revision=added["revision"])
    project("remove_entry", id=updated["id"], revision=updated["revision"])
    assert project.find("pnpm bun") == []


def test_prune_spares_what_is_protected(project):
    project.append("Old note", "Notes", timestamp="2020-01-01T00:00:00Z")
    project.append("Old rule", "Rules [protected]", timestamp="2020-01-01T00:00:00Z")
    asked = {"olderThan": "2021-01-01T00:00:00Z", "sections": ["Notes", "Rules"]}
    assert project("prune", dryRun=True, **asked) == {"removed": ["Old note"]}
    assert project.entries() == ["Old note", "Old rule"]
    project("prune", **asked)
    assert project.entries() == ["Old rule"]


def test_secrets_reach_neither_the_file_nor_the_database(project, root, keyword_daemon):
    assert project.append(f"Token {TOKEN}", metadata={"password": "hunter2-Xy9!"})["redacted"] == 2
    assert project("init", description=TOKEN, info={"key": TOKEN})["redacted"] == 2
    assert project("record_params", params={"key": TOKEN})["redacted"] == 1
    assert project("update_workflow", step=TOKEN, status="failed")["redacted"] == 1
    assert TOKEN not in (root / "AGENTS.md").read_text()
    (root / "AGENTS.md").write_text(f"Publish with {TOKEN}\n")
    assert "Publish with" in (summary := project("summary")["text"])
    assert TOKEN not in summary
    assert project.find("publish") == ["Publish with [REDACTED]"]
    assert keyword_daemon.files_holding(TOKEN) == []


@pytest.mark.parametrize(("data", "cause"), [(b"caf\xe9\n", "UTF-8"), (b"<<<<<<< a\nx\n=======\n>>>>>>> b\n", "merge")])
def test_a_broken_file_is_read_but_not_written(project, root, data, cause):
    (root / "AGENTS.md").write_bytes(data)
    assert cause in project("get")["problem"]
    with refused("conflict", cause):
        project.append("Use pnpm")
    assert (root / "AGENTS.md").read_bytes() == data


def test_concurrent_appends_all_arrive(keyword_daemon, root):
    writers = [Project(keyword_daemon.connect(), root=str(root)) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: [writers[n].append(f"Rule {n}.{m}") for m in range(5)], range(4)))
    assert len(set(writers[0].entries())) == 20


def test_each_worktree_has_its_own_file(project, root, keyword_daemon):
    git(root, "worktree", "add", root.parent / "next")
    other = Project(keyword_daemon.connect(), root=str(root.parent / "next"))
    project.append("Port 3000")
    by_id = Project(project.wire, projectId=project("open")["projectId"])
    assert by_id.entries() == ["Port 3000"]
    other.append("Port 4000")
    assert (project.find("port"), other.find("port")) == (["Port 3000"], ["Port 4000"])
    with refused("conflict", "several roots"):
        by_id("get")


def test_closing_waits_for_the_last_connection(project, root, keyword_daemon):
    other = Project(keyword_daemon.connect(), root=str(root))
    other("open")
    project.append("Use pnpm")
    project("close")
    assert project.find("pnpm") == ["Use pnpm"]
    other.wire.close()
    project.comes_to_find("pnpm")
    assert str(root) not in [each["root"] for each in project.wire.call("project_memory_list")["projects"]]
    assert project.entries() == project.find("pnpm") == ["Use pnpm"]


def test_a_moved_folder_is_not_mistaken_for_a_project_without_one(project, root):
    project.append("Use pnpm")
    by_id = Project(project.wire, projectId=project("open")["projectId"])
    moved = root.rename(root.with_name("moved"))
    with refused("notFound", "project_link"):
        by_id.append("Lost")
    project.wire.call("project_link", root=str(moved), **by_id.place)
    assert by_id.entries() == ["Use pnpm"]
    by_id.comes_to_find("pnpm", "Use pnpm")


@pytest.mark.parametrize("place", [{}, {"projectId": "../up"}, {"projectId": ".."}, {"root": "relative"}])
def test_a_project_must_be_named_well(project, place):
    with refused(-32602):
        project.wire.call("project_memory_open", **place)


def test_the_file_name_and_the_workspaces_folder_are_settings(make_daemon, root, tmp_path):
    config = f'[projects]\nfile_name = "CLAUDE.md"\nworkspaces = "{tmp_path}/own"\nallow_outside_links = true'
    daemon = make_daemon(config=config)
    wire = daemon.connect()
    (tmp_path / "shared.md").write_text("- Shared rule\n")
    (root / "CLAUDE.md").symlink_to(tmp_path / "shared.md")
    project = Project(wire, root=str(root))
    assert project.entries() == ["Shared rule"]
    (tmp_path / "shared.md").write_text("- Changed rule\n")
    project.comes_to_find("rule", "Changed rule")
    assert Project(wire, projectId="novel").path.parent.parent == tmp_path.resolve() / "own"
    with refused("forbidden"):
        Project(daemon.connect("agent", roots=[str(root)]), root=str(root))("get")
