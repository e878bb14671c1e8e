"""Vectors follow the text by themselves, whatever happens to the model."""

import socket

import apsw

from memoryd.home import model_cache
from tests.harness import refused

NOTE = "We chose PostgreSQL over MySQL"
OTHER_MODEL = "Xenova/all-MiniLM-L6-v2"


def first_vector(daemon):
    db = apsw.Connection(str(daemon.home / "memory.db"), flags=apsw.SQLITE_OPEN_READONLY)
    return db.execute("SELECT vector FROM vectors").fetchall()[0][0]


def test_vectors_follow_once_the_model_is_there(daemon, owner, shared_daemon):
    owner.add(NOTE)
    status = owner.call("agent_memory_embedding_status")
    assert (status["ready"], status["state"], status["pending"]) == (False, "missing", 1)
    assert owner.find("数据库") == []
    (daemon.home.parent / "models").symlink_to(model_cache())
    assert owner.call("agent_memory_prepare_embedding")["dimensions"] == 384
    owner.await_vectors()
    assert owner.find("数据库") == [NOTE]


def test_changing_the_model_embeds_everything_again(make_daemon):
    daemon = make_daemon(model=True)
    wire = daemon.connect()
    wire.call("agent_memory_index_batch", memories=[{"content": NOTE}, {"content": "The cat sleeps all day"}])
    wire.await_vectors()
    old = first_vector(daemon)
    daemon.stop()
    daemon.configure(f"[embedding]\nmodel = '{OTHER_MODEL}'")
    wire = daemon.connect()
    assert wire.call("agent_memory_prepare_embedding")["model"] == OTHER_MODEL
    best = wire.call("agent_memory_search", query=NOTE)["results"][0]
    assert best["content"] == NOTE and best["match"]["meaning"] > 0.98
    assert first_vector(daemon) != old


def test_rebuilding_derives_everything_from_the_text(make_daemon):
    daemon = make_daemon(model=True)
    wire = daemon.connect()
    wire.add(NOTE, tags=["db"])
    wire.await_vectors()
    db = apsw.Connection(str(daemon.home / "memory.db"))
    db.execute("DELETE FROM vectors; DELETE FROM tags; UPDATE memories SET terms = x'', state = 'archived'")
    db.close()
    assert [each["count"] for each in wire.call("agent_memory_rebuild")["scopes"]] == [1]
    match = wire.call("agent_memory_search", query="mysql", tags=["db"])["results"][0]["match"]
    assert match["keywords"] == 1 and match["meaning"] > 0


def test_preparing_reports_progress_and_can_be_cancelled(daemon):
    with socket.create_server(("127.0.0.1", 0)) as silent_hub:
        daemon.env["HF_ENDPOINT"] = f"http://127.0.0.1:{silent_hub.getsockname()[1]}"
        wire = daemon.connect()
        preparing = wire.request("agent_memory_prepare_embedding", workDoneToken="t")
        begun = wire.notification("$/progress")
        assert (begun["token"], begun["value"]["kind"]) == ("t", "begin")
        wire.add("writes go on meanwhile")
        wire.notify("$/cancelRequest", id=preparing)
        assert wire.answer(preparing)["error"]["code"] == -32800
        wire.expect(lambda message: message.get("params", {}).get("value") == {"kind": "end"})


def test_a_failed_preparation_names_its_cause(owner, tmp_path):
    with refused("unavailable", tmp_path.name):
        owner.call("agent_memory_prepare_embedding", source=str(tmp_path))
    assert owner.call("agent_memory_embedding_status")["state"] == "failed"
    assert owner.find(owner.add("still works", id="works")) == ["still works"]
