"""`memoryd setup`, in a scratch home of the user's."""

import json
import subprocess
import sys
import tomllib

import pytest

from memoryd.integration import jsonc
from tests.harness import until

THEIR_HOOKS = (
    '{\n  // Mine.\n  "hooks": {\n    "Stop": [{"hooks": [{"type": "command", "command": "say done"}]}],\n  },\n}\n'
)
THEIR_TOML = (
    '# Mine.\nmodel = "m"  # fast\n\n[mcp_servers.other]\ncommand = "other"\n\n# The look.\n[tui]\ntheme = "dark"\n'
)
SETTINGS = "Library/Application Support" if sys.platform == "darwin" else ".config"
FILES = {
    "claude-code": {
        ".claude.json": '{"apiKey": "x", "mcpServers": {"other": {}}}',
        ".claude/settings.json": THEIR_HOOKS,
    },
    "codex": {".codex/config.toml": THEIR_TOML, ".codex/hooks.json": THEIR_HOOKS},
    "cursor": {
        ".cursor/mcp.json": '\ufeff{\r\n\t"mcpServers": {\r\n\t\t"other": {} // 我的\r\n\t}\r\n}\r\n',
        ".cursor/hooks.json": '{\n  "version": 1,\n  "hooks": {}\n}\n',
    },
    "vscode": {
        f"{SETTINGS}/Code/User/mcp.json": '// Mine.\n{\n  "inputs": [],\n}\n',
        ".copilot/hooks/memoryd.json": '{"version": 1}\n',
    },
}


@pytest.fixture
def user(daemon, tmp_path):
    folder = tmp_path / "a user's home"
    folder.mkdir()
    for variable in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME"):
        daemon.env.pop(variable, None)
    daemon.env["HOME"] = str(folder)
    return folder


def write(user, files):
    paths = [user / name for name in files]
    for path, text in zip(paths, files.values(), strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    return paths


def snapshot(user):
    return {path: path.read_bytes() for path in user.rglob("*") if path.is_file()}


def setup(daemon, *arguments):
    return daemon.json("setup", *arguments, "--no-prepare")


@pytest.mark.parametrize("program", FILES)
def test_it_keeps_the_rest_repeats_safely_and_can_be_removed(daemon, user, program):
    servers, hooks = write(user, FILES[program])
    before = snapshot(user)
    shown = daemon.run("setup", program, "--dry-run").stdout
    assert f"hook --client {program}" in shown and str(servers) in shown
    assert (snapshot(user), daemon.home.exists()) == (before, False)

    assert setup(daemon, program)["memoryScope"].startswith("local:")
    parsed = (tomllib.loads if program == "codex" else jsonc.load)(servers.read_text(encoding="utf-8-sig"))
    [server] = [each["memoryd"] for each in parsed.values() if isinstance(each, dict) and "memoryd" in each]
    assert f"mcp --client {program}" in " ".join(server["args"])
    assert server["env"]["MEMORYD_HOME"] == str(daemon.home)
    assert hooks.read_text().count(f"hook --client {program}") == 3
    assert setup(daemon, program)["changes"] == []

    assert setup(daemon, program, "--remove")["memoryScope"] == f"host:{program}"
    assert snapshot(user) == before


@pytest.mark.parametrize("program", ["claude-code", "codex", "vscode"])
def test_removal_deletes_the_files_that_it_leaves_empty(daemon, user, program):
    setup(daemon, program)
    setup(daemon, program, "--remove")
    assert snapshot(user) == {}


def test_the_hook_that_it_writes_runs_in_a_bare_shell(make_daemon, user):
    daemon = make_daemon(name="it's a $home")
    daemon.env |= {"HOME": str(user), "CODEX_HOME": str(user / "codex")}
    setup(daemon, "codex")
    command = json.loads((user / "codex/hooks.json").read_text())["hooks"]["Stop"][0]["hooks"][0]["command"]
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": "From now on, always use pnpm."})
    subprocess.run(command, shell=True, cwd=user, env={"HOME": str(user)}, input=event, text=True, check=True)
    assert "pnpm" in until(daemon.connect().contents)[0]


def test_a_repeat_keeps_the_partition_that_was_chosen(daemon, user):
    domain = daemon.connect().call("private_domain_create", name="Work")["memoryScope"]
    assert setup(daemon, "codex", "--domain", "Work")["memoryScope"] == setup(daemon, "codex")["memoryScope"] == domain
    assert setup(daemon, "codex", "--isolated")["memoryScope"] == setup(daemon, "codex")["memoryScope"] == "host:codex"
    assert "/" not in setup(daemon, "codex", "--owner")["memoryScope"]


def test_an_earlier_install_is_replaced_and_the_users_settings_in_it_stay(daemon, user):
    old = {"type": "command", "command": "/old/memoryd hook --client codex", "timeout": 9}
    theirs = {"type": "command", "command": "say done"}
    toml = '[mcp_servers.memoryd]\ncommand = "/old/memoryd"\nenabled = false  # for now\n\n# The look.\n[tui]\n'
    files = {
        "dotfiles/hooks.json": json.dumps({"hooks": {"Stop": [{"hooks": [theirs, old]}]}}),
        ".codex/config.toml": toml,
    }
    hooks, config = write(user, files)
    (user / ".codex/hooks.json").symlink_to(hooks)
    config.chmod(0o640)
    setup(daemon, "codex")
    assert "/old/" not in hooks.read_text() + config.read_text()
    assert json.loads(hooks.read_text())["hooks"]["Stop"][0]["hooks"][1]["timeout"] == 9
    assert "enabled = false  # for now" in config.read_text()
    assert config.stat().st_mode & 0o777 == 0o640
    setup(daemon, "codex", "--remove")
    assert json.loads(hooks.read_text()) == {"hooks": {"Stop": [{"hooks": [theirs]}]}}
    assert config.read_text().strip() == "# The look.\n[tui]"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (".codex/hooks.json", '{\n"hooks": ', "line 2"),
        (".codex/hooks.json", '{"hooks": {"Stop": {}}}', "`hooks.Stop` is not a list"),
        (".codex/config.toml", "model = ", "line 1"),
    ],
)
def test_a_broken_file_stops_everything(daemon, user, name, text, cause):
    [path] = write(user, {name: text})
    said = daemon.run("setup", "codex", code=2).stderr
    assert str(path) in said and cause in said
    assert snapshot(user) == {path: text.encode()}


def test_a_model_that_cannot_be_prepared_does_not_undo_it(daemon, user):
    daemon.configure('[embedding]\nmodel = "./no-such-model"\n')
    assert "The model is not ready" in daemon.run("setup", "cursor").stderr
    assert setup(daemon, "cursor")["changes"] == []
