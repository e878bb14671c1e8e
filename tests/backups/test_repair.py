"""A damaged database is never overwritten, and comes back from the rolling backup and from what can be read."""

import os
import random
import subprocess

import apsw
import pytest

from tests.harness import MEMORYD, refused, until

PAGE = 4096
NOTES = [f"note {n} " + "padding " * 20 for n in range(300)]


def fill(wire, notes=NOTES):
    wire.call(
        "agent_memory_index_batch", memories=[{"id": note.split()[1], "content": note, "tags": ["t"]} for note in notes]
    )


def sql(daemon, statement):
    db = apsw.Connection(str(daemon.home / "memory.db"))
    try:
        return db.execute(statement).fetchall()
    finally:
        db.close()


def pages_of(daemon, *tables):
    return [
        page
        for (page,) in sql(daemon, f"SELECT pageno FROM dbstat WHERE name IN {(*tables, '')} AND pagetype = 'leaf'")
    ]


def wreck(daemon, pages):
    with (daemon.home / "memory.db").open("r+b") as file:
        for page in pages:
            file.seek((page - 1) * PAGE)
            file.write(b"\xa5" * PAGE)


def test_erased_text_leaves_the_rolling_backup_before_the_answer(daemon, owner):
    owner.add("first quokka", id="a")
    owner.add("second quokka", id="a")
    owner.add("moved wombat", id="b", memoryScope="user:1")
    owner.add("kept numbat")
    daemon.run("doctor")
    assert all("backup.db" in daemon.files_holding(word) for word in ("quokka", "wombat", "numbat"))
    owner.call("agent_memory_delete", id="a")
    owner.call("agent_memory_move", **{"from": "user:1"}, to="user:2")
    owner.call("agent_memory_clear_scope", memoryScope="user:2")
    assert daemon.files_holding("quokka") == daemon.files_holding("wombat") == []
    assert "backup.db" in daemon.files_holding("numbat")


@pytest.mark.parametrize("harm", ["header", "emptied", "deleted", "cut short"])
def test_a_database_that_cannot_be_opened_is_left_alone_and_repaired_on_request(daemon, owner, harm):
    owner.call("agent_memory_login", userId="42")
    owner.call("host_bridge_bind", clientId="desk", binding=owner.call("private_domain_create", name="Work")["id"])
    daemon.connect("desk").add("in the domain")
    fill(owner)
    owner.add("edited", id="7")
    owner.call("agent_memory_delete", id="8")
    expected = owner.contents()
    daemon.stop()
    path = daemon.home / "memory.db"
    if harm == "header":
        wreck(daemon, [1])
    else:
        os.truncate(path, path.stat().st_size // 2 if harm == "cut short" else 0)
    before = path.read_bytes()
    if harm == "deleted":
        path.unlink()

    assert "memoryd doctor" in daemon.run("add", "x", code=7).stderr
    assert "--repair" in daemon.run("doctor", code=1).stdout
    assert not path.exists() if harm == "deleted" else path.read_bytes() == before
    assert "recovered 300 memories" in daemon.run("doctor", "--repair").stdout
    owner = daemon.connect()
    assert owner.contents() == expected
    assert len(owner.call("agent_memory_history", id="7")["versions"]) == 2
    assert daemon.connect("desk").find("domain") == ["in the domain"]
    if harm in ("header", "emptied"):
        assert [kept.read_bytes() for kept in daemon.home.glob("replaced-*/memory.db")] == [before]


@pytest.mark.parametrize("tables", [("tags", "tags_by_name"), ("memories_newest",), ("memories",), ("versions",)])
def test_damage_that_loses_nothing_heals_by_itself(daemon, owner, tables):
    fill(owner)
    daemon.stop()
    wreck(daemon, pages_of(daemon, *tables)[::2])
    wire = daemon.connect()
    first = daemon.pid
    wire.request("memoryd_check")
    until(lambda: daemon.pid != first)
    wire = daemon.connect()
    assert sorted(wire.contents(tags=["t"])) == sorted(NOTES)
    assert wire.find("299") == [NOTES[299]]
    daemon.run("doctor")
    assert not list(daemon.home.glob("replaced-*"))


def test_without_a_backup_what_can_be_read_is_saved(daemon, owner):
    fill(owner)
    daemon.stop()
    (daemon.home / "backup.db").unlink()
    chance = random.Random(9)
    wreck(daemon, chance.sample(pages_of(daemon, "versions"), 5) + chance.sample(pages_of(daemon, "memories"), 5))
    before = (daemon.home / "memory.db").read_bytes()
    assert "damaged" in daemon.run("doctor", code=1).stdout
    until(lambda: daemon.pid is None)
    wire = daemon.connect()
    with refused("storage", "doctor"):
        wire.add("more")
    assert wire.call("agent_memory_stats")["totalMemories"] == len(NOTES)
    assert (daemon.home / "memory.db").read_bytes() == before
    assert "may be lost" in daemon.run("doctor", "--repair").stdout
    recovered = daemon.connect().contents()
    # A memory is lost only if both its row and its version lay on a wrecked page.
    assert set(recovered) <= set(NOTES) and len(recovered) >= 285
    daemon.run("doctor")


def test_a_damaged_rolling_backup_is_made_anew(daemon, owner):
    owner.add("safe")
    daemon.stop()
    (daemon.home / "backup.db").write_bytes(b"\xa5" * PAGE)
    daemon.run("doctor")
    assert "backup.db" in daemon.files_holding("safe")


def test_malformed_terms_and_vectors_are_made_anew_at_the_next_start(make_daemon):
    daemon = make_daemon(model=True)
    wire = daemon.connect()
    fill(wire, NOTES[:8])
    wire.await_vectors()
    daemon.stop()
    sql(
        daemon,
        """UPDATE vectors SET vector = x'0102' WHERE memory = 1; DELETE FROM vectors WHERE memory = 2;
           UPDATE memories SET terms = x'01' WHERE row = 3""",
    )
    wire = daemon.connect()
    until(lambda: "3 memories had damaged" in (daemon.home / "daemon.log").read_text())
    wire.await_vectors()
    hits = wire.call("agent_memory_search", query="note")["results"]
    assert len(hits) == 8 and all(hit["match"]["meaning"] and hit["match"]["keywords"] for hit in hits)


def test_a_record_that_cannot_be_read_heals_from_its_history(daemon, owner):
    owner.add("quokka", id="a")
    daemon.stop()
    sql(daemon, "UPDATE memories SET body = '{}'")
    wire, first = daemon.connect(), daemon.pid
    with refused("storage"):
        wire.call("agent_memory_get", id="a")
    until(lambda: daemon.pid != first)
    assert daemon.connect().contents() == ["quokka"]


@pytest.mark.parametrize(
    "old, new, copies",
    [
        (b'"content":"note 7 ', b'"content"X"note 7 ', "first"),
        (b'"content":"note 7 ', b'"content"X"note 7 ', "last"),
        (b"note 7 ", b"\xffote 7 ", "all"),
        (b"access_count", b"accesr_count", "all"),
        (b"local:lp_", b"local:lq_", "first"),
        (18, 9, "header"),
        (47, 9, "header"),
        (63, 0, "header"),
    ],
)
def test_a_changed_byte_is_no_internal_error_and_is_repaired(daemon, owner, old, new, copies):
    fill(owner, NOTES[:10])
    daemon.stop()
    path = daemon.home / "memory.db"
    data = path.read_bytes()
    if copies == "header":
        path.write_bytes(data[:old] + bytes([new]) + data[old + 1 :])
    elif copies == "last":
        path.write_bytes(new.join(data.rsplit(old, 1)))
    else:
        path.write_bytes(data.replace(old, new, 1 if copies == "first" else -1))
    listed = subprocess.run([*MEMORYD, "list"], env=daemon.env, cwd="/", capture_output=True, text=True)
    assert "failed with" not in listed.stderr and "Traceback" not in listed.stderr
    daemon.run("doctor", "--repair")
    wire = daemon.connect()
    wire.add("more")
    assert sorted(wire.contents()) == ["more", *NOTES[:10]]


def test_a_changed_table_name_in_the_rolling_backup(daemon, owner):
    owner.add("quokka")
    daemon.stop()
    path = daemon.home / "backup.db"
    path.write_bytes(path.read_bytes().replace(b"leftover_workspaces", b"leftover_workspacez"))
    daemon.run("doctor")
    assert b"quokka" in path.read_bytes() and b"workspacez" not in path.read_bytes()


def test_doctor_finds_terms_that_are_not_those_of_the_text(daemon, owner):
    owner.add("quokka", title="Wombat", tags=["numbat"], speaker="Ann")
    assert "indexed anew" not in daemon.run("doctor").stdout
    daemon.stop()
    sql(daemon, "UPDATE memories SET terms = zeroblob(8)")
    assert "1 memories indexed anew" in daemon.run("doctor").stdout
    assert daemon.connect().find("quokka") == ["quokka"]


def test_terms_that_break_a_search_heal_by_themselves(daemon, owner):
    owner.add("quokka")
    daemon.stop()
    terms = bytearray(sql(daemon, "SELECT terms FROM memories")[0][0])
    terms[10] = 1
    sql(daemon, f"UPDATE memories SET terms = x'{terms.hex()}'")
    wire, first = daemon.connect(), daemon.pid
    with refused("storage"):
        wire.find("quokka")
    until(lambda: daemon.pid != first)
    assert daemon.connect().find("quokka") == ["quokka"]
