"""When the listener is on, at which port, and whom it lets in."""

import json
import socket
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

from tests.harness import refused, repository, until
from tests.web.plain import call, fetch, status


def listening(daemon):
    return [each.laddr for each in psutil.Process(daemon.pid).net_connections() if each.status == "LISTEN"]


def port_of(access):
    return urlsplit(access["baseUrl"]).port


@pytest.fixture(scope="module")
def access(shared_daemon):
    owner = shared_daemon.connect()
    yield owner.call("host_bridge_token", clientId="over-http")
    owner.call("host_bridge_revoke_token", clientId="over-http")


def test_it_is_on_only_while_a_client_has_a_token(daemon, owner):
    assert listening(daemon) == []
    assert not any("aiohttp" in Path(each.path).parts for each in psutil.Process(daemon.pid).memory_maps())
    old, new = daemon.json("token", "create", "app"), daemon.json("token", "create", "app")
    assert listening(daemon) == [("127.0.0.1", port_of(old))]
    assert status(f"{old['baseUrl']}/models", old["token"]) == 401
    assert b"no upstream is set" in fetch(f"{new['baseUrl']}/models", new["token"]).body
    assert daemon.files_holding(new["token"]) == []
    assert new["baseUrl"] in daemon.run("token", "list").stdout
    daemon.run("token", "revoke", "app")
    assert status(f"{new['baseUrl']}/models", new["token"]) in (401, None)
    until(lambda: not listening(daemon))
    assert "app has no token" in daemon.run("token", "revoke", "app", code=3).stderr


def test_it_comes_back_at_its_port_and_waits_for_it_if_it_is_taken(daemon, owner):
    access = owner.call("host_bridge_token", clientId="app")
    daemon.stop()
    daemon.run("socket")
    assert status(access["rpcUrl"]) == 401
    daemon.stop()
    with socket.create_server(("127.0.0.1", port_of(access))):
        owner = daemon.connect()
        assert str(port_of(access)) in until(lambda: owner.call("host_bridge_tokens")["problem"])
        with refused("unavailable", f"port {port_of(access)}"):
            owner.call("host_bridge_token", clientId="other")
    until(lambda: listening(daemon))
    assert call(access["rpcUrl"], access["token"], "agent_memory_whoami")["memoryScope"] == "host:app"
    daemon.stop()
    with socket.create_server(("127.0.0.1", port_of(access))):
        assert port_of(daemon.connect().call("host_bridge_token", clientId="app")) != port_of(access)


def test_a_token_keeps_an_idle_daemon_alive(make_daemon):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    held = make_daemon(config=f"[daemon]\nidle_minutes = 0.01\n[http]\nport = {port}")
    assert port_of(held.json("token", "create", "app")) == port
    idle = make_daemon(config="[daemon]\nidle_minutes = 0.02")
    idle.run("socket")
    until(lambda: idle.pid is None)
    assert held.pid


@pytest.mark.parametrize("path", ["/", "/v1/models", "/rpc", "/ui/", "/ui/guess/", "/%0a"])
@pytest.mark.parametrize("token", [None, "mem_wrong", "é"])
def test_everything_needs_a_token(access, path, token):
    assert status(access["rpcUrl"].removesuffix("/rpc") + path, token) == 401


@pytest.mark.parametrize(
    ("header", "value", "expected"),
    [
        ("Host", "localhost:{port}", 200),
        ("Host", "rebound.example:{port}", 403),
        ("Host", "127.0.0.1", 403),
        ("Origin", "http://127.0.0.1:{port}", 200),
        ("Origin", "http://127.0.0.1:1", 403),
        ("Origin", "https://site.example", 403),
        ("Origin", "null", 403),
    ],
)
def test_host_and_origin(access, header, value, expected):
    headers = {header: value.format(port=port_of(access))}
    assert fetch(access["rpcUrl"], access["token"], b"{}", headers=headers).status == expected


def test_a_client_over_http_is_confined(access, tmp_path):
    def ask(method, **params):
        return call(access["rpcUrl"], access["token"], method, **params)

    added = ask("host_bridge_action", action="memory.index", params={"content": "部署用蓝绿发布"})
    assert added["memoryScope"] == "host:over-http"
    assert ask("agent_memory_search", query="部署")["results"][0]["id"] == added["id"]
    for method, params in (
        ("agent_memory_list", {"memoryScope": "user:42"}),
        ("agent_memory_list", {"root": str(repository(tmp_path))}),
        ("host_bridge_token", {"clientId": "other"}),
    ):
        with refused("forbidden"):
            ask(method, **params)
    with refused(-32600, "lasting connection"):
        ask("agent_memory_subscribe")


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (b"{", -32700),
        (b"[]", -32600),
        (b'{"jsonrpc": "2.0", "id": 1, "result": 1}', -32600),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "none"}', -32601),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "agent_memory_list", "params": {"scope": 1}}', -32602),
        (b" " * ((32 << 20) + 1), -32803),
    ],
    ids=["bad JSON", "batch", "answer", "unknown method", "unknown field", "too large"],
)
def test_bad_requests(access, body, code):
    assert json.loads(fetch(access["rpcUrl"], access["token"], body).body)["error"]["code"] == code


@pytest.mark.parametrize(
    "line", ['upstream = "host/v1"', 'upstream = "http://me:hidden@host"', 'api_key = "hidden\\na"']
)
def test_a_bad_setting_is_named_and_not_quoted(make_daemon, line):
    said = make_daemon(config=f"[proxy]\n{line}").run("socket", code=7).stderr
    assert f"`{line.split()[0]}` must" in said and "hidden" not in said
