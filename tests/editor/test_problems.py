import pytest

from tests.data import DATA, needs_data
from tests.editor.buffers import Buffer
from tests.harness import git, refused

TOKEN = "ghp_" + "k3Jx9Qm2Lp7Rt5Vw8Yz1Bn4Cd6Fg0Hs2Ae7U"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
@pytest.mark.parametrize("start", ["", "\ufeff", "a\u2028b\r\n"])
def test_positions_are_right_in_every_encoding(project, root, encoding, start):
    buffer = Buffer(project.wire, root / "AGENTS.md", f"{start}- 🚀 发布 {TOKEN} é\r\n", encoding)
    (secret,) = buffer.diagnostics()
    assert (secret["code"], secret["range"]) == ("secret", buffer.range_of(TOKEN))
    assert TOKEN not in secret["message"]
    fix, remember = buffer.actions(buffer.range_of("🚀 发布"))[:2]
    assert remember["arguments"][0]["text"] == "🚀 发布"
    buffer.type(buffer.edited(fix["edit"]))
    assert (buffer.text, buffer.diagnostics()) == (f"{start}- 🚀 发布 [REDACTED] é\r\n", [])


def test_a_path_is_missing_unless_it_is_near_the_file_or_the_root_or_ignored(project, root):
    (root / ".gitignore").write_text("made/\n")
    for name in ("src/main.py", "api/routes/users.py", "web/src/app.ts"):
        (root / name).parent.mkdir(parents=True)
        (root / name).touch()
    git(root, "add", ".")
    text = "See `src/main.py`, `src/app.ts`, `src/main.Run`, `routes/users.py`, `src/made/` and `routes/gone.py`.\n"
    buffer = Buffer(project.wire, root / "api/AGENTS.md", text)
    assert [each["range"] for each in buffer.diagnostics()] == [buffer.range_of("routes/gone.py")]
    buffer.wire.notify("textDocument/didClose", textDocument={"uri": buffer.uri})
    assert buffer.wire.notification("textDocument/publishDiagnostics")["diagnostics"] == []


def test_any_file_offers_remembering_and_nothing_else(project, root):
    buffer = Buffer(project.wire, root / "main.py", f"# Retry twice\n# with {TOKEN}\n")
    assert buffer.call("documentSymbol") is buffer.call("hover", position={"line": 0, "character": 3}) is None
    (command,) = buffer.actions(buffer.range_of(buffer.text))
    buffer.wire.call("workspace/executeCommand", command=command["command"], arguments=command["arguments"])
    assert project.wire.contents(root=str(root), level="project") == ["# Retry twice\n# with [REDACTED]"]
    with refused(-32602, "text"):
        buffer.wire.call("workspace/executeCommand", command=command["command"], arguments=[{}])


def test_a_hover_shows_stored_text_as_text(project, root):
    project.wire.add("Logo colours ![x](pixel.png) <b>", root=str(root))
    buffer = Buffer(project.wire, root / "AGENTS.md", "- Logo colours\n")
    shown = buffer.call("hover", position={"line": 0, "character": 3})["contents"]["value"]
    assert r"Logo colours \!\[x\]\(pixel\.png\) \<b\>" in shown


def test_a_confined_editor_stays_confined(project, root, keyword_daemon, tmp_path_factory):
    project.wire.add("Secret plan", root=str(root))
    project.append("Secret rule")
    (root / "src").mkdir()
    wire = keyword_daemon.connect("editor", roots=[str(tmp_path_factory.mktemp("elsewhere"))])
    buffer = Buffer(wire, root / "AGENTS.md", "- Secret `src/gone.py`\n")
    assert buffer.diagnostics() == wire.call("workspace/symbol", query="secret") == []
    assert buffer.call("hover", position={"line": 0, "character": 3}) is None
    with refused("forbidden"):
        wire.call("workspace/executeCommand", command="memoryd.remember", arguments=[{"text": "x", "uri": buffer.uri}])
    project.append("Later rule")
    buffer.type("- Typed\n")
    buffer.diagnostics()
    assert "Later" not in str(wire.heard)


@needs_data
def test_every_real_file_has_a_sound_outline(project, root):
    buffer = Buffer(project.wire, root / "AGENTS.md", "")
    for path in (DATA / "agents-md").glob("*.md"):
        buffer.type(path.read_text("utf-8-sig"))
        last = buffer.text.count("\n")
        symbols = buffer.call("documentSymbol")
        assert all(each["name"].strip() and each["location"]["range"]["end"]["line"] <= last for each in symbols)
        assert all(each["startLine"] < each["endLine"] <= last for each in buffer.call("foldingRange"))
