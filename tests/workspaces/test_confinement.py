import pytest

from tests.harness import refused, repository
from tests.workspaces.projects import Project


def test_a_link_out_of_the_project_is_not_followed(project, root):
    outside = root.parent / "private.md"
    outside.write_text("- Private note\n")
    (root / "docs").mkdir()
    (root / "docs/AGENTS.md").symlink_to(outside)
    project("open")
    (root / "AGENTS.md").symlink_to(outside)
    for verb in ("get", "init", "summary"):
        with refused("forbidden", "leads out"):
            project(verb)
    assert (project.find("private"), outside.read_text()) == ([], "- Private note\n")


def test_a_client_reaches_no_file_outside_its_roots(project, root, keyword_daemon):
    project.append("Owner's rule")
    (root / "src").mkdir()
    project.wire.call("host_bridge_bind", clientId="bound", binding="__works_root__")
    client = keyword_daemon.connect("bound", roots=[str(root / "src")])
    for place in ({"root": str(root / "src")}, {"projectId": project("open")["projectId"]}):
        for verb in ("get", "init", "close"):
            with refused("forbidden") as caught:
                Project(client, **place)(verb)
            assert str(root) not in str(caught.value)
    assert str(root) not in str(client.call("project_memory_list"))
    assert project.find("rule") == ["Owner's rule"]


def test_an_id_does_not_lead_to_a_root_of_another_partition(project, root, keyword_daemon):
    project.append("Owner's rule")
    stranger = Project(keyword_daemon.connect("stranger"), projectId=project("open")["projectId"])
    stranger.append("Stranger's rule")
    assert stranger.path.is_relative_to(keyword_daemon.home / "workspaces")
    assert (stranger.find("rule"), project.find("rule")) == (["Stranger's rule"], ["Owner's rule"])


def test_a_workspace_folder_is_no_root(project, keyword_daemon):
    folder = Project(project.wire, projectId="diary").path.parent
    with refused("forbidden"):
        Project(keyword_daemon.connect("stranger"), root=str(folder))("get")


def test_a_project_that_holds_the_home_does_not_index_it(make_daemon):
    daemon = make_daemon(name="outer/home")
    Project(daemon.connect(), projectId="diary").append("Private rule")
    outer = Project(daemon.connect("stranger"), root=str(repository(daemon.home.parent)))
    outer("open")
    assert outer.find("private") == []


def test_a_connection_hears_only_what_is_still_its_own(project, root, keyword_daemon):
    project.wire.call("host_bridge_bind", clientId="rebound", binding="__works_root__")
    rebound, confined = keyword_daemon.connect("rebound"), keyword_daemon.connect()
    for wire in (rebound, confined):
        Project(wire, root=str(root))("open")
    project.wire.call("host_bridge_bind", clientId="rebound", binding=None)
    confined.call("host_bridge_register", clientId="late")
    revision = project.append("Use pnpm")["revision"]
    assert project.wire.notification("project_memory_changed")["revision"] == revision
    for wire in (rebound, confined):
        wire.call("agent_memory_whoami")
        assert wire.heard == []


@pytest.mark.parametrize("roots", [[], ["a"], ["b/src"], ["b-too"]])
def test_no_read_gives_a_passage_or_a_path_from_outside_the_roots(daemon, owner, tmp_path, roots):
    for name in ("a", "b/src", "b-too"):
        (tmp_path / name).mkdir(parents=True)
    outside = repository(tmp_path / "b").resolve()
    (outside / "AGENTS.md").write_text("- Billing deploys with Helm\n- Billing uses tabs\n")
    place = {"projectId": owner.call("project_memory_open", root=str(outside))["projectId"]}
    owner.add("Billing uses tabs", **place)
    Project(owner, projectId="diary").append("Billing is due")
    [passage] = owner.call("agent_memory_search", query="Helm", limit=1)["results"]
    owner.call("host_bridge_bind", clientId="bound", binding="__works_root__")
    client = daemon.connect("bound", roots=[str(tmp_path / name) for name in roots])
    assert sorted(client.find("billing")) == ["Billing is due", "Billing uses tabs"]
    for method, params in [
        ("search", {"query": "billing Helm"}),
        ("search", {"query": "billing Helm", **place}),
        ("context", {"query": "billing deploys with Helm", **place}),
        ("context", {"query": "", **place}),
    ]:
        answer = str(client.call(f"agent_memory_{method}", **params))
        assert "Helm" not in answer and str(outside) not in answer
    for method in ("get", "history"):
        with refused("notFound"):
            client.call(f"agent_memory_{method}", id=passage["id"])
    for within in ({}, {"roots": [str(outside)]}, {"roots": [str(tmp_path)]}):
        assert daemon.connect("bound", **within).find("Helm", limit=1) == [passage["content"]]


def test_a_link_that_the_owner_allows_gives_nothing_to_a_client_with_roots(make_daemon, tmp_path):
    daemon = make_daemon(config="[projects]\nallow_outside_links = true\n")
    root, owner = repository(tmp_path / "app"), daemon.connect()
    (tmp_path / "private.md").write_text("- Private note\n")
    (root / "AGENTS.md").symlink_to(tmp_path / "private.md")
    owner.call("project_memory_open", root=str(root))
    owner.call("host_bridge_bind", clientId="bound", binding="__works_root__")
    client = daemon.connect("bound", roots=[str(root)])
    assert (owner.find("private"), client.find("private", root=str(root))) == (["Private note"], [])
