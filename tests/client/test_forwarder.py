"""`memoryd lsp` when the daemon or the editor goes away."""

import os
import signal
import subprocess

from tests.harness import MEMORYD, refused, until

HELLO = {"processId": None, "rootUri": None, "capabilities": {}}


def test_calls_in_flight_get_an_error_and_the_handshake_is_replayed(daemon):
    editor = daemon.stdio("--client", "vim", "--stdio")
    editor.call("initialize", **HELLO)
    editor.notify("initialized")
    editor.add("before")
    os.kill(daemon.pid, signal.SIGSTOP)
    lost = editor.request("agent_memory_stats")
    # An oversized frame is answered by the forwarder itself, so by then it has passed the request on.
    editor.answer(editor.request("agent_memory_index", content="x" * (33 << 20)))
    daemon.kill()
    assert editor.answer(lost)["error"]["data"] == {"kind": "unavailable"}
    assert editor.call("agent_memory_whoami")["memoryScope"] == "host:vim"
    assert editor.contents() == ["before"]
    assert editor.call("shutdown") is None


def test_a_registration_sent_through_it_is_replayed(daemon):
    host = daemon.stdio()
    host.call("host_bridge_register", clientId="desk")
    daemon.kill()
    assert host.call("agent_memory_whoami")["role"] == "confined"


def test_a_registration_whose_answer_is_lost_still_confines(daemon):
    host = daemon.stdio()
    with refused(-32602):
        host.call("host_bridge_register", clientId="no/good")
    os.kill(daemon.pid, signal.SIGSTOP)
    lost = host.request("host_bridge_register", clientId="desk")
    host.answer(host.request("agent_memory_index", content="x" * (33 << 20)))
    daemon.kill()
    assert "error" in host.answer(lost)
    assert host.call("agent_memory_whoami")["memoryScope"] == "host:desk"


def test_each_subscription_resumes_from_its_own_clock_after_a_new_binding(daemon, owner):
    editor = daemon.stdio("--client", "vim")
    ids = {editor.call("agent_memory_subscribe", projectId=project)["subscription"] for project in "abc"}
    owner.call("host_bridge_bind", clientId="vim", binding="__works_root__")
    assert [editor.notification("agent_memory_changed")["change"] for _ in ids] == ["reset"] * 3
    editor.process.send_signal(signal.SIGSTOP)
    daemon.kill()
    daemon.run("add", "missed", "--id", "missed")
    editor.process.send_signal(signal.SIGCONT)
    heard = [editor.notification("agent_memory_changed") for _ in ids]
    assert {(each["subscription"], *each["ids"]) for each in heard} == {(id, "missed") for id in ids}


def test_a_subscription_resumes_where_it_was(daemon):
    editor = daemon.stdio()
    editor.call("agent_memory_subscribe")
    editor.add("first", id="first")
    assert editor.notification("agent_memory_changed")["ids"] == ["first"]
    daemon.run("stop")
    daemon.run("add", "second", "--id", "second")
    assert editor.notification("agent_memory_changed")["ids"] == ["second"]


def test_a_killed_daemon_is_started_again_unasked(daemon):
    daemon.stdio().call("agent_memory_subscribe")
    first = daemon.pid
    daemon.kill()
    assert until(lambda: daemon.pid) != first


def test_a_daemon_that_cannot_start_is_an_error_for_each_call_until_it_can(daemon):
    editor = daemon.stdio()
    editor.add("patient")
    daemon.configure("nonsense = 1")
    daemon.run("stop")
    with refused("unavailable", "nonsense"):
        editor.contents()
    daemon.configure("")
    assert editor.contents() == ["patient"]


def test_a_client_id_that_is_refused_never_yields_the_owner(daemon):
    for id in ("../owner", ""):
        assert "clientId" in daemon.run("lsp", "--client", id, code=2).stderr


def test_it_exits_with_its_editor(daemon):
    with subprocess.Popen(["sleep", "60"]) as process:
        editor = daemon.stdio()
        editor.call("initialize", **HELLO | {"processId": process.pid})
        process.kill()
    assert editor.process.wait(30) == 0


def test_exit_codes_follow_lsp(daemon):
    for shut_down, code in ((True, 0), (False, 1)):
        editor = daemon.stdio()
        editor.call("initialize", **HELLO)
        if shut_down:
            editor.call("shutdown")
        editor.notify("exit")
        assert editor.process.wait(30) == code
    assert daemon.pid


def test_piped_input_is_answered_before_it_exits(daemon):
    body = b'{"jsonrpc":"2.0","id":1,"method":"agent_memory_stats"}'
    framed = b"Content-Length: %d\r\n\r\n%b" % (len(body), body)
    done = subprocess.run([*MEMORYD, "lsp"], input=framed, env=daemon.env, capture_output=True, check=True)
    assert b'"totalMemories":0' in done.stdout


def test_thin_commands_import_nothing_heavy(daemon, owner):
    daemon.env["PYTHONPROFILEIMPORTTIME"] = "1"
    for command in ("socket", "lsp", "list"):
        imported = {line.split("|")[-1].strip() for line in daemon.run(command).stderr.splitlines()}
        assert "memoryd.home" in imported
        assert not imported & {"numpy", "pygls", "mcp", "apsw", "onnxruntime", "asyncio"}, command


def test_a_registration_sent_as_a_notification_is_replayed_unless_it_was_refused(daemon):
    host = daemon.stdio()
    host.notify("host_bridge_register", clientId="no/good")
    host.notify("host_bridge_register", clientId="desk")
    assert host.call("agent_memory_whoami")["memoryScope"] == "host:desk"
    daemon.kill()
    host.answer(host.request("agent_memory_whoami"))
    assert host.call("agent_memory_whoami")["memoryScope"] == "host:desk"
    assert host.heard == []
