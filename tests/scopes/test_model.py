"""Logins, bindings, writes and clears in any order, against a model made of a few dictionaries."""

import uuid
from collections import defaultdict

from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from tests.harness import refused

ROOT = "__works_root__"
users = st.sampled_from("ab")
hosts = st.sampled_from("xy")
callers = st.sampled_from(["owner", "x", "y"])
domains = st.sampled_from(["pd_1", "pd_2"])


class Partitions(RuleBasedStateMachine):
    def __init__(self, daemon):
        super().__init__()
        self.run = uuid.uuid4().hex[:8]
        self.wires = {"owner": daemon.connect(), **{host: daemon.connect(host + self.run) for host in "xy"}}
        self.owner = self.wires["owner"]
        self.account = self.anonymous = self.owner.call("agent_memory_logout")["memoryScope"]
        self.held = defaultdict(list)
        self.domains = set()
        self.bindings = {}
        self.written = 0

    def teardown(self):
        self.owner.call("agent_memory_login", userId=f"leftovers{self.run}", migrate=True)
        for wire in self.wires.values():
            wire.close()

    def scope(self, caller):
        binding = ROOT if caller == "owner" else self.bindings.get(caller)
        if binding == ROOT:
            return self.account
        return binding if binding and binding.startswith(f"{self.account}/") else f"host:{caller}{self.run}"

    @rule(user=users, migrate=st.booleans())
    def login(self, user, migrate):
        self.account = self.owner.call("agent_memory_login", userId=user + self.run, migrate=migrate)["memoryScope"]
        if migrate:
            for scope in [scope for scope in self.held if scope.startswith(self.anonymous)]:
                self.held[self.migrated(scope)] += self.held.pop(scope)
            self.domains = set(map(self.migrated, self.domains))
            self.bindings = {host: binding and self.migrated(binding) for host, binding in self.bindings.items()}

    def migrated(self, scope):
        return scope.replace(self.anonymous, self.account)

    @rule()
    def logout(self):
        self.owner.call("agent_memory_logout")
        self.account = self.anonymous

    @rule(domain=domains)
    def create_or_delete_domain(self, domain):
        scope = f"{self.account}/domain:{domain}"
        if scope in self.domains:
            self.owner.call("private_domain_delete", id=domain, moveTo=self.account)
            self.held[self.account] += self.held.pop(scope, [])
            self.bindings = {host: binding for host, binding in self.bindings.items() if binding != scope}
        else:
            self.owner.call("private_domain_create", name=domain, id=domain)
        self.domains ^= {scope}

    @rule(host=hosts, binding=st.sampled_from([None, ROOT]) | domains)
    def bind(self, host, binding):
        target = binding if binding in (None, ROOT) else f"{self.account}/domain:{binding}"
        if target in {None, ROOT, *self.domains}:
            self.owner.call("host_bridge_bind", clientId=host + self.run, binding=binding)
            self.bindings[host] = target
        else:
            with refused("notFound"):
                self.owner.call("host_bridge_bind", clientId=host + self.run, binding=binding)

    @rule(caller=callers)
    def write(self, caller):
        """Ids count within each partition, so that merging two of them always makes ids collide."""
        self.written += 1
        taken = {each["id"] for each in self.wires[caller].call("agent_memory_list", limit=1000)["memories"]}
        self.wires[caller].add(f"note n{self.written}", id=next(str(n) for n in range(99) if str(n) not in taken))
        self.held[self.scope(caller)].append(f"note n{self.written}")

    @rule(caller=callers, whose=callers)
    def clear(self, caller, whose):
        scope = self.scope(whose)
        if caller == "owner" or scope == self.scope(caller) == f"host:{caller}{self.run}":
            cleared = self.wires[caller].call("agent_memory_clear_scope", memoryScope=scope)
            assert cleared["deleted"] == len(self.held.pop(scope, []))
        else:
            with refused("forbidden"):
                self.wires[caller].call("agent_memory_clear_scope", memoryScope=scope)

    @invariant()
    def everyone_sees_exactly_their_partition(self):
        for caller, wire in self.wires.items():
            expected = sorted(self.held[self.scope(caller)])
            assert wire.call("agent_memory_whoami")["memoryScope"] == self.scope(caller)
            assert sorted(wire.contents()) == sorted(wire.find("note", limit=100)) == expected
        counts = {
            each["memoryScope"]: each["count"] for each in self.owner.call("agent_memory_scope_summary")["scopes"]
        }
        assert {scope: counts.get(scope, 0) for scope in self.held} == {s: len(held) for s, held in self.held.items()}


def test_partitions_follow_the_model(daemon):
    chosen = settings(max_examples=25, stateful_step_count=30, deadline=None, database=None)
    run_state_machine_as_test(
        seed(3)(lambda: Partitions(daemon)), settings=settings(chosen, suppress_health_check=list(HealthCheck))
    )
