"""Our commands and LSP on one connection, as real editors' clients see them."""

import pytest
from lsprotocol import types
from pygls.protocol import default_converter
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

from tests.harness import MEMORYD, refused


@pytest.mark.parametrize("editor", ["visual-studio-code", "neovim", "emacs"])
async def test_an_editor_remembers_and_recalls(shared_daemon, editor):
    client = await ClientServerConfig(
        server_command=[*MEMORYD, "lsp", "--stdio"],
        server_env=shared_daemon.env,
        client_factory=lambda: LanguageClient(converter_factory=default_converter),
    ).start()
    hello = await client.initialize_session(types.InitializeParams(capabilities=client_capabilities(editor)))
    assert hello.server_info.name == "memoryd"
    place = {"memoryScope": f"user:{editor}"}
    await client.protocol.send_request_async("agent_memory_index", {"content": "使用 PostgreSQL 而非 MySQL", **place})
    found = await client.protocol.send_request_async("agent_memory_search", {"query": "which database?", **place})
    assert [hit.content for hit in found.results] == ["使用 PostgreSQL 而非 MySQL"]
    await client.shutdown_session()
    await client.stop()


def test_each_editor_has_its_own_server_and_every_request_an_answer(shared_daemon):
    first, second = shared_daemon.connect(), shared_daemon.connect()
    with refused(-32602):
        first.call("initialize", capabilities=7)
    for editor in (first, second):
        editor.call("initialize", processId=None, rootUri=None, capabilities={})
    with refused(-32601):
        first.call("textDocument/unheardOf")
    first.call("shutdown")
    with refused(-32600):
        first.call("shutdown")
    first.notify("exit")
    with pytest.raises(EOFError):
        while True:
            first.receive()
    assert second.call("shutdown") is None


def test_a_message_out_of_place_gets_an_error_of_its_own(keyword_daemon):
    editor = keyword_daemon.connect()
    for hello in ({"capabilities": 7}, {"capabilities": {}, "rootUri": "file://[/a"}):
        with refused(-32602):
            editor.call("initialize", **hello)
        with refused(-32600):
            editor.call("workspace/symbol", query="a")
    editor.call("initialize", capabilities={})
    for method in ("initialized", "textDocument/didClose", "$/cancelRequest", "$/memoryd/base"):
        with refused(-32600):
            editor.call(method)
    selection = {"text": "From no project", "uri": "file://[/a"}
    assert editor.call("workspace/executeCommand", command="memoryd.remember", arguments=[selection])["id"]
