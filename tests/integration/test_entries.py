"""An edit of a config file changes memoryd's own entries and nothing else, however the file is written."""

import json
import re
import tomllib

import pytest

from memoryd.integration import entries, jsonc, toml

SERVER = {"command": '/é "x"/memoryd', "args": ["mcp"], "env": {"MEMORYD_HOME": "/home"}}
HOOK = {"hooks": [{"command": "memoryd hook --client codex"}]}


@pytest.mark.parametrize(
    "text",
    [
        "",
        'model = "m"',
        'mcp_servers.docs.command = "d"\nmodel = "m"\n\n# The look.\n[tui]\na = 1\n',
        '[mcp_servers]\ndocs.command = "d"\nweb = { url = "u" }\n',
        "[mcp_servers]\n",
        'mcp_servers = {docs = {command = "d"}}  # mine\nmodel = "m"\n',
        'mcp_servers = { docs.command = "d", docs.args = [] }\nmodel = "m"\n',
        "mcp_servers = {}\n",
        '[mcp_servers.a]\nx = 1\n[tui]\n[mcp_servers.b]\nx = 2\n[[skills]]\nname = "s"\n# The end.\n\n',
        'notes = """\n[mcp_servers.memoryd]\n"a\\""""" # it\'s [\nlist = [\n[1], # ]\n]\nday = 2025-01-01\n',
        "notes = '''\nmcp_servers.memoryd.command = 'x''''\n'mcp_servers.memoryd' = 1\n",
    ],
)
def test_removing_a_toml_server_undoes_adding_it(text):
    added = entries.toml_server(text, SERVER)
    expected = tomllib.loads(text)
    expected.setdefault("mcp_servers", {})["memoryd"] = SERVER
    assert tomllib.loads(added) == expected
    assert entries.toml_server(added, SERVER) == added
    assert entries.toml_server(added, None) == text


@pytest.mark.parametrize(
    ("before", "ours", "after"),
    [
        ("", 'mcp_servers.memoryd.command = "old"\nmcp_servers.memoryd.env.A = "1"\n', 'model = "m"\n'),
        ("[mcp_servers]\n", 'memoryd.env.A = "1"\n', 'docs.command = "d"\n'),
        ("[mcp_servers]\n", 'memoryd = { command = "old", env = { A = "1" } }\n', "docs = {}\n"),
        ("[mcp_servers]\n", 'memoryd = { env.A = "1" }\n', "docs = {}\n"),
        ("a = 1\n", '[ "mcp_servers" . \'memoryd\' ]\nargs = [\n"old",\n]\nenv.A = "1"\n', "# Mine.\n[tui]\n"),
        ("a = 1\n", '[mcp_servers.memoryd.env]\nA = "1"\n', "# Mine.\n[tui]\n"),
        ("mcp_servers = {", 'memoryd = {env = {A = "1"}}, ', "docs = {}}\n"),
        ("mcp_servers = {", 'memoryd.command = "old", memoryd.env.A = "1", ', "docs = {}}\n"),
    ],
)
def test_a_toml_server_is_updated_and_removed_as_it_is_written(before, ours, after):
    updated = entries.toml_server(before + ours + after, SERVER)
    expected = tomllib.loads(before + after)
    expected.setdefault("mcp_servers", {})["memoryd"] = SERVER | {"env": SERVER["env"] | {"A": "1"}}
    assert tomllib.loads(updated) == expected
    assert re.sub("{ +", "{", entries.toml_server(updated, None)) == before + after


@pytest.mark.parametrize("step", ["put", "remove"])
@pytest.mark.parametrize(
    ("syntax", "text", "edit"),
    [
        (toml, "mine = 1\n", lambda text, add: entries.toml_server(text, SERVER if add else None)),
        (jsonc, '{"mine": 1}', lambda text, add: entries.json_server(text, "servers", SERVER if add else None)),
        (jsonc, '{"mine": 1}', lambda text, add: entries.hooks(text, "codex", ("Stop",), HOOK if add else None, {})),
    ],
)
def test_an_edit_that_changes_anything_else_is_refused(monkeypatch, syntax, text, edit, step):
    text, sound = text if step == "put" else edit(text, True), getattr(syntax, step)
    monkeypatch.setattr(syntax, step, lambda *arguments: sound(*arguments).replace("1", "true"))
    with pytest.raises(ValueError, match="safely"):
        edit(text, step == "put")


@pytest.mark.parametrize("command", ["./notify && memoryd hook --client codex", "memoryd hook --client codex 2>&-"])
def test_a_hook_that_the_user_edited_is_theirs(command):
    def edit(text, entry):
        return entries.hooks(text, "codex", ("Stop",), entry, {})

    text = json.dumps({"hooks": {"Stop": [{"hooks": [{"command": command}]}]}})
    ours = {"hooks": [{"command": "env 'A=b & c' /bin/memoryd hook --client codex"}]}
    assert edit(text, ours) == text
    with pytest.raises(ValueError, match="by hand"):
        edit(text, None)
    assert "memoryd" not in edit(edit("", ours), None)
