"""The daemon imports only the part of the MCP SDK that a server needs."""

import subprocess
import sys

SCRIPT = """
import sys
from memoryd.agents.sdk import Sdk
Sdk(None).server()
assert "mcp.client" not in sys.modules
from mcp import Client
from mcp.server import MCPServer
"""


def test_the_rest_of_the_sdk_loads_only_when_asked_for():
    assert subprocess.run([sys.executable, "-c", SCRIPT]).returncode == 0
