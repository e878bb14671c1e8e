"""One daemon with the real model and injection on, in front of one mock upstream. Each test is a new client."""

import tempfile
import uuid
from contextlib import closing

import openai
import pytest

from memoryd.home import model_cache
from tests.harness import Daemon
from tests.upstream import mock


@pytest.fixture(scope="package")
def pair(shared_daemon):
    with mock.running() as upstream, tempfile.TemporaryDirectory(prefix="memoryd-") as home:
        config = upstream.config("inject = true", 'model = "small"')
        with closing(Daemon(home, model_cache(), config)) as daemon:
            daemon.run("prepare")
            yield daemon, upstream


@pytest.fixture
def upstream(pair):
    pair[1].reset()
    return pair[1]


@pytest.fixture
def owner(pair):
    with closing(pair[0].connect()) as wire:
        yield wire


@pytest.fixture
def client_id():
    return uuid.uuid4().hex


@pytest.fixture
def host(pair, client_id):
    with closing(pair[0].connect(client_id)) as wire:
        yield wire


@pytest.fixture
def access(owner, client_id):
    return owner.call("host_bridge_token", clientId=client_id)


@pytest.fixture
def api(access):
    with openai.OpenAI(base_url=access["baseUrl"], api_key=access["token"], max_retries=0) as client:
        yield client
