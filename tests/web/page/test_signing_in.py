"""Who gets into the page, and for how long."""

import json
import os
import subprocess
import sys
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.harness import refused, until
from tests.web.page.conftest import link
from tests.web.plain import call, fetch, status

SIGNED_OUT = "This page is signed out"


def test_a_link_works_once_and_leaves_no_cookie(visit, owner):
    url = link(owner)
    page = visit(url)
    expect(page.get_by_role("heading", level=1)).to_have_text("Memories")
    assert "link_" not in page.url and page.context.cookies() == []
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("Memories")
    second = visit(url)
    expect(second.get_by_text(SIGNED_OUT)).to_be_visible()
    second.goto(link(owner))
    expect(second.get_by_role("heading", level=1)).to_have_text("Memories")


def test_each_secret_opens_its_own_door_only(owner, page_daemon):
    base, code = link(owner).split("#")
    access = owner.call("host_bridge_token", clientId="app")
    assert fetch(f"{base}rpc", code, b"{}").status == 401
    session = json.loads(fetch(f"{base}session", code, b"").body)["session"]
    assert call(f"{base}rpc", session, "agent_memory_whoami")["role"] == "owner"
    for path in ("session", "rpc", "export"):
        assert fetch(base + path, access["token"], b"{}").status == 401
    assert status(f"{access['baseUrl']}/models", session) == fetch(access["rpcUrl"], session, b"{}").status == 401
    assert fetch(f"{base}rpc", session, b"{}", headers={"Origin": "http://127.0.0.1:1"}).status == 403
    assert status(f"{base}../../listener.py") == 401
    assert "default-src 'none'" in fetch(base).headers["Content-Security-Policy"]
    assert page_daemon.files_holding(code) == page_daemon.files_holding(session) == []
    with refused("forbidden"):
        call(access["rpcUrl"], access["token"], "memoryd_page_link")
    owner.call("host_bridge_revoke_token", clientId="app")


def test_a_clients_token_gets_no_live_updates(visit, owner):
    page = visit(link(owner).split("#")[0])
    token = owner.call("host_bridge_token", clientId="app")["token"]
    heard = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: heard.append(frame)))
    page.evaluate("token => sessionStorage.setItem('memoryd.session', token)", token)
    page.reload()
    expect(page.get_by_text(SIGNED_OUT)).to_be_visible()
    assert heard == []
    owner.call("host_bridge_revoke_token", clientId="app")


def test_links_expire_and_the_listener_goes_with_the_last_tab(visit, make_daemon):
    owner = make_daemon(config="[http]\npage_idle_minutes = 0.05").connect()
    page = visit(link(owner))
    expect(page.get_by_text("No memories here yet")).to_be_visible()
    unused = owner.call("memoryd_page_link")
    base, code = unused["url"].split("#")
    until(lambda: datetime.now(UTC) > datetime.fromisoformat(unused["expiresAt"]))
    assert fetch(f"{base}session", code, b"").status == 401
    owner.add("The open tab still works")
    expect(page.get_by_text("The open tab still works")).to_be_visible()
    page.close()
    until(lambda: status(base) is None)


def test_ui_opens_the_browser_and_the_page_empties_when_the_daemon_stops(visit, daemon, tmp_path):
    daemon.connect().add("Private")
    opener = tmp_path / "browser"
    opener.write_text(f'#!/bin/sh\nprintf %s "$1" > "{tmp_path}/opened"\n')
    opener.chmod(0o700)
    daemon.env |= {"BROWSER": str(opener)}
    url = daemon.run("ui").stdout.strip()
    assert (tmp_path / "opened").read_text() == url
    page = visit(url)
    expect(page.get_by_text("Private", exact=True)).to_be_visible()
    daemon.stop()
    expect(page.get_by_text(SIGNED_OUT)).to_be_visible()
    expect(page.get_by_text("Private", exact=True)).to_have_count(0)


@pytest.mark.skipif(sys.platform != "linux" or os.getuid() != 0, reason="only root on Linux can act as another user")
def test_another_user_cannot_use_a_link(owner):
    base, code = link(owner).split("#")
    script = """
import encodings.idna, http.client, os, sys
host, path, code = sys.argv[1:]
os.setuid(65534)
link = http.client.HTTPConnection(host)
link.request("POST", path, headers={"Authorization": f"Bearer {code}"})
print(link.getresponse().status)
"""
    arguments = [urlsplit(base).netloc, f"{urlsplit(base).path}session", code]
    assert subprocess.check_output([sys.executable, "-c", script, *arguments]).strip() == b"403"
    assert fetch(f"{base}session", code, b"").status == 200
