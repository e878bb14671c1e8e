"""Three machines do random things, with wrong clocks and a drive that delivers files late, twice or not at all."""

import json
import random

import pytest

from tests.harness import Failure

IDS = "pqrs"


def state(wire):
    found = {}
    for id in IDS:
        try:
            versions = wire.call("agent_memory_history", id=id)["versions"]
        except Failure:
            continue
        history = [(each["version"], each["content"]) for each in versions]
        found[id] = (wire.call("agent_memory_get", id=id)["content"], history)
    return found


@pytest.mark.parametrize("seed", range(5))
def test_machines_converge(machines, remote, tmp_path, seed):
    chance = random.Random(seed)
    written, erased, delayed = {}, set(), {}
    for step in range(70):
        wire, id, text = chance.choice(machines), chance.choice(IDS), f"text-{step}."
        paths = sorted(remote.changes.glob("*.jsonl"), key=lambda path: path.stat().st_mtime_ns)
        match chance.choices(["write", "import", "delete", "sync", "delay", "lose", "deliver"], [5, 2, 1, 8, 1, 1, 1]):
            case ["write"]:
                written[text] = wire.add(text, id=id)
            case ["import"]:
                line = {"id": id, "content": text, "updatedAt": f"{chance.choice([1999, 2099])}-01-01T00:00:00Z"}
                (tmp_path / "in.jsonl").write_text(json.dumps(line))
                wire.call("agent_memory_import", path=str(tmp_path / "in.jsonl"))
                written[text] = id
            case ["delete"] if id in (held := state(wire)):
                erased |= {content for _, content in held[id][1]}
                wire.call("agent_memory_delete", id=id)
            case ["sync"]:
                direction = chance.choice(["push", "pull", "both"])
                preview = wire.sync(direction, dryRun=True)
                assert wire.sync(direction) == preview
            case ["delay"] if paths:
                path = chance.choice(paths)
                delayed.setdefault(path, path.read_bytes())
                path.write_bytes(delayed[path][:150])
            case ["lose"] if paths:
                chance.choice(paths).unlink()
            case ["deliver"]:
                for path, data in delayed.items():
                    path.write_bytes(data)
    for path, data in delayed.items():
        path.write_bytes(data)
    for wire in chance.sample(machines, 3) + chance.sample(machines, 3):
        wire.sync()

    final = state(machines[0])
    assert all(state(wire) == final and wire.sync() == (0, 0, 0) for wire in machines)
    kept = {content for _, history in final.values() for _, content in history}
    assert not kept & erased
    assert {text for text in written if remote.holds(text)} == kept
    ever_deleted = {written[text] for text in erased}
    assert {text for text, id in written.items() if id not in ever_deleted} <= kept


def test_machines_that_sync_at_the_same_moment(machines, remote):
    for round in range(15):
        for number, wire in enumerate(machines):
            wire.add(f"kept {round} {number}")
            wire.add(f"fleeting {round} {number}", id=f"{round}.{number}")
            wire.call("agent_memory_delete", id=f"{round - 1}.{number}")
        requests = [(wire, wire.request("agent_memory_sync", remote=remote.path.as_uri())) for wire in machines]
        assert [wire.answer(id).get("error") for wire, id in requests] == [None] * 3
    for wire in machines * 2:
        wire.sync()
    assert [len(wire.contents()) for wire in machines] == [48] * 3
    assert not any(remote.holds(f"fleeting {round} ") for round in range(14))
    assert len(remote.files()) < 40


@pytest.mark.parametrize("seed", [0, 5, 6, 20])
def test_moves_and_edits_lose_no_text(machines, remote, seed):
    chance, written = random.Random(seed), set()
    scopes = [f"user:{remote.user}{domain}" for domain in ("", "/domain:pd_x", "/domain:pd_y")]

    def held(wire):
        pages = {scope: wire.call("agent_memory_list", memoryScope=scope)["memories"] for scope in scopes}
        return sorted((scope, each["id"]) for scope, page in pages.items() for each in page)

    def histories(wire):
        return {
            (scope, id): [
                each["content"] for each in wire.call("agent_memory_history", memoryScope=scope, id=id)["versions"]
            ]
            for scope, id in held(wire)
        }

    for step in range(50):
        wire, text = chance.choice(machines), f"text-{step}."
        scope, id = chance.choice(held(wire) or [(scopes[0], "x")])
        match chance.choices(["write", "move", "sync"], [3, 2, 5]):
            case ["write"]:
                wire.add(text, id=id, memoryScope=scope)
                written.add(text)
            case ["move"] if held(wire):
                to = chance.choice([each for each in scopes if each != scope])
                wire.call("agent_memory_move", **{"from": scope, "to": to}, ids=[id])
            case ["sync"]:
                wire.sync(chance.choice(["push", "pull", "both"]))
    for wire in machines * 3:
        wire.sync()
    final = histories(machines[0])
    assert all(histories(wire) == final and wire.sync() == (0, 0, 0) for wire in machines)
    assert all(each["ok"] for each in machines[0].call("memoryd_check")["checks"] if each["name"] == "database")
    assert {text for history in final.values() for text in history} == written
