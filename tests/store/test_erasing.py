"""What the owner erases leaves the files, while the daemon still runs."""

import random
import re

import apsw
import pytest


@pytest.mark.parametrize("how", ["delete", "clear_scope"])
def test_text_history_and_vectors_leave_the_files(make_daemon, how):
    daemon = make_daemon(model=True)
    wire = daemon.connect()
    fields = {"id": "a", "memoryScope": "user:1"}
    wire.add("kept", memoryScope="user:2")
    wire.add("first quokka", **fields)
    wire.add(
        "then 穿山甲 " + "and a long tail. " * 600, title="wombat", tags=["numbat"], metadata={"k": "bilby"}, **fields
    )
    wire.await_vectors()
    db = apsw.Connection(str(daemon.home / "memory.db"), flags=apsw.SQLITE_OPEN_READONLY)
    derived = db.execute("SELECT vector, terms FROM vectors JOIN memories ON row = memory WHERE id = 'a'").fetchone()
    db.close()
    traces = ["quokka", "穿山甲", "wombat", "numbat", "bilby", *derived]
    assert all(daemon.files_holding(trace) for trace in traces)
    wire.call(f"agent_memory_{how}", **fields if how == "delete" else {"memoryScope": "user:1"})
    assert [daemon.files_holding(trace) for trace in traces] == [[]] * len(traces)
    assert wire.contents(memoryScope="user:2") == ["kept"]


def test_nothing_lingers_when_rows_move_between_pages(daemon, owner):
    chance = random.Random(2)

    def memory(n):
        return {"id": str(n), "content": f"MARK{n:04}. " * chance.randint(1, 150), "tags": [f"MARK{n:04}."]}

    owner.call("agent_memory_index_batch", memories=[memory(n) for n in range(600)])
    alive = chance.sample(range(600), 600)
    for _ in range(8):
        owner.call("agent_memory_index_batch", memories=[memory(n) for n in chance.sample(alive, 50)])
        for _ in range(50):
            owner.call("agent_memory_delete", id=str(alive.pop()))
        held = b"".join(path.read_bytes() for path in daemon.home.glob("memory.db*"))
        assert {int(n) for n in re.findall(rb"MARK(\d{4})\.", held)} == set(alive)


def test_a_deleted_domain_leaves_no_name(daemon, owner):
    id = owner.call("private_domain_create", name="Quokka")["id"]
    daemon.run("doctor")
    assert "backup.db" in daemon.files_holding("Quokka")
    owner.call("private_domain_delete", id=id)
    assert daemon.files_holding("Quokka") == []
