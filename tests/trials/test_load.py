"""64 clients of every kind at once: no error, and a daemon that stays the same size."""

import itertools
import random
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil

from tests.agents.driving import hook, mcp
from tests.harness import repository
from tests.trials.size import LONG, report, size
from tests.web import plain

SECONDS = 600
STEPS = size(6, None)
KINDS = {"owner": 16, "host": 20, "passer_by": 6, "editor": 6, "agent": 6, "http": 8, "hooks": 2}
WORDS = "deploy cache login invoice schema queue retry 缓存 部署 登录 发票 队列 branch review 测试".split()  # noqa: SIM905


class Clients:
    """Each method is one kind of client, and yields after every step. Ids come round, so the store stays small."""

    def __init__(self, daemon, root):
        self.daemon, self.root = daemon, root

    def owner(self, name, chance):
        wire = self.daemon.connect()
        while True:
            self.use(wire.call, name, chance)
            if chance.random() < 0.1:
                wire.call("project_memory_update_workflow", root=str(self.root), step=name, status="completed")
            wire.heard.clear()
            yield

    def host(self, name, chance, wire=None):
        wire = wire or self.daemon.connect(name)
        wire.call("agent_memory_subscribe")
        while True:
            self.use(wire.call, name, chance)
            assert {each["params"].get("memoryScope") for each in wire.heard} <= {f"host:{name}", None}
            wire.heard.clear()
            yield

    def passer_by(self, name, chance):
        while True:
            wire = self.daemon.connect(name)
            wire.call("agent_memory_subscribe")
            self.use(wire.call, name, chance)
            wire.request("agent_memory_search", query="never waits for this answer")
            wire.close()
            yield

    def editor(self, name, chance):
        wire = self.daemon.stdio("--client", name)
        wire.call("initialize", processId=None, rootUri=self.root.as_uri(), capabilities={})
        wire.notify("initialized")
        uri = (self.root / "AGENTS.md").as_uri()
        wire.notify(
            "textDocument/didOpen", textDocument={"uri": uri, "languageId": "markdown", "version": 0, "text": ""}
        )
        for version, _ in enumerate(self.host(name, chance, wire), 1):
            changes = [{"text": f"# {sentence(chance)}\n"}]
            wire.notify("textDocument/didChange", textDocument={"uri": uri, "version": version}, contentChanges=changes)
            assert wire.call("textDocument/documentSymbol", textDocument={"uri": uri})
            yield

    def agent(self, name, chance):
        with mcp(self.daemon, self.root, name) as agent:
            for n in itertools.cycle(range(20)):
                agent.tool("memory_add", content=f"{name} keeps note {n}")
                assert name in agent.tool("memory_search", query=f"{name} {sentence(chance)}")
                yield

    def http(self, name, chance):
        access = self.daemon.connect().call("host_bridge_token", clientId=name)
        url = access["baseUrl"].removesuffix("/v1") + "/rpc"
        while True:
            self.use(lambda method, **params: plain.call(url, access["token"], method, **params), name, chance)
            yield

    def hooks(self, name, chance):
        for n in itertools.count():
            hook(self.daemon, self.root, "UserPromptSubmit", name, f"s{n}", prompt=f"Look at the {sentence(chance)}")
            yield

    def use(self, call, name, chance):
        id, text = f"{name}-{chance.randrange(20)}", f"{name} {sentence(chance)}"
        call("agent_memory_index", id=id, content=text, tags=[name])
        hits = call("agent_memory_search", query=text, tags=[name], limit=20)["results"]
        assert hits and all(hit["content"].startswith(name) for hit in hits)
        assert call("agent_memory_get", id=id)["content"] == text
        method, params = chance.choice(
            [
                ("list", {}),
                ("stats", {}),
                ("context", {"query": text}),
                ("delete", {"id": id}),
                ("capture_dialog", {"role": "user", "content": f"Can you look at the {sentence(chance)}?"}),
            ]
        )
        call(f"agent_memory_{method}", **params)


def sentence(chance):
    return " ".join(chance.sample(WORDS, 4))


def test_mixed_clients(make_daemon, tmp_path):
    daemon = make_daemon(model=True)
    daemon.connect().await_vectors()
    process, clients = psutil.Process(daemon.pid), Clients(daemon, repository(tmp_path / "app"))
    names = [(kind, f"{kind}{n:02}") for kind, count in KINDS.items() for n in range(count)]
    stop, all_in = threading.Event(), threading.Barrier(len(names))

    def run(kind, name):
        try:
            steps = getattr(clients, kind)(name, random.Random(name))
            next(steps)
            all_in.wait()
            done = sum(1 for _ in itertools.takewhile(lambda _: not stop.is_set(), itertools.islice(steps, STEPS)))
            steps.close()
            return done
        except threading.BrokenBarrierError:
            return 0
        except BaseException:
            all_in.abort()
            stop.set()
            raise

    samples = []
    with ThreadPoolExecutor(len(names)) as pool:
        running = [pool.submit(run, *each) for each in names]
        end = time.monotonic() + SECONDS
        while LONG and not stop.wait(5):
            samples.append((process.memory_info().rss >> 20, process.num_threads(), process.num_fds()))
            if time.monotonic() > end:
                stop.set()
        steps = [each.result() for each in running]
    assert len(steps) == 64 and min(steps) > 0
    assert "ERROR" not in (daemon.home / "daemon.log").read_text()
    daemon.run("doctor")
    if LONG:
        fifth = len(samples) // 5
        early, late = (
            [statistics.median(each) for each in zip(*part, strict=True)]
            for part in (samples[fifth : 2 * fifth], samples[-fifth:])
        )
        report(f"64 clients, {SECONDS} s, {sum(steps):,} steps; MB, threads, descriptors: {early} early, {late} late")
        assert all(after <= before * 1.05 + 3 for before, after in zip(early, late, strict=True))
