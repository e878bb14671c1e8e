"""Which folders are one project."""

import shutil
from pathlib import Path

import pytest

from memoryd.projects.checkout import normalise
from tests.harness import git, refused, repository

ORIGIN = "https://example.invalid/team/app.git"


def project(wire, folder):
    return wire.call("agent_memory_whoami", root=str(folder))["projectId"]


@pytest.fixture
def origin(tmp_path):
    return f"https://example.invalid/{tmp_path.parent.name}/{tmp_path.name}.git"


@pytest.mark.parametrize(
    "url",
    [
        ORIGIN,
        "https://user:p%40ss@Example.invalid/Team/app/",
        "git@example.invalid:team/app.git",
        "ssh://git@example.invalid:2222/team/app",
        "example.invalid:/team/app.git",
        "https://user:pa/ss@example.invalid/team/app",
        "https://example.invalid:8443/team/app",
    ],
)
def test_spellings_of_one_origin(url):
    assert normalise(url, Path("/")) == "example.invalid/team/app"


def test_a_number_after_the_colon_of_an_ssh_address_is_no_port():
    assert normalise("git@example.invalid:123/app.git", Path("/")) == "example.invalid/123/app"


def test_subfolders_worktrees_clones_and_symlinks_are_one_project(wire, tmp_path, origin):
    main = repository(tmp_path / "main", origin)
    (main / "src").mkdir()
    git(main, "worktree", "add", tmp_path / "worktree")
    git(tmp_path, "clone", main, "local-clone")
    repository(tmp_path / "clone", origin.replace("https://", "git@").replace("invalid/", "invalid:"))
    (tmp_path / "link").symlink_to(main)
    folders = ("main", "main/src", "worktree", "local-clone", "clone", "link")
    assert len({project(wire, tmp_path / folder) for folder in folders}) == 1


def test_folders_of_one_name_are_two_projects(wire, tmp_path):
    first, second = (repository(tmp_path / parent / "app") for parent in "ab")
    wire.add("the first's", root=str(first))
    assert wire.contents(root=str(second)) == []


def test_git_init_and_a_new_remote_orphan_nothing(wire, tmp_path, origin):
    folder = tmp_path / "app"
    folder.mkdir()
    wire.add("early", root=str(folder))
    ids = {project(wire, folder), project(wire, repository(folder))}
    for command in (("add", "origin", origin), ("set-url", "origin", f"{origin}-moved")):
        git(folder, "remote", *command)
        ids.add(project(wire, folder))
    assert len(ids) == 1
    assert wire.contents(root=str(repository(tmp_path / "clone", origin))) == ["early"]


def test_two_projects_that_turn_out_to_be_one_see_each_other(wire, tmp_path, origin):
    known, late = repository(tmp_path / "known", origin), repository(tmp_path / "late")
    wire.add("known", root=str(known))
    wire.add("late", root=str(late))
    earlier = project(wire, late)
    git(late, "remote", "add", "origin", origin)
    for place in ({"root": str(late)}, {"root": str(known)}, {"projectId": earlier}):
        assert wire.contents(**place) == ["late", "known"] and len(wire.find("x", **place)) == 2
    assert wire.call("agent_memory_stats")["projectCounts"] == {project(wire, known): 2}


def test_another_repository_at_the_same_path_is_another_project(wire, tmp_path, origin):
    folder = repository(tmp_path / "scratch", origin)
    wire.add("the first's", root=str(folder))
    shutil.rmtree(folder)
    assert wire.contents(root=str(repository(folder, f"{origin}-other"))) == []
    assert wire.contents(root=str(repository(tmp_path / "again", origin))) == ["the first's"]


def test_linking_a_moved_folder(wire, tmp_path):
    (tmp_path / "old").mkdir()
    wire.add("before", root=str(tmp_path / "old"))
    id = project(wire, tmp_path / "old")
    moved = str((tmp_path / "old").rename(tmp_path / "new"))
    wire.add("after", root=moved)
    assert wire.call("project_link", root=moved, projectId=id) == {"projectId": id}
    assert wire.contents(root=moved) == ["after", "before"]
    with refused(-32602, "root"):
        wire.contents(root=str(tmp_path / "old"))
    with refused(-32602, "different projects"):
        wire.contents(root=moved, projectId="another")


def test_the_users_home_is_no_project_and_credentials_are_not_stored(daemon, tmp_path):
    daemon.env["HOME"] = str(repository(tmp_path))
    wire = daemon.connect()
    assert wire.call("agent_memory_get", id=wire.add("x", root=str(tmp_path)))["level"] == "global"
    for name in "ab":
        (tmp_path / name).mkdir()
    assert project(wire, tmp_path / "a") != project(wire, tmp_path / "b")
    wire.add("y", root=str(repository(tmp_path / "c", "https://me:hunter2@example.invalid/x.git?token=hunter2")))
    assert not daemon.files_holding("hunter2")
