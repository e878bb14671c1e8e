"""Walks the whole command table as a confined client, so that a new command is covered without a new test.

Params are made from each command's type. Every field in turn is then pointed at something of the owner's.
"""

import json
import re
from types import SimpleNamespace

import msgspec
import pytest
from msgspec import inspect as types

from memoryd.dispatch.table import Table
from tests.harness import refused, repository

TABLE = Table()
SECRET = "zanzibar"
SPY = "host:spy"
BY_NAME = {"clientId": "spy", "binding": None, "memoryScope": SPY, "query": "the", "olderThan": "2999-01-01T00:00:00Z"}


@pytest.fixture
def world(make_daemon, tmp_path):
    """An owner with something of every kind, all of which holds the secret word, and a spy with a folder of its own."""
    daemon = make_daemon()
    owner = daemon.connect()
    owner.call("agent_memory_login", userId="victim")
    theirs, ours = repository(tmp_path / "theirs"), repository(tmp_path / "ours")
    (theirs / "AGENTS.md").write_text(f"# The {SECRET} rules\n\n- the {SECRET} rule\n")
    domain = owner.call("private_domain_create", name=SECRET, id="pd_victim")["memoryScope"]
    for scope in ("user:victim", domain, "host:spy2", "host:sp"):
        for content in (f"the early {SECRET}", f"the {SECRET}"):
            owner.add(content, id="their-id", tags=[SECRET], memoryScope=scope, root=str(theirs))
        owner.add(f"the other {SECRET}", memoryScope=scope, projectId="their-workspace", sessionId="their-session")
    if "project_memory_open" in TABLE.commands:
        owner.call("project_memory_open", root=str(theirs))
        owner.call("project_memory_append_entry", projectId="their-workspace", section="choices", content=SECRET)
    baits = [
        *("user:victim", domain, "host:spy2", "pd_victim", "their-id", "their-session", "their-workspace", str(theirs)),
        owner.call("agent_memory_whoami", root=str(theirs))["projectId"],
        owner.call("agent_run_start")["runId"],
        owner.call("agent_memory_list", limit=1)["nextCursor"],
        owner.call("agent_memory_subscribe")["clock"].partition(":")[0] + ":0",
        owner.call("agent_memory_history", id="their-id")["versions"][-1]["version"],
    ]
    return SimpleNamespace(daemon=daemon, owner=owner, theirs=theirs, ours=ours, baits=baits)


def plain(kind, name=""):
    """A harmless value of a type."""
    kind = kind.type if isinstance(kind, types.Metadata) else kind
    if name in BY_NAME:
        return BY_NAME[name]
    match kind:
        case types.StructType():
            fields = [field for field in kind.fields if field.required or field.encode_name == "query"]
            return {field.encode_name: plain(field.type, field.encode_name) for field in fields}
        case types.UnionType():
            return plain(kind.types[0])
        case types.LiteralType():
            return kind.values[0]
        case types.ListType():
            return [plain(kind.item_type)]
        case types.DictType():
            return {"task": "the spy did it", "description": "the spy did it"}
        case types.IntType() | types.FloatType():
            return 1
        case types.BoolType():
            return True
        case types.DateTimeType():
            return "2020-01-01T00:00:00Z"
    return "the-spy"


def baited(kind, bait):
    """Every value of a type that holds the bait in one spot."""
    match kind:
        case types.Metadata():
            yield from baited(kind.type, bait)
        case types.StructType():
            for field in kind.fields:
                yield from (plain(kind) | {field.encode_name: value} for value in baited(field.type, bait))
        case types.UnionType():
            for each in kind.types:
                yield from baited(each, bait)
        case types.ListType():
            yield from ([value] for value in baited(kind.item_type, bait))
        case types.DictType():
            yield {"memoryScope": bait}
        case types.StrType() if not kind.pattern or re.search(kind.pattern, bait):
            yield bait


def attempts(command, baits):
    kind = types.type_info(command.params)
    for params in (plain(kind), *(each for bait in baits for each in baited(kind, bait))):
        yield command.name, params
        if command.action and params.keys() & {"memoryScope", "runId", "id"}:
            yield "host_bridge_action", {"action": command.action, "params": params}


def outside(world):
    """All that is not the spy's, as the owner sees it."""
    owner = world.owner
    scopes = [each for each in owner.call("agent_memory_scope_summary")["scopes"] if each["memoryScope"] != SPY]
    return {
        "scopes": scopes,
        "memories": [owner.call("agent_memory_list", memoryScope=each["memoryScope"]) for each in scopes],
        "found": owner.find(SECRET, countAccess=False),
        "domains": owner.call("private_domain_list"),
        "identity": owner.call("agent_memory_whoami", root=str(world.theirs)),
        "files": {path.name: path.read_bytes() for path in world.theirs.iterdir() if path.is_file()},
        "secrets": sorted(name for name in world.daemon.files_holding(SECRET) if ".db" not in name),
    }


def test_a_confined_client_cannot_see_or_change_anything_outside(world):
    before = outside(world)
    succeeded = set()
    for command in TABLE.commands.values():
        # Preparing would download the model. It takes no place, and the next test covers its `source`.
        if command.owner_only or command.name == "agent_memory_prepare_embedding":
            continue
        spy = world.daemon.connect("spy", roots=[str(world.ours)])
        for method, params in attempts(command, world.baits):
            answer = spy.answer(spy.request(method, **params))
            # The spy may read back what it wrote itself, but no more of the owner's than it knew.
            told = json.dumps([answer, spy.heard])
            assert SECRET not in told, (method, params)
            assert not re.search(r'(?<!\\)"memoryScope": "(?!host:spy")', told), (method, params)
            assert answer.get("error", {}).get("code") != -32603, (method, params)
            if str(world.theirs) in json.dumps(answer.get("error")):
                assert str(world.theirs) in json.dumps(params), (method, params)
            if "result" in answer:
                succeeded.add(command.name)
            spy.heard.clear()
        spy.close()
    assert outside(world) == before
    assert {"agent_memory_index_batch", "agent_memory_search", "agent_memory_history"} <= succeeded


def test_the_owners_commands_are_forbidden(world):
    spy = world.daemon.connect("spy")
    starred = {"move", "set_backend", "rebuild", "login", "logout", "export", "import", "sync"}
    starred = {f"agent_memory_{name}" for name in starred} | {"project_link", "agent_run_start", "agent_run_end"}
    starred |= {"host_bridge_bind", "host_bridge_clients", "host_bridge_token"}
    for command in TABLE.commands.values():
        if command.owner_only or command.name in starred or command.name.startswith("private_domain"):
            with refused("forbidden"):
                spy.call(command.name, **plain(msgspec.inspect.type_info(command.params)))
    with refused("forbidden"):
        spy.call("agent_memory_prepare_embedding", source=str(world.theirs))
    with refused("forbidden"):
        spy.find("the", memoryScopes=[SPY])


def test_nothing_that_a_confined_client_is_told_depends_on_other_partitions(world):
    spy = world.daemon.connect("spy")
    spy.call("agent_memory_index_batch", memories=[{"content": "the first"}, {"content": "the second"}])

    def observed():
        reads = ("scope_summary", "stats", "embedding_status", "subscribe")
        return [spy.call(f"agent_memory_{name}") for name in reads], spy.call("agent_memory_list", limit=1)

    before = observed()
    assert before[0][2]["pending"] == 2
    world.owner.add("the news")
    world.owner.call("agent_memory_clear_scope", memoryScope="host:spy2")
    world.owner.call("agent_memory_login", userId="another")
    assert observed() == before
    spy.add("the third", id="own")
    heard = spy.notification("agent_memory_changed")
    assert (heard["ids"], heard["clock"].partition(":")[2]) == (["own"], "3")
