"""The Node and Rust clients, built once."""

import os
import shutil

import pytest

from scripts.benchmarks import hosts


def _require(program):
    if not shutil.which(program):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{program} is not installed")


@pytest.fixture(scope="session")
def node():
    _require("npm")
    return hosts.build_node()


@pytest.fixture(scope="session")
def rust():
    _require("cargo")
    return hosts.build_rust()


@pytest.fixture
def start_host(daemon):
    """Starts host programs. They end before the daemon does, or they would start it again."""
    started = []

    def start(command, environment=daemon.env, **options):
        started.append(hosts.Host(command, environment, **options))
        return started[-1]

    yield start
    for host in started:
        host.close()
