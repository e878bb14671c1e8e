"""The agent programs that `memoryd setup` knows: where their config files lie, and what memoryd puts into each."""

import os
import shlex
import sys
import sysconfig
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from memoryd.home import Home, model_cache

NAMES = ("claude-code", "codex", "cursor", "vscode")

_EVENTS = ("SessionStart", "UserPromptSubmit", "Stop")
_CURSOR_EVENTS = ("sessionStart", "beforeSubmitPrompt", "afterAgentResponse")
_TIMEOUT_SECONDS = 5


class Program(NamedTuple):
    """`edits` holds each file's change, as a function of its text. `advice` is what is left for the user to do."""

    edits: dict[Path, Callable[[str], str]]
    advice: str


def program(name: str, *, remove: bool) -> Program:
    import platformdirs

    from memoryd.integration import entries

    launcher, environment = _launcher(), _environment()
    server = {"command": launcher[0], "args": [*launcher[1:], "mcp", "--client", name], "env": environment}
    variables = [f"{variable}={value}" for variable, value in environment.items()]
    hook = {
        "command": shlex.join(["env", *variables, *launcher, "hook", "--client", name]),
        "timeout": _TIMEOUT_SECONDS,
    }
    typed_server, typed_hook = {"type": "stdio"} | server, {"type": "command"} | hook

    def servers(key: str, entry: dict[str, Any]) -> Callable[[str], str]:
        return partial(entries.json_server, key=key, entry=None if remove else entry)

    def hooks(events: tuple[str, ...], entry: dict[str, Any], **required: Any) -> Callable[[str], str]:
        return partial(entries.hooks, client=name, events=events, entry=None if remove else entry, required=required)

    user = Path.home()
    if name == "claude-code":
        state = _folder("CLAUDE_CONFIG_DIR", user) / ".claude.json"
        edits = {state: servers("mcpServers", typed_server)}
        edits[claude_home() / "settings.json"] = hooks(_EVENTS, {"hooks": [typed_hook]})
        return Program(edits, "Restart Claude Code.")
    if name == "codex":
        edits = {codex_home() / "config.toml": partial(entries.toml_server, entry=None if remove else server)}
        edits[codex_home() / "hooks.json"] = hooks(_EVENTS, {"hooks": [typed_hook]})
        return Program(edits, "Restart Codex, and trust the new hooks under /hooks: it skips them until you do.")
    if name == "cursor":
        # Cursor starts a user's servers outside the open folder.
        rooted = typed_server | {"args": [*server["args"], "--root", "${workspaceFolder}"]}
        edits = {user / ".cursor/mcp.json": servers("mcpServers", rooted)}
        edits[user / ".cursor/hooks.json"] = hooks(_CURSOR_EVENTS, hook, version=1, hooks={})
        return Program(edits, "Restart Cursor.")
    edits = {platformdirs.user_config_path("Code") / "User/mcp.json": servers("servers", typed_server)}
    edits[user / ".copilot/hooks/memoryd.json"] = hooks(_EVENTS, typed_hook)
    return Program(edits, "Reload VS Code, and allow the server when it asks.")


def claude_home() -> Path:
    return _folder("CLAUDE_CONFIG_DIR", Path.home() / ".claude")


def codex_home() -> Path:
    return _folder("CODEX_HOME", Path.home() / ".codex")


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()


def _launcher() -> list[str]:
    """An absolute command, since an editor's PATH is not the shell's. `-P` keeps a project's modules out of ours."""
    script = Path(sysconfig.get_path("scripts")) / "memoryd"
    return [str(script)] if os.access(script, os.X_OK) else [sys.executable, "-P", "-m", "memoryd"]


def _environment() -> dict[str, str]:
    """Agents give what they start little of the user's environment, and all of them must reach this daemon."""
    environment = {"MEMORYD_HOME": str(Home().path)}
    if os.environ.get("MEMORYD_MODELS") or os.environ.get("XDG_CACHE_HOME"):
        environment["MEMORYD_MODELS"] = str(model_cache())
    if os.environ.get("MEMORYD_AUTO_PREPARE") == "0":
        environment["MEMORYD_AUTO_PREPARE"] = "0"
    return environment
