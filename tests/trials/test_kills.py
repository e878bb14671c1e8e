"""kill -9 at a random moment of each kind of work. After the restart, the store must be as the last answer left it, or
as the request in flight would have, and all that is derived must agree with the text."""

import json
import random
import threading

import pytest

from tests.harness import repository
from tests.trials.size import report, size

ROUNDS = size(2, 72)


class Activity:
    """`state` is what the last answer promised, and `next` what the request in flight would make of it."""

    model = False

    def __init__(self, daemon, folder, make_daemon):
        self.daemon, self.folder, self.make_daemon = daemon, folder, make_daemon
        self.chance = random.Random(type(self).__name__)
        self.serial = self.answered = 0
        self.prepare(daemon.connect())
        self.state = self.next = self.observe(daemon.connect())

    def prepare(self, wire):
        pass

    def attempt(self, wire, state, method, **params):
        self.next = state
        wire.call(method, **params)
        self.state = state
        self.answered += 1

    def fresh(self, count):
        """New memories by id. Each has a word of its own, and ids come round again."""
        self.serial += count
        return {f"m{n % 300}": f"note word{n}x" for n in range(self.serial - count, self.serial)}

    def write(self, wire, count):
        new = self.fresh(count)
        memories = [{"id": id, "content": content} for id, content in new.items()]
        self.attempt(wire, self.state | new, "agent_memory_index_batch", memories=memories)

    def delete(self, wire):
        id = self.chance.choice(sorted(self.state))
        self.attempt(wire, {key: text for key, text in self.state.items() if key != id}, "agent_memory_delete", id=id)

    def observe(self, wire):
        listed = {each["id"]: each["content"] for each in wire.call("agent_memory_list", limit=1000)["memories"]}
        assert sorted(wire.find("note", limit=1000)) == sorted(listed.values())
        return listed

    def verify(self, wire):
        observed = self.observe(wire)
        assert observed in (self.state, self.next)
        self.state = self.next = observed


class Writes(Activity):
    def step(self, wire):
        self.write(wire, self.chance.choice([1, 1, 50]))
        if self.chance.random() < 0.2:
            self.delete(wire)


class Clearing(Activity):
    def step(self, wire):
        self.write(wire, 200)
        self.attempt(wire, {}, "agent_memory_clear_scope", memoryScope=wire.call("agent_memory_whoami")["memoryScope"])
        self.cleared = self.serial

    def verify(self, wire):
        super().verify(wire)
        assert not self.daemon.files_holding(f"word{getattr(self, 'cleared', 0) - 1}x")


class Migration(Activity):
    """Its state is the owner's partition, and the count of every partition."""

    def prepare(self, wire):
        self.local = wire.call("agent_memory_whoami")["memoryScope"]

    def step(self, wire):
        counts = self.state[1]
        self.attempt(wire, (self.local, counts), "agent_memory_logout")
        scopes = [self.local, f"{self.local}/domain:pd_a"]
        memories = [
            {"id": id, "content": text, "memoryScope": s} for id, text in self.fresh(20).items() for s in scopes
        ]
        if self.local not in counts:
            counts = counts | dict.fromkeys(scopes, 20)
            self.attempt(wire, (self.local, counts), "agent_memory_index_batch", memories=memories)
        user = f"u{self.serial // 40}"
        moved = {scope: count for scope, count in counts.items() if scope not in scopes}
        for scope in (f"user:{user}", f"user:{user}/domain:pd_a"):
            moved[scope] = moved.get(scope, 0) + 20
        self.attempt(wire, (f"user:{user}", moved), "agent_memory_login", userId=user, migrate=True)

    def observe(self, wire):
        counts = {each["memoryScope"]: each["count"] for each in wire.call("agent_memory_scope_summary")["scopes"]}
        return wire.call("agent_memory_whoami")["memoryScope"], counts


class Embedding(Activity):
    model = True

    def step(self, wire):
        self.write(wire, 2) if len(self.state) < 30 else self.delete(wire)
        self.attempt(wire, self.state, "agent_memory_rebuild")
        wire.await_vectors()

    def verify(self, wire):
        super().verify(wire)
        wire.await_vectors()
        for text in self.state.values():
            hits = wire.call("agent_memory_search", query=text, limit=100)["results"]
            assert [hit["match"]["meaning"] > 0.99 for hit in hits if hit["content"] == text] == [True]


class FileEdits(Activity):
    PROSE = "# Rules\n\nWritten by a person.\r\n\n```\n## not a heading\n```\n"

    def prepare(self, wire):
        self.path = repository(self.folder / "app") / "AGENTS.md"
        self.path.write_bytes(self.PROSE.encode())
        self.place = {"root": str(self.path.parent)}

    def step(self, wire):
        (text,) = self.fresh(1).values()
        self.attempt(
            wire, [*self.state, text], "project_memory_append_entry", **self.place, section="choices", content=text
        )

    def observe(self, wire):
        sections = wire.call("project_memory_get", **self.place)["sections"]
        entries = [
            entry["content"] for section in sections if section["kind"] == "choices" for entry in section["entries"]
        ]
        assert self.path.read_bytes().startswith(self.PROSE.encode())
        assert sorted(path.name for path in self.path.parent.iterdir()) == [".git", "AGENTS.md"]
        assert not entries or entries[-1] in wire.find(entries[-1].split()[1], **self.place)[0]
        return entries


class Importing(Activity):
    """An import commits in parts, so one that was cut short is run again, and must then be whole."""

    def step(self, wire):
        self.serial += 1
        self.file = self.folder / "import.jsonl"
        self.scope = f"user:u{self.serial}"
        lines = (json.dumps({"id": str(n), "content": f"note {n}"}) for n in range(1500))
        self.file.write_text("\n".join(lines))
        self.attempt(
            wire, self.state | {self.scope: 1500}, "agent_memory_import", path=str(self.file), memoryScope=self.scope
        )

    def observe(self, wire):
        if self.serial:
            assert wire.call("agent_memory_import", path=str(self.file), memoryScope=self.scope)["updated"] == 0
        return {each["memoryScope"]: each["count"] for each in wire.call("agent_memory_scope_summary")["scopes"]}


class Syncing(Activity):
    """The killed daemon both pushes its own changes and pulls those of a second home."""

    def prepare(self, wire):
        (self.folder / "remote").mkdir()
        self.sync = {"direction": "both", "remote": (self.folder / "remote").as_uri()}
        self.other = self.make_daemon().connect()
        for each in (wire, self.other):
            each.call("agent_memory_login", userId="42")

    def step(self, wire):
        self.write(wire, 20)
        self.delete(wire)
        self.attempt(wire, self.state, "agent_memory_sync", **self.sync)
        self.other.add(f"theirs {self.serial}", memoryScope="user:42/domain:pd_theirs")
        self.other.call("agent_memory_sync", **self.sync)

    def verify(self, wire):
        super().verify(wire)
        for each in (wire, self.other, wire):
            each.call("agent_memory_sync", **self.sync)
        assert self.observe(wire) == self.observe(self.other) == self.state
        theirs = {"memoryScope": "user:42/domain:pd_theirs"}
        assert sorted(wire.contents(**theirs)) == sorted(self.other.contents(**theirs))


@pytest.mark.parametrize("kind", Activity.__subclasses__(), ids=lambda kind: kind.__name__)
def test_kill(kind, make_daemon, tmp_path):
    daemon = make_daemon(model=kind.model)
    activity = kind(daemon, tmp_path, make_daemon)
    wire = daemon.connect()
    moments = random.Random(9)
    for _ in range(ROUNDS):
        killer = threading.Timer(moments.uniform(0.005, 0.25), daemon.kill)
        killer.start()
        with pytest.raises((EOFError, ConnectionError)):
            while True:
                activity.step(wire)
        killer.join()
        wire.close()
        wire = daemon.connect()
        checks = {check["name"]: check["detail"] for check in wire.call("memoryd_check")["checks"]}
        assert (checks["database"], checks["indexes"], checks["backup"]) == ("sound", "sound", "up to date")
        activity.verify(wire)
    assert "made anew" not in (daemon.home / "daemon.log").read_text()
    report(f"{kind.__name__}: {ROUNDS} kills among {activity.answered:,} answered requests; none lost or half done")
