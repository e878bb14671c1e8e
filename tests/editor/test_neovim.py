"""A real headless Neovim with the plugin, and a Node host, on one file."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from scripts.benchmarks import hosts
from tests.harness import needs_program, until

PLUGIN = Path(__file__).parents[2] / "clients" / "nvim"
TEXT = "# Shop\n\n## Preferences\n\n- 🚀 Saved rule\n"

pytestmark = [needs_program("nvim"), needs_program("npm")]


class Neovim:
    def __init__(self, address):
        self._remote = ["nvim", "--clean", "--headless", "--server", str(address), "--remote-expr"]

    def value(self, expression):
        return json.loads(subprocess.check_output([*self._remote, f"json_encode({expression})"], timeout=60))

    def run(self, command):
        self.value(f"execute({json.dumps(command)})")

    def holds(self, words):
        return [line for line in self.value("getline(1, '$')") if words in line]


@pytest.fixture
def nvim(daemon, root):
    (root / "AGENTS.md").write_text(TEXT)
    address = daemon.home.with_name("nvim.sock")
    own = {f"XDG_{kind}_HOME": str(daemon.home.parent / kind) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    env = daemon.env | own | {"PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]}
    command = ["nvim", "--clean", "--headless", "--listen", address, "--cmd", f"set rtp^={PLUGIN}", "AGENTS.md"]
    with subprocess.Popen(command, cwd=root, env=env, stdin=subprocess.DEVNULL) as process:
        try:
            until(address.exists)
            nvim = Neovim(address)
            until(lambda: nvim.value("luaeval('#vim.lsp.get_clients({bufnr = 0})')"))
            yield nvim
        finally:
            process.terminate()


@pytest.fixture
def host(daemon, root):
    host = hosts.Host(hosts.build_node(), daemon.env, clientId="notes")
    host.call("project_memory_open", root=str(root))
    yield host
    host.close()


def test_neovim_and_a_node_host_see_each_others_changes(nvim, host, root):
    nvim.run("call append('$', '- From Neovim') | write")
    assert host.notification("project_memory_changed")["path"] == str(root / "AGENTS.md")
    until(lambda: host.call("agent_memory_search", query="neovim", root=str(root))["results"])

    host.call("project_memory_append_entry", root=str(root), section="preferences", content="From Node")
    until(lambda: nvim.holds("From Node"))
    assert not nvim.value("&modified")

    nvim.run("call append(1, 'Not saved yet')")
    host.call("project_memory_append_entry", root=str(root), section="preferences", content="While typing")
    until(lambda: nvim.holds("While typing"))
    nvim.run("write!")
    saved = (root / "AGENTS.md").read_text()
    assert [saved.count(words) for words in ("Not saved yet", "While typing", "From Node", "From Neovim")] == [1] * 4


def test_the_commands_remember_find_and_show(nvim, owner, root):
    nvim.run("MemoryAdd Deploys go out on Tuesdays")
    nvim.run("normal! 5G$vb\x1b")
    nvim.run("'<,'>MemoryAdd")
    until(lambda: owner.contents(root=str(root), level="project") == ["rule", "Deploys go out on Tuesdays"])
    nvim.run("MemoryInit")
    until(lambda: nvim.holds("Workflow Status"))
    nvim.run("MemorySearch deploys")
    until(lambda: nvim.value("getqflist()"))
    nvim.run("cfirst")
    assert nvim.value("getline(1, '$')") == ["Deploys go out on Tuesdays"]
