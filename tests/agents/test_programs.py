"""The real Claude Code and Codex, in a scratch home, with a mock for their model and nothing else within reach."""

import os
import subprocess

from tests.agents.driving import PROGRAMS, needs_programs
from tests.agents.mock_model import mock_model
from tests.harness import repository, until

CODEX_CONFIG = """\
model = "mock"
model_provider = "mock"
check_for_update_on_startup = false

[analytics]
enabled = false

[feedback]
enabled = false

[features]
apps = false
plugins = false
remote_plugin = false
daemon_auto_start = false
daemon_updates = false
enable_request_compression = false

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
wire_api = "responses"
"""
CLAUDE_SWITCHES = (
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL",
    "DISABLE_AUTOUPDATER",
    "DISABLE_ERROR_REPORTING",
    "DISABLE_TELEMETRY",
)
# A person trusts new hooks in Codex's `/hooks`. This is its flag for a script that wrote them itself.
CODEX = ("codex", "exec", "--dangerously-bypass-hook-trust")
CLAUDE = ("claude", "--print")


@needs_programs
def test_a_rule_said_in_one_reaches_the_other(daemon, tmp_path):
    user, app = tmp_path / "user", repository(tmp_path / "app")
    (user / ".codex").mkdir(parents=True)
    (app / "AGENTS.md").write_text("## User Preferences\n\n- Run the zanzibar linter.\n")
    daemon.env = {name: value for name, value in daemon.env.items() if name not in ("CODEX_HOME", "CLAUDE_CONFIG_DIR")}
    daemon.env["HOME"] = str(user)
    with mock_model() as model:
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(user),
            "ANTHROPIC_BASE_URL": model.url,
            "ANTHROPIC_API_KEY": "mock",
            "NO_PROXY": "127.0.0.1",
            **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"), model.url),
            **dict.fromkeys(CLAUDE_SWITCHES, "1"),
        }

        def run(program, *arguments):
            command = [PROGRAMS / "node_modules/.bin" / program, *arguments]
            done = subprocess.run(
                command, cwd=app, env=environment, input="", capture_output=True, text=True, timeout=90
            )
            assert done.returncode == 0, done.stdout + done.stderr
            return done.stdout

        def say(program, prompt):
            """All that the program sent to its model."""
            model.asked.clear()
            assert "Noted." in run(*program, prompt)
            return "".join(model.asked)

        (user / ".codex/config.toml").write_text(CODEX_CONFIG.format(url=model.url))
        for program in ("claude-code", "codex"):
            daemon.run("setup", program, "--no-prepare")
        owner = daemon.connect()

        assert say(CLAUDE, "From now on, always use pnpm instead of npm.").count("zanzibar") == 1
        until(owner.contents)
        asked = say(CODEX, "From now on, never commit directly to the trunk branch.")
        assert "always use pnpm instead of npm" in asked.lower() and "memory_search" in asked
        assert asked.count("zanzibar") == 1
        until(lambda: len(owner.contents()) == 2)
        (app / "CLAUDE.md").write_text("This file hides AGENTS.md, so its rules must come from the hook.\n")
        asked = say(CLAUDE, "What should I work on?")
        assert "never commit directly to the trunk branch" in asked.lower() and "memory_search" in asked
        assert asked.count("zanzibar") == 1

        ingested = daemon.json("ingest", "--scope", "user:again")
        assert (ingested["messages"], ingested["created"], ingested["problems"]) == (6, 2, [])
        assert daemon.json("ingest")["created"] == 0

        for program in ("claude-code", "codex"):
            daemon.run("setup", program, "--remove")
        assert "memoryd-context" not in say(CODEX, "pnpm?") + say(CLAUDE, "pnpm?")
        assert model.strays == []
