"""Clients that stop reading, trickle, flood or go past a limit hold up nobody else, and do not grow the daemon."""

import json
import socket
import threading
import time
from contextlib import suppress

import psutil
import pytest

from tests.harness import until
from tests.trials.size import report, size

MB = 1 << 20
CAP = 250 * MB


def framed(method, params=b"{}"):
    body = b'{"jsonrpc":"2.0","id":1,"method":"%b","params":%b}' % (method.encode(), params)
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


def peak(daemon):
    """The most RAM that the daemon has had, where the system tells; else what it has now."""
    with suppress(OSError), open(f"/proc/{daemon.pid}/status") as status:
        return next(int(line.split()[1]) * 1024 for line in status if line.startswith("VmHWM"))
    return psutil.Process(daemon.pid).memory_info().rss


def never_reads(link, stop):
    link.sendall(framed("agent_memory_subscribe"))
    while not stop.is_set():
        link.sendall(framed("agent_memory_list"))


def trickles(link, stop):
    link.sendall(b"Content-Length: 30000000\r\n\r\n")
    while not stop.wait(0.001):
        link.sendall(b" ")


def floods_with(data):
    def flood(link, stop):
        def drain():
            with suppress(OSError):
                while link.recv(MB):
                    pass

        threading.Thread(target=drain, daemon=True).start()
        while not stop.is_set():
            link.sendall(data * 200)

    return flood


RUDE = {
    "never reads": never_reads,
    "trickles": trickles,
    "floods with searches": floods_with(framed("agent_memory_search", b'{"query":"large"}')),
    "floods with nonsense": floods_with(b"Content-Length: 1\r\n\r\n}"),
    "floods with notifications": floods_with(b'Content-Length: 30\r\n\r\n{"jsonrpc":"2.0","method":"x"}'),
}


@pytest.mark.parametrize("habit", RUDE)
def test_a_rude_client(daemon, owner, habit):
    for n in range(20):
        owner.add(f"large {n} " + "text " * 4000)
    owner.find("large")
    before, stop = peak(daemon), threading.Event()

    def behave(link):
        with suppress(OSError):
            RUDE[habit](link, stop)

    links = [socket.socket(socket.AF_UNIX) for _ in range(4)]
    for link in links:
        link.connect(str(daemon.home / "daemon.sock"))
        threading.Thread(target=behave, args=(link,), daemon=True).start()
    taken = []
    for n in range(size(30, 1500)):
        start = time.perf_counter()
        owner.add(f"polite n{n}", id="polite")
        assert owner.find(f"n{n}") == [f"polite n{n}"]
        taken.append(time.perf_counter() - start)
    growth = peak(daemon) - before
    stop.set()
    for link in links:
        link.shutdown(socket.SHUT_RDWR)
        link.close()
    until(lambda: owner.call("memoryd_status")["connections"] == 1)
    assert growth < 40 * MB
    slow = sorted(taken)[int(len(taken) * 0.95)] * 1000
    report(
        f"Four clients, each {habit}: a write and a search take {slow:.0f} ms at p95; RAM grows {growth / MB:.0f} MB"
    )


def repeated(piece, megabytes=31):
    return piece * (megabytes * MB // len(piece))


TOO_MUCH = {
    "frame": lambda: ("agent_memory_index", b'{"content":"%b"}' % repeated(b"x", 300)),
    "content": lambda: ("agent_memory_index", b'{"content":"%b"}' % repeated("字,".encode())),
    "query": lambda: ("agent_memory_search", b'{"query":"%b"}' % repeated(b"a ")),
    "batch": lambda: ("agent_memory_index_batch", b'{"memories":[%b{}]}' % repeated(b'{"content":"a"},')),
    "metadata": lambda: ("agent_memory_index", b'{"content":"a","metadata":{"a":[%b0]}}' % repeated(b"[],")),
    "depth": lambda: ("agent_memory_index", b'{"content":"a","metadata":%b}' % repeated(b'{"a":')),
    "limit": lambda: ("agent_memory_list", b'{"limit":1000000000000}'),
}


def test_each_limit_refuses_under_a_cap_on_memory(daemon, owner, tmp_path):
    with (tmp_path / "AGENTS.md").open("wb") as file:
        file.truncate(2000 * MB)
    cases = TOO_MUCH | {"AGENTS.md": lambda: ("project_memory_get", json.dumps({"root": str(tmp_path)}).encode())}
    taken = {}
    for name, make in cases.items():
        message = framed(*make())
        start = time.perf_counter()
        owner.write(message)
        assert owner.receive()["error"]["data"] == {"kind": "limit"}, name
        taken[name] = time.perf_counter() - start
        assert peak(daemon) < CAP, name
    assert owner.contents() == []
    slowest = max(taken, key=taken.get)
    report(f"Limits: the slowest refusal ({slowest}) takes {taken[slowest]:.2f} s; peak RAM {peak(daemon) / MB:.0f} MB")
