import sqlite3
from contextlib import closing

from tests.harness import until
from tests.workspaces.projects import Project


def test_workspace_files_are_apart_and_go_with_their_partition(daemon, owner, root):
    mine, theirs = (Project(owner, projectId="小说" * 60, memoryScope=scope) for scope in ("user:a", "user:b"))
    repository = Project(owner, root=str(root), memoryScope="user:a")
    mine.append("Zanzibar rule")
    theirs.append("Other rule")
    repository.append("Quixotic rule")
    assert (mine.find("rule"), theirs.find("rule")) == (["Zanzibar rule"], ["Other rule"])
    owner.call("agent_memory_clear_scope", memoryScope="user:a")
    assert daemon.files_holding("Zanzibar") == daemon.files_holding("Quixotic") == []
    assert (mine.entries(), theirs.entries(), repository.entries()) == ([], ["Other rule"], ["Quixotic rule"])


def test_migration_loses_nothing(daemon, owner, root):
    for place in ({"projectId": "both"}, {"root": str(root)}):
        Project(owner, memoryScope="user:7", **place).append("Earlier rule")
    both, single, repository = (
        Project(owner, **place) for place in ({"projectId": "both"}, {"projectId": "one"}, {"root": str(root)})
    )
    both.append("Anonymous rule")
    both("update_workflow", step="Draft", status="completed")
    single.append("Single rule")
    repository("open")
    owner.call("agent_memory_login", userId="7", migrate=True)
    assert both.find("rule") == ["Anonymous rule", "Earlier rule"]
    assert (single.find("rule"), repository.find("rule")) == (["Single rule"], ["Earlier rule"])
    assert both("get")["workflow"][0]["step"] == "Draft"
    assert len(list(daemon.home.glob("workspaces/*"))) == 2
    owner.call("agent_memory_logout")
    assert owner.find("rule") == both.entries() == []


def test_a_crash_after_the_commit_is_made_good(daemon, owner):
    cleared, merged, heir = (Project(owner, projectId=name) for name in ("cleared", "merged", "heir"))
    for project in (cleared, merged, heir):
        project.append(f"Rule of {project.place['projectId']}")
    folders = [project.path.parent for project in (cleared, merged, heir)]
    daemon.kill()
    with closing(sqlite3.connect(daemon.home / "memory.db")) as db, db:
        db.execute("DELETE FROM project_files WHERE project != 'heir'")
        rows = [(folders[0].name, None), (folders[1].name, folders[2].name)]
        db.executemany("INSERT INTO leftover_workspaces VALUES (?, ?)", rows)
    heir.wire = daemon.connect()
    until(lambda: list(daemon.home.glob("workspaces/*")) == folders[2:])
    heir.comes_to_find("rule", "Rule of heir", "Rule of merged")


def test_text_that_leaves_a_workspace_file_or_a_closed_project_leaves_the_home(daemon, owner, root):
    workspace, repository = Project(owner, projectId="novel"), Project(owner, root=str(root))
    removed, updated = workspace.append("Quokka rule")["id"], workspace.append("Wombat rule")["id"]
    workspace.append("Numbat note", "Notes", timestamp="2020-01-01T00:00:00Z")
    repository.append("Bilby rule")
    steps = {
        "Quokka": lambda: workspace("remove_entry", id=removed),
        "Wombat": lambda: workspace("update_entry", id=updated, content="Another rule"),
        "Numbat": lambda: workspace("prune", olderThan="2021-01-01T00:00:00Z", sections=["Notes"]),
        "Bilby": lambda: repository("close"),
    }
    for word, step in steps.items():
        assert daemon.files_holding(word)
        step()
        assert daemon.files_holding(word) == []
