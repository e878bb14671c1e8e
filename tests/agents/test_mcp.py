"""`memoryd mcp`, by hand and with the official TypeScript clients."""

import json
import subprocess

import pytest

from tests.agents.driving import PROGRAMS, mcp, needs_programs
from tests.harness import MEMORYD, refused, repository


@pytest.fixture
def app(tmp_path):
    (repository(tmp_path / "app") / "src").mkdir()
    return tmp_path / "app"


@needs_programs
@pytest.mark.parametrize(("major", "version"), [("1", None), ("2", "2026-07-28")])
def test_the_official_client(daemon, app, major, version):
    command = ["node", PROGRAMS / "client.js", major, *MEMORYD, "mcp", "--client", "agent"]
    seen = json.loads(subprocess.run(command, cwd=app, env=daemon.env, stdout=-1, check=True).stdout)
    tools = {tool["name"]: tool for tool in seen["tools"]}
    assert tools["memory_search"]["inputSchema"]["required"] == ["query"]
    assert tools["memory_add"]["inputSchema"]["required"] == ["content"]
    assert tools["memory_search"]["annotations"]["readOnlyHint"]
    assert tools["memory_forget"]["annotations"]["destructiveHint"]
    assert all(tool["description"] and tool["title"] for tool in tools.values())
    assert "发布走 canary 脚本" in seen["found"]["content"][0]["text"]
    assert seen.get("version") == version


def test_the_owner_can_restore_what_an_agent_overwrites_or_forgets(daemon, owner, app):
    owner.call("host_bridge_bind", clientId="agent", binding="__works_root__")
    with mcp(daemon, app / "src") as agent:
        id = agent.tool("memory_add", content="Deploy on Tuesday.", tags=None).split()[-1]
        assert agent.tool("memory_add", content="Deploy on Tuesday.") == f"Already known as {id}"
        agent.tool("memory_update", id=id, content="Deploy on Friday.")
        assert "Friday" in agent.tool("memory_get", id=id)
        owner.call("agent_memory_restore", id=id)
        assert f"[{id}, " in agent.tool("memory_search", query="Tuesday")
        agent.tool("memory_forget", id=id)
        assert agent.tool("memory_search", query="deploy") == "Nothing was found."
        assert owner.call("agent_memory_restore", id=id)["content"] == "Deploy on Tuesday."

        said = owner.call("agent_memory_capture_dialog", role="user", content="From now on, always indent with tabs.")
        agent.tool("memory_update", id=said["memories"][0]["id"], content="Always indent with spaces.")
        assert "tabs" not in agent.tool("memory_search", query="indent")


def test_an_agent_keeps_to_its_partition_and_project(daemon, owner, app, tmp_path):
    other = repository(tmp_path / "other")
    owner.add("canary of the owner")
    owner.add("canary of another project", memoryScope="host:agent", root=str(other))
    with mcp(daemon, app / "src") as agent:
        agent.tool("memory_add", content="canary here")
        agent.tool("memory_add", content="canary everywhere", everywhere=True, category="preference")
        assert agent.tool("memory_search", query="canary").count("canary") == 2
        assert "canary everywhere" in agent.tool("memory_search", query="")
        assert "memoryScope" in agent.tool("memory_search", query="canary", memoryScope="user:1", fails=True)
        assert agent.request("project_memory_get", root=str(other))["error"]["data"]["kind"] == "forbidden"

        daemon.kill()
        owner = daemon.connect()
        assert "canary here" in agent.tool("memory_search", query="canary")
        assert agent.request("project_memory_get", root=str(other))["error"]["data"]["kind"] == "forbidden"
    seen = owner.contents(memoryScope="host:agent", root=str(other))
    assert seen == ["canary everywhere", "canary of another project"]
    with refused("forbidden", "register"):
        owner.call("agent_mcp_open", folder=str(app))


def test_project_memory_is_the_checkouts_file(daemon, app, tmp_path):
    (app / "AGENTS.md").write_text("# App\n\n- Run the zanzibar linter.\n")
    with mcp(daemon, tmp_path, "agent", "--root", str(app / "src")) as agent:
        assert "AGENTS.md:3] " in agent.tool("memory_search", query="zanzibar")
        agent.tool("project_memory_append", content="We use Postgres.")
        agent.tool("project_memory_workflow", step="Billing", status="in_progress")
        summary = agent.tool("project_memory_read")
    for text in (summary, (app / "AGENTS.md").read_text()):
        assert "We use Postgres." in text and "Billing" in text


@pytest.mark.parametrize(("name", "is_late"), [("src/AGENTS.md", False), ("AGENTS.md", True)])
def test_a_search_finds_a_nested_file_and_a_new_one(daemon, owner, app, name, is_late):
    if not is_late:
        (app / name).write_text("- Run the zanzibar linter.\n")
    with mcp(daemon, app) as agent:
        if is_late:
            agent.tool("memory_search", query="zanzibar")
            assert owner.call("project_memory_list", memoryScope="host:agent")["projects"] == []
            (app / name).write_text("- Run the zanzibar linter.\n")
        assert "linter" in agent.tool("memory_search", query="zanzibar")
        owner.call("host_bridge_bind", clientId="agent", binding="__works_root__")
        assert "linter" in agent.tool("memory_search", query="zanzibar")


def test_the_home_and_what_lies_above_it_are_no_project(daemon, tmp_path):
    daemon.env["HOME"] = str(tmp_path)
    for folder in (tmp_path, "/"):
        with mcp(daemon, folder) as agent:
            agent.tool("memory_add", content=f"canary in {folder}")
            assert "no project" in agent.tool("project_memory_append", content="x", fails=True)
            assert agent.request("project_memory_get", root=str(tmp_path))["error"]["data"]["kind"] == "forbidden"
    listed = daemon.connect().call("agent_memory_list", memoryScope="host:agent")["memories"]
    assert [each["level"] for each in listed] == ["global", "global"]


def test_bad_input_is_answered_and_the_session_goes_on(daemon, app):
    with mcp(daemon, app) as agent:
        assert "content" in agent.tool("memory_add", fails=True)
        assert "empty" in agent.tool("memory_add", content=" ", fails=True)
        assert "no memory" in agent.tool("memory_forget", id="nothing", fails=True)
        assert agent.request("tools/call", name="nothing")["error"]["code"] == -32602
        assert agent.request("nothing/at/all")["error"]["code"] == -32601
        for line, code in [
            (b"\n{not json", -32700),
            (b'{"jsonrpc": "2.0", "id": 1, "method": "ping", "params": [1]}', -32600),
            (b'{"jsonrpc": "2.0", "id": 1.5, "method": "ping"}', -32600),
            (b'{"jsonrpc": "2.0", "id": 7, "method": "ping", "params": {"a": "%b"}}' % (b"a" * (33 << 20)), -32803),
        ]:
            agent.send(line)
            assert agent.receive()["error"]["code"] == code
        assert agent.request("ping")["result"] == {}
