"""The language features, under real editors' capabilities."""

import pytest
from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities, make_test_lsp_client

from tests.harness import MEMORYD, repository

TEXT = """# Shop

## User Preferences

- [tooling] Install packages with pnpm
- Install packages with pnpm
- [

## Workflow Status

| Step | Status | Time |
|---|---|---|
| Launch | compleeted | |

##
"""


@pytest.mark.parametrize("profile", ["visual-studio-code", "neovim", "emacs"])
async def test_an_editor_gets_every_feature(shared_daemon, tmp_path, profile):
    root = repository(tmp_path.resolve() / "my shop")
    (root / "AGENTS.md").write_text(TEXT)
    uri = (root / "AGENTS.md").as_uri()
    file = types.TextDocumentIdentifier(uri)
    owner = shared_daemon.connect()
    owner.add("pnpm installs the packages, never npm", root=str(root))
    config = ClientServerConfig([*MEMORYD, "lsp"], client_factory=make_test_lsp_client, server_env=shared_daemon.env)
    client = await config.start()
    folders = [types.WorkspaceFolder(root.as_uri(), "shop")]
    await client.initialize_session(types.InitializeParams(client_capabilities(profile), workspace_folders=folders))
    try:
        client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "markdown", 1, TEXT)))
        await client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        found = [(each.code, each.range.start.line) for each in client.diagnostics[uri]]
        assert found == [("repeated-entry", 5), ("workflow-row", 12)]

        (title,) = await client.text_document_document_symbol_async(types.DocumentSymbolParams(file))
        assert [each.name for each in title.children][:2] == ["User Preferences", "Workflow Status"]
        assert title.children[0].children[0].detail == "tooling"
        folds = await client.text_document_folding_range_async(types.FoldingRangeParams(file))
        assert (2, 6) in [(each.start_line, each.end_line) for each in folds]

        for position, label in [((6, 3), "tooling"), ((12, 13), "⏳ Pending"), ((14, 2), "Project Information")]:
            items = await client.text_document_completion_async(types.CompletionParams(file, types.Position(*position)))
            assert items[0].label == label

        hover = await client.text_document_hover_async(types.HoverParams(file, types.Position(4, 20)))
        assert "never npm" in hover.contents.value
        symbols = await client.workspace_symbol_async(types.WorkspaceSymbolParams("package manager"))
        places = {each.name: (each.location.uri, each.location.range.start.line) for each in symbols}
        assert places["pnpm installs the packages, never npm"] == (uri, 0)
        assert places["Install packages with pnpm"] in [(uri, 4), (uri, 5)]

        row = types.Range(types.Position(12, 2), types.Position(12, 8))
        offered = await client.text_document_code_action_async(
            types.CodeActionParams(file, row, types.CodeActionContext([]))
        )
        fix, remember, add = offered[:3]
        assert (fix.title, remember.title) == ("Set the status to ✅ Completed", "Remember this")
        for action in (remember, add):
            params = types.ExecuteCommandParams(action.command, action.arguments)
            await client.workspace_execute_command_async(params)
        assert "Launch" in owner.contents(root=str(root))
        assert "never npm" in (root / "AGENTS.md").read_text()
    finally:
        await client.shutdown_session()
        await client.stop()
