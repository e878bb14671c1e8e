"""Runs the manual's examples as they are written, and checks its links and the commands that its prose names."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from memoryd.cli.main import build_parser
from tests.harness import MEMORYD, repository
from tests.upstream import mock

ROOT = Path(__file__).parent.parent
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = [*MANUAL, *sorted(ROOT.glob("clients/*/README.md"))]

# A line that starts otherwise needs a bucket, an editor or the checkout's tools, and is only parsed.
RUNNABLE = ("memoryd ", "scripts/run ", "curl ", "export ")

# What a page takes for granted.
GIVEN = {
    "capture.md": """
        memoryd prepare
        memoryd add --id OLDER_ID The demo is on Tuesday
        memoryd add --id NEWER_ID The demo is on Friday
    """,
    "export.md": "memoryd add I prefer tabs; mkdir ~/notes; echo 'Water the ferns.' > ~/notes/plants.md",
    "sync.md": "memoryd add I prefer tabs; mkdir ~/Dropbox",
}

# What a page's examples must print.
PRINTED = {
    "README.md": ["project  使用 PostgreSQL 而非 MySQL", "Deploys happen on Tuesdays"],
    "agents-md-format.md": ["Keep sentences short", "Start in the north", "Outline", "No footnotes"],
    "capture.md": ['"content": "Always use pnpm instead of npm."', "The demo is on Friday"],
    "partitions.md": ["user:42", "git-desk-dev"],
    "project-memory.md": ["Install packages with pnpm", "Payments"],
    "protocol.md": ['"results":[]'],
    "proxy.md": ["OPENAI_BASE_URL=http://127.0.0.1:", '"results":[]'],
    "sync.md": ["1 pushed"],
}


def parsed(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def examples(page):
    """The language and text of each block. One with no language only shows output, unless it is a frame."""
    blocks = [(token.info, token.content) for token in parsed(page) if token.type == "fence"]
    return [(kind or "frame", text) for kind, text in blocks if kind or text.startswith("Content-Length")]


def spans(page):
    return [child for token in parsed(page) for child in token.children or []]


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@each([page for page in MANUAL if examples(page)])
def test_the_examples_run_in_order(page, make_daemon, tmp_path):
    daemon = make_daemon(model=True)
    project = repository(tmp_path / "project")
    for shim in (tmp_path / "bin/memoryd", project / "scripts/run"):
        shim.parent.mkdir()
        shim.write_text(f'#!/bin/sh\nexec {shlex.join(MEMORYD)} "$@"\n')
        shim.chmod(0o755)
    # Nothing else is inherited, so that `memoryd setup` cannot find the real user's agents.
    env = {name: value for name, value in daemon.env.items() if name.startswith(("MEMORYD_", "PYTHON"))}
    env |= {"HOME": str(tmp_path), "PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "BROWSER": "true"}
    daemon.configure("")

    with mock.running() as upstream:
        steps = [step for kind, text in examples(page) if (step := AS_SHELL[kind](text))]
        script = "\n".join([GIVEN.get(page.name, ""), *steps]).replace("https://api.openai.com", upstream.url)
        command = ["bash", "-euxo", "pipefail", "-c", script]
        done = subprocess.run(command, cwd=project, env=env, input="", capture_output=True, encoding="utf-8")

    assert done.returncode == 0, done.stdout + done.stderr
    for text in PRINTED.get(page.name, []):
        assert text in done.stdout


@each(PAGES)
def test_links_lead_somewhere(page):
    broken = []
    for span in spans(page):
        link = span.attrs.get("href") or span.attrs.get("src")
        if link and not (url := urlsplit(link)).scheme:
            target = page.parent / unquote(url.path) if url.path else page
            if not target.exists() or (url.fragment and unquote(url.fragment) not in anchors(target)):
                broken.append(link)
    assert not broken


@each(PAGES)
def test_the_prose_names_real_commands_options_and_scripts(page):
    commands = subcommands(build_parser())
    unknown = []
    for code in [span.content for span in spans(page) if span.type == "code_inline"]:
        if code.startswith("scripts/") and not (ROOT / code.split()[0]).exists():
            unknown.append(code)
        if re.match(r"memoryd [a-z]", code) and not is_command(code.split()[1:], commands):
            unknown.append(code)
    assert not unknown


def is_command(words, commands):
    """Prose leaves arguments out, so only the subcommands and options are checked."""
    if not (parser := commands.get(words[0])):
        return False
    if (children := subcommands(parser)) and words[1:] and words[1].islower() and words[1].isalpha():
        return is_command(words[1:], children)
    return all(word in parser._option_string_actions for word in words if word.startswith("--"))


def subcommands(parser):
    return parser._subparsers._group_actions[0].choices if parser._subparsers else {}


@cache
def anchors(page):
    """The anchors that GitHub gives a page's headings."""
    tokens = parsed(page)
    headings = [tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def shell(text):
    subprocess.run(["bash", "-n", "-c", text], check=True)
    lines = text.replace("\\\n", " ").splitlines()
    for line in lines:
        if not line.startswith(RUNNABLE):
            words = shlex.split(line, comments=True)
            assert all((ROOT / word).exists() for word in words if word.startswith(("scripts/", "clients/"))), line
            if "memoryd" in words:
                build_parser().parse_args(words[words.index("memoryd") + 1 :])
    return "\n".join(line for line in lines if line.startswith(RUNNABLE))


def python(text):
    return shlex.join([sys.executable, "-c", text])


def toml(text):
    """The daemon refuses to start with a key or value that it does not know."""
    if "project" in tomllib.loads(text):
        return None
    return f'printf %s {shlex.quote(text)} > "$MEMORYD_HOME/config.toml"; memoryd stop; memoryd socket'


def json_lines(text):
    assert [json.loads(line) for line in text.splitlines()]
    save = f"printf %s {shlex.quote(text)} > example.jsonl"
    return f"""{save}; memoryd import example.jsonl --json | grep '"skippedCount": 0'"""


def markdown(text):
    return f"printf %s {shlex.quote(text)} > AGENTS.md; memoryd project show"


def frame(text):
    sent = text.strip().replace("\n", "\r\n")
    return f"printf %s {shlex.quote(sent)} | memoryd lsp"


def lua(text):
    """The example's paths are placeholders, but Neovim must take its calls."""
    if not shutil.which("nvim"):
        return None
    return f"printf %s {shlex.quote(text)} > example.lua; nvim --clean -l example.lua"


AS_SHELL = {
    "sh": shell,
    "python": python,
    "toml": toml,
    "json": json_lines,
    "markdown": markdown,
    "frame": frame,
    "lua": lua,
}
