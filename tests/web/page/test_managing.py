"""Partitions, domains, clients, the model and sync, from the page."""

import json

from playwright.sync_api import expect

from tests.embedding import hub
from tests.harness import until
from tests.web.page.conftest import confirm, go, link, press


def row(page, name):
    return page.get_by_role("listitem", name=name, exact=True)


def test_a_partition_is_exported_rebuilt_and_cleared(page, owner):
    owner.add("Keep me")
    go(page, "Partitions")
    press(row(page, "My memories"), "Export")
    with page.expect_download() as download:
        confirm(page, "Export")
    lines = download.value.path().read_text().splitlines()
    assert [each["content"] for each in map(json.loads, lines) if "content" in each] == ["Keep me"]
    press(row(page, "My memories"), "Rebuild")
    confirm(page, "Rebuild")
    press(row(page, "My memories"), "Clear")
    expect(page.get_by_role("dialog")).to_contain_text("erases 1 memory")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert owner.find("keep") == ["Keep me"]
    press(row(page, "My memories"), "Clear")
    confirm(page, "Clear")
    expect(row(page, "My memories").locator(".amount")).to_have_text("0memories")
    assert owner.contents() == []


def test_a_client_is_bound_to_a_domain_which_is_then_deleted(page, owner, page_daemon):
    go(page, "Partitions")
    press(page, "New domain")
    page.get_by_role("textbox").fill("Work")
    confirm(page, "Create")
    press(row(page, "Work"), "Rename")
    page.get_by_role("textbox").fill("工作")
    confirm(page, "Rename")
    go(page, "Clients")
    client = page_daemon.connect("desk")
    client.add("From before")
    expect(row(page, "desk")).to_contain_text("Connected")
    press(row(page, "desk"), "Isolated")
    page.get_by_role("combobox").select_option(label="工作")
    assert client.call("agent_memory_whoami")["memoryScope"] == "host:desk"
    confirm(page, "Save")
    press(page, "Bring 1 memory along")
    confirm(page, "Move")
    assert "/domain:" in client.call("agent_memory_whoami")["memoryScope"] and client.contents() == ["From before"]
    owner.call("host_bridge_token", clientId="desk")
    press(page, "Revoke token")
    confirm(page, "Revoke token")
    assert owner.call("host_bridge_tokens")["tokens"] == []
    client.close()
    expect(row(page, "desk")).not_to_contain_text("Connected")
    go(page, "Partitions")
    press(row(page, "工作"), "Delete")
    confirm(page, "Delete")
    assert owner.contents() == ["From before"]


def test_the_model_downloads_with_progress_and_outlasts_a_reload(visit, make_daemon):
    daemon = make_daemon(config=f'[embedding]\nmodel = "{hub.NAME}"')
    server = hub.Hub()
    server.faults.add("stall")
    daemon.env |= {"HF_ENDPOINT": server.url}
    try:
        owner = daemon.connect()
        page = visit(link(owner))
        go(page, "Model")
        press(page, "Download the model")
        expect(page.get_by_role("progressbar", name="Downloading")).to_be_visible()
        until(server.graph_ranges)
        page.reload()
        expect(page.get_by_role("progressbar", name="Downloading")).to_be_visible()
        server.faults.clear()
        server.released.set()
        expect(page.get_by_role("heading", name="Model ready")).to_be_visible()
    finally:
        server.stop()
    page.get_by_role("radio", name="Light").check()
    expect(page.get_by_text("The backend is now Light")).to_be_visible()
    assert owner.call("agent_memory_embedding_status")["backend"] == "light"


def test_sync_to_a_folder_is_previewed_first(page, owner, tmp_path):
    owner.add("Travels")
    folder = tmp_path / "My Drive" / "100% 记忆 #1"
    go(page, "Sync")
    press(page, "Use a folder")
    page.get_by_label("The full path").fill(str(folder))
    confirm(page, "Connect")
    expect(page.locator(".figures")).to_contain_text("1to send")
    assert not list(folder.rglob("*.jsonl"))
    press(page, "Sync now")
    expect(page.locator(".facts")).to_contain_text("1 memory, as of")
    assert list(folder.rglob("*.jsonl"))
    expect(page.get_by_role("button", name="Download the model")).to_be_visible()
    press(page, "Disconnect")
    confirm(page, "Disconnect")
    expect(page.get_by_text("Sync is off")).to_be_visible()
