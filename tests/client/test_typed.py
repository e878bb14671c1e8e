from concurrent.futures import ThreadPoolExecutor

import pytest

from memoryd import errors
from memoryd.client import Client
from memoryd.protocol.memories import IndexParams


@pytest.fixture
def home(daemon, monkeypatch):
    for name in ("MEMORYD_MODELS", "MEMORYD_AUTO_PREPARE"):
        monkeypatch.setenv(name, daemon.env[name])
    return daemon.home


def test_typed_calls(home):
    with Client(home) as client:
        id = client.index("Deploy on Tuesdays", tags=["ops"], metadata={"n": 1}).id
        assert [each.status for each in client.index_batch([IndexParams(content="Deploy on Tuesdays")])] == [
            "duplicate"
        ]
        assert client.update(id, title="Deploys").title == "Deploys"
        assert client.update(id, title=None).title is None
        assert [hit.id for hit in client.search("deploy", limit=1).results] == [id]
        assert client.page().memories[0].created_at.tzinfo
        assert client.delete(id)
        with pytest.raises(errors.NotFound):
            client.get(id)
        with pytest.raises(errors.BadParams, match="memoryScope"):
            client.page(memory_scope="nonsense")


def test_a_confined_client_comes_back_confined_and_subscribed(home, daemon):
    with Client(home, client_id="desk") as client:
        client.call("agent_memory_subscribe")
        daemon.kill()
        daemon.connect().add("while it was away", id="news", memoryScope="host:desk")
        assert client.next_notification(30)["params"]["ids"] == ["news"]
        daemon.kill()
        assert client.call("agent_memory_whoami")["role"] == "confined"
        with pytest.raises(TimeoutError):
            client.next_notification(0.01)
        assert client.get("news").content == "while it was away"


def test_a_failed_registration_never_leaves_the_owner_connected(home):
    with Client(home, client_id="no/good") as client:
        for _ in range(2):
            with pytest.raises(errors.BadParams, match="clientId"):
                client.page()


def test_threads_may_share_a_client(home):
    with Client(home) as client, ThreadPoolExecutor(4) as pool:
        ids = [f"m{n}" for n in range(40)]
        assert list(pool.map(lambda id: client.index(id, id=id).id, ids)) == ids


def test_the_callers_metadata_is_left_as_it_is(home):
    metadata = {"memoryScope": "user:7"}
    with Client(home) as client:
        assert [client.index(text, metadata=metadata).memory_scope for text in "ab"] == ["user:7"] * 2


def test_polling_for_a_notification(home):
    with Client(home) as client, pytest.raises(TimeoutError):
        client.next_notification(0)
