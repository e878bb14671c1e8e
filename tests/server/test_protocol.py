"""JSON-RPC as it looks on the wire, over the socket and over `memoryd lsp`."""

import json
import socket

import pytest

from tests.harness import refused


@pytest.fixture(params=["connect", "stdio"])
def link(request, shared_daemon):
    wire = getattr(shared_daemon, request.param)()
    yield wire
    wire.close()


def request(method, params):
    return b'{"jsonrpc":"2.0","id":7,"method":"%b","params":%b}' % (method.encode(), params)


def test_a_memory_looks_like_this(link):
    stored = link.call(
        "agent_memory_index",
        memoryScope="user:shape",
        id="one",
        content="使用 PostgreSQL 🐘",
        tags=["#db", "db", "后端"],
        createdAt="2024-12-08T10:30:00+08:00",
        metadata={"jsonrpc": "1.0", "class": {"a-b": [1, 2.5, None]}},
    )
    assert stored | {"status": ""} == {"id": "one", "memoryScope": "user:shape", "status": "", "redacted": 0}
    memory = link.call("agent_memory_get", memoryScope="user:shape", id="one")
    assert memory | {"updatedAt": "", "lastAccessed": "", "accessCount": 0} == {
        "id": "one",
        "memoryScope": "user:shape",
        "level": "global",
        "projectId": None,
        "sessionId": None,
        "title": None,
        "content": "使用 PostgreSQL 🐘",
        "tags": ["db", "后端"],
        "category": None,
        "source": "user",
        "speaker": None,
        "confidence": 1.0,
        "state": "active",
        "supersededBy": None,
        "captured": False,
        "path": None,
        "line": None,
        "metadata": {"jsonrpc": "1.0", "class": {"a-b": [1, 2.5, None]}, "memoryScope": "user:shape"},
        "createdAt": "2024-12-08T10:30:00+08:00",
        "updatedAt": "",
        "lastAccessed": "",
        "accessCount": 0,
    }


INDEX, SEARCH = "agent_memory_index", "agent_memory_search"
ENDLESS = b"[" * 400_000 + b"]" * 400_000
BAD_MESSAGES = {
    "not JSON": (b"{oops", None, -32700, "not JSON"),
    "not UTF-8": (b'{"jsonrpc":"2.0","id":7,"method":"\xff"}', None, -32700, "UTF-8"),
    "a batch": (b"[]", None, -32600, "one JSON object"),
    "no method": (b'{"jsonrpc":"2.0","id":7}', 7, -32600, "method"),
    "no version": (b'{"id":7,"method":"agent_memory_stats"}', 7, -32600, "jsonrpc"),
    "unknown method": (request("nope", b"{}"), 7, -32601, "nope"),
    "params in a list": (request(INDEX, b'["x"]'), 7, -32602, "object"),
    "missing field": (request(INDEX, b"{}"), 7, -32602, "content"),
    "misspelt field": (request(INDEX, b'{"content":"x","memoryscope":"user:1"}'), 7, -32602, "memoryscope"),
    "wrong type": (request(INDEX, b'{"content":"x","tags":[1]}'), 7, -32602, "tags[0]"),
    "unknown choice": (
        request(INDEX, b'{"content":"x","level":"all"}'),
        7,
        -32602,
        "`level` is none of global, project",
    ),
    "blank content": (request(INDEX, b'{"content":" "}'), 7, -32602, "content"),
    "time without a zone": (
        request(INDEX, b'{"content":"x","createdAt":"2024-01-01T00:00:00"}'),
        7,
        -32602,
        "createdAt",
    ),
    "lone surrogate": (request(INDEX, b'{"content":"\\ud83d"}'), 7, -32602, "surrogate"),
    "NaN": (request(INDEX, b'{"content":"x","confidence":NaN}'), 7, -32602, "NaN"),
    "huge number": (request(INDEX, b'{"content":"x","metadata":{"a":1e999}}'), 7, -32602, "metadata"),
    "empty query": (request(SEARCH, b'{"query":""}'), 7, -32602, "query"),
    "no limit": (request(SEARCH, b'{"query":"x","limit":0}'), 7, -32602, "limit"),
    "relative root": (request(SEARCH, b'{"query":"x","root":"here"}'), 7, -32602, "root"),
    "bad cursor": (request("agent_memory_list", b'{"cursor":"x"}'), 7, -32602, "cursor"),
    "endless nesting": (request(INDEX, b'{"content":"x","metadata":{"a":%b}}' % ENDLESS), 7, -32803, "nested"),
}


def test_each_bad_message_gets_one_clear_answer(link):
    for name, (body, id, code, cause) in BAD_MESSAGES.items():
        link.send(body)
        answer = link.receive()
        assert (answer["id"], answer["error"]["code"]) == (id, code), name
        assert cause in answer["error"]["message"], name
    link.send({"jsonrpc": "2.0", "method": "a/notification"})
    link.send({"jsonrpc": "2.0", "id": "last", "method": "agent_memory_whoami"})
    assert link.receive()["id"] == "last"


def nested(levels):
    return {"a": nested(levels - 1)} if levels else 1


@pytest.mark.parametrize(
    ("method", "fits", "too_much"),
    [
        (INDEX, {"content": "字" * 87_381}, {"content": "字" * 87_382}),
        (SEARCH, {"query": "a" * (256 << 10)}, {"query": "a" * (256 << 10) + "a"}),
        (SEARCH, {"query": "a", "limit": 1000}, {"query": "a", "limit": 1001}),
        ("agent_memory_list", {"limit": 1000}, {"limit": 1001}),
        (INDEX, {"content": "a", "metadata": nested(32)}, {"content": "a", "metadata": nested(33)}),
        (INDEX, {"content": "a", "metadata": {"a": "b" * 65_000}}, {"content": "a", "metadata": {"a": "b" * 65_536}}),
        ("agent_memory_index_batch", {"memories": [{"content": "a"}] * 1000}, {"memories": [{"content": "a"}] * 1001}),
    ],
    ids=["content", "query", "hits", "page", "depth", "metadata", "batch"],
)
def test_limits(owner, method, fits, too_much):
    owner.call(method, **fits)
    with refused("limit"):
        owner.call(method, **too_much)


@pytest.mark.parametrize("order", [("id", "params"), ("params", "id")])
def test_an_oversized_frame_is_answered_and_the_connection_goes_on(link, order):
    fields = {"id": 41, "params": {"content": "x" * (33 << 20)}}
    link.send({"jsonrpc": "2.0", "method": INDEX, **{name: fields[name] for name in order}})
    assert link.answer(41)["error"]["data"] == {"kind": "limit"}
    assert link.call("agent_memory_whoami")["role"] == "owner"


@pytest.mark.parametrize(("start", "id"), [(b"", None), (b'{"jsonrpc":"2.0","id":5,"method"', 5)])
def test_an_oversized_frame_is_refused_once_without_waiting_for_its_end(link, start, id):
    link.write(b"Content-Length: 40000000\r\n\r\n" + start)
    assert link.answer(id)["error"]["data"] == {"kind": "limit"}
    link.write(bytes(40_000_000 - len(start)))
    assert link.call("agent_memory_whoami") and not link.heard


def test_frames_may_arrive_in_any_pieces_and_with_other_headers(link):
    body = request("agent_memory_whoami", b"null")
    header = b"content-length:%d\r\nContent-Type: application/vscode-jsonrpc; charset=utf-8\r\n\r\n" % len(body)
    for byte in header + body:
        link.write(bytes([byte]))
    link.write((header + body) * 2)
    assert [link.receive()["result"]["role"] for _ in range(3)] == ["owner"] * 3


def test_json_without_a_header_is_told_so(link):
    link.write(b'{"jsonrpc":"2.0"}\n')
    assert "Content-Length" in link.receive()["error"]["message"]
    with pytest.raises(EOFError):
        link.receive()


def test_requests_sent_together_run_in_order(daemon):
    wire = daemon.connect()
    wire.request("host_bridge_register", clientId="eager")
    wire.request(INDEX, content="pipelined")
    found = wire.answer(wire.request(SEARCH, query="pipelined"))["result"]["results"]
    assert [hit["memoryScope"] for hit in found] == ["host:eager"]


def test_a_client_that_closes_its_sending_half_still_gets_its_answers(shared_daemon):
    body = request("memoryd_check", b"{}")
    with socket.socket(socket.AF_UNIX) as link:
        link.connect(shared_daemon.json("socket")["socket"])
        link.sendall(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        link.shutdown(socket.SHUT_WR)
        answer = json.loads(link.makefile("rb").read().partition(b"\r\n\r\n")[2])
    assert answer["result"]["checks"][0]["ok"]
