def change(wire):
    heard = wire.notification("agent_memory_changed")
    return heard["change"], heard["ids"]


def test_every_kind_of_change_is_told(daemon, owner):
    listener = daemon.connect()
    assert listener.call("agent_memory_subscribe")["fresh"]
    steps = [
        ("index", {"id": "a", "content": "one"}, "created"),
        ("update", {"id": "a", "content": "two"}, "updated"),
        ("update", {"id": "a", "state": "archived"}, "archived"),
        ("restore", {"id": "a"}, "restored"),
        ("delete", {"id": "a"}, "deleted"),
    ]
    for method, params, told in steps:
        owner.call(f"agent_memory_{method}", **params)
        assert change(listener) == (told, ["a"])


def test_only_the_named_place_is_told(daemon, owner):
    listener = daemon.connect()
    listener.call("agent_memory_subscribe", projectId="p")
    owner.add("elsewhere", memoryScope="user:other")
    owner.add("another project", projectId="q")
    owner.add("ours", id="ours", projectId="p")
    assert change(listener) == ("created", ["ours"])
    listener.call("agent_memory_unsubscribe", projectId="p")
    listener.call("agent_memory_subscribe", memoryScope="user:other")
    owner.add("unheard", projectId="p")
    owner.add("heard", id="heard", memoryScope="user:other")
    assert change(listener) == ("created", ["heard"])


def test_resuming_from_a_clock_after_a_restart(daemon, owner):
    clock = owner.call("agent_memory_subscribe")["clock"]
    owner.call("agent_memory_index_batch", memories=[{"id": id, "content": id} for id in "ab"])
    owner.call("agent_memory_delete", id="a")
    daemon.kill()
    listener = daemon.connect()
    assert not listener.call("agent_memory_subscribe", since=clock)["fresh"]
    assert [change(listener), change(listener)] == [("created", ["a", "b"]), ("deleted", ["a"])]
    for stranger in ("nonsense", f"{clock}999"):
        assert listener.call("agent_memory_subscribe", since=stranger)["fresh"]
    assert listener.call("agent_memory_subscribe", since=clock, memoryScope="user:other")["fresh"]


def test_a_subscription_follows_its_client_to_a_new_partition(daemon, owner):
    host = daemon.connect("desk")
    subscription = host.call("agent_memory_subscribe")["subscription"]
    scope = owner.call("host_bridge_bind", clientId="desk", binding="__works_root__")["memoryScope"]
    assert host.notification("agent_memory_changed") | {"clock": ""} == {
        "subscription": subscription,
        "clock": "",
        "memoryScope": scope,
        "change": "reset",
        "ids": [],
    }
    owner.add("shared", id="shared")
    assert change(host) == ("created", ["shared"])
    owner.call("host_bridge_bind", clientId="desk", binding=None)
    owner.add("private again")
    assert change(host) == ("reset", [])
    host.add("own", id="own")
    assert change(host) == ("created", ["own"])


def test_registering_ends_what_was_subscribed_as_the_owner(daemon, owner):
    host = daemon.connect()
    host.call("agent_memory_subscribe", memoryScope="user:1")
    host.call("host_bridge_register", clientId="desk")
    host.call("agent_memory_subscribe")
    owner.add("not for the host", memoryScope="user:1")
    host.add("own", id="own")
    assert change(host) == ("created", ["own"])


def test_a_project_hears_that_a_memory_has_left_it(daemon, owner):
    owner.add("one", id="a", projectId="p")
    listener = daemon.connect()
    listener.call("agent_memory_subscribe", projectId="p")
    owner.call("agent_memory_update", id="a", level="project", projectId="q")
    owner.call("agent_memory_update", id="a", content="two")
    owner.add("global", id="b")
    assert [change(listener), change(listener)] == [("updated", ["a"]), ("created", ["b"])]
