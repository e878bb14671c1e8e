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
