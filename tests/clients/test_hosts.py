"""A Node host, a Rust host and an editor on one daemon."""

import subprocess
import sys

import pytest

from tests.harness import until

CHANGED = "agent_memory_changed"


def ids(party):
    return {memory["id"] for memory in party.call("agent_memory_list")["memories"]}


def write_all(parties, suffix):
    for name, party in parties.items():
        party.call("agent_memory_index", id=name + suffix, content=f"what {name} wrote{suffix}")
    return {name + suffix for name in parties}


def hear(party, count):
    heard = []
    while len(heard) < count:
        heard += party.notification(CHANGED)["ids"]
    return sorted(heard)


def test_three_parties_are_apart_then_together_and_outlive_the_daemon(daemon, start_host, node, rust):
    owner = daemon.connect()
    owner.add("the owner's own", id="private")
    editor = daemon.stdio("--client", "editor")
    editor.call("initialize", processId=None, rootUri=None, capabilities={})
    editor.notify("initialized")
    parties = {"node": start_host(node, clientId="node"), "rust": start_host(rust), "editor": editor}
    parties["rust"].call("host_bridge_register", clientId="rust")
    for party in parties.values():
        party.call("agent_memory_subscribe")

    write_all(parties, "")
    for name, party in parties.items():
        assert ids(party) == {name}
        assert hear(party, 1) == [name]
    assert ids(owner) == {"private"}

    domain = owner.call("private_domain_create", name="Together")
    for name, party in parties.items():
        owner.call("host_bridge_bind", clientId=name, binding=domain["id"])
        changed = party.notification(CHANGED)
        assert (changed["change"], changed["memoryScope"]) == ("reset", domain["memoryScope"])
    together = write_all(parties, "-together")
    for party in parties.values():
        assert hear(party, 3) == sorted(together)
        assert ids(party) == together

    daemon.kill()
    until(lambda: daemon.pid)
    owner = daemon.connect()
    until(lambda: all(client["connected"] for client in owner.call("host_bridge_clients")["clients"]))
    for party in parties.values():
        assert ids(party) == together
    later = write_all(parties, "-later")
    for party in parties.values():
        assert hear(party, 3) == sorted(later)
        assert ids(party) == together | later
        assert party.call("agent_memory_whoami")["role"] == "confined"
    assert ids(owner) == {"private"}


def test_a_rebound_subscription_resumes_and_an_open_project_is_reopened(daemon, start_host, node, rust, tmp_path):
    owner = daemon.connect()
    hosts = [start_host(command, clientId="app") for command in (node, rust)]
    for host in hosts:
        host.call("agent_memory_subscribe")
    owner.call("host_bridge_bind", clientId="app", binding="__works_root__")
    for host in hosts:
        assert host.notification(CHANGED)["change"] == "reset"
        host.call("project_memory_open", root=str(tmp_path))

    daemon.stop()
    owner = daemon.connect()
    owner.add("written while they were away", id="missed")
    for host in hosts:
        assert host.notification(CHANGED)["ids"] == ["missed"]
    written = owner.call("project_memory_append_entry", root=str(tmp_path), section="choices", content="Use tabs")
    for host in hosts:
        assert host.notification("project_memory_changed")["revision"] == written["revision"]


@pytest.mark.parametrize("variable", ["XDG_DATA_HOME", "HOME"])
def test_both_clients_give_an_app_the_same_home(variable, daemon, make_daemon, start_host, node, rust):
    environment = {name: value for name, value in daemon.env.items() if name not in ("MEMORYD_HOME", "XDG_DATA_HOME")}
    environment |= {variable: str(daemon.home)}
    asking = [sys.executable, "-c", "from memoryd.home import Home; print(Home().path)"]
    usual = subprocess.check_output(asking, env=environment, text=True).strip()
    app = make_daemon(name=f"{usual}/apps/com.example.notes")
    for command in (node, rust):
        status = start_host(command, environment, appId="com.example.notes").call("memoryd_status")
        assert (status["home"], status["pid"]) == (str(app.home), app.pid)
