"""What passes through the proxy arrives as it was sent, in both directions."""

import gzip
import http.client
import threading

import openai
import pytest

from tests.harness import PATIENCE
from tests.upstream import mock
from tests.web.plain import fetch

HELLO = {"model": "small", "messages": [{"role": "user", "content": "Hello"}]}


def test_the_upstream_gets_its_own_key_and_never_the_token(api, upstream, access):
    extra = {"api-key": access["token"], "X-Copy": f"a {access['token']}", "Cookie": "a=b", "OpenAI-Beta": "v2"}
    answer = api.chat.completions.create(**HELLO, extra_body={"novel": [1]}, extra_headers=extra)
    assert answer.choices[0].message.content == "Hello."
    [seen] = upstream.seen
    assert (seen.path, seen.json) == ("/api/v1/chat/completions", HELLO | {"novel": [1]})
    assert seen.headers.get_all("Authorization") == [f"Bearer {mock.KEY}"]
    assert (seen.headers["OpenAI-Beta"], seen.headers["Cookie"]) == ("v2", None)
    assert access["token"] not in str(seen.headers)


def test_each_event_arrives_before_the_next_is_made(api, upstream):
    arrived = threading.Semaphore(0)
    tool = {"index": 0, "id": "t1", "type": "function", "function": {"name": "ls", "arguments": "{}"}}
    events = [mock.delta(content="你"), mock.delta(tool_calls=[tool]), mock.delta(novel=True)]

    def answer(exchange):
        exchange.start_events()
        for event in events:
            exchange.event(event)
            assert arrived.acquire(timeout=PATIENCE)
        exchange.end_events()

    upstream.answer, got = answer, []
    for chunk in api.chat.completions.create(**HELLO, stream=True):
        got.append(chunk.to_dict())
        arrived.release()
    assert got == events


def test_a_client_that_leaves_hangs_up_on_a_silent_upstream(api, upstream):
    hung_up = threading.Event()

    def answer(exchange):
        exchange.start_events()
        exchange.event(mock.delta(content="a"))
        exchange.rfile.read(1)
        hung_up.set()

    upstream.answer = answer
    with api.chat.completions.create(**HELLO, stream=True) as stream:
        next(stream)
    assert hung_up.wait(PATIENCE)


def test_a_broken_stream_does_not_look_whole(access, upstream):
    def answer(exchange):
        exchange.start_events()
        exchange.event(mock.delta(content="half"))
        exchange.close_connection = True

    upstream.answer = answer
    with pytest.raises(http.client.IncompleteRead) as caught:
        fetch(f"{access['baseUrl']}/chat/completions", access["token"], HELLO)
    assert b"half" in caught.value.partial


@pytest.mark.parametrize("hangs_up", [True, False])
def test_broken_framing_ends_the_stream(api, upstream, hangs_up):
    arrived = threading.Event()

    def answer(exchange):
        exchange.start_events()
        exchange.event(mock.delta(content="half"))
        assert arrived.wait(PATIENCE)
        exchange.wfile.write(b"HTTP/1.1 500 Internal Server Error\r\n\r\n")
        exchange.close_connection = hangs_up

    upstream.answer = answer
    with api.chat.completions.create(**HELLO, stream=True, timeout=PATIENCE) as stream:
        next(stream)
        arrived.set()
        with pytest.raises(Exception) as caught:
            next(stream)
    assert "incomplete chunked read" in f"{caught.value} {caught.value.__cause__}"


@pytest.mark.parametrize("length", [True, False])
@pytest.mark.parametrize("encoding", ["identity", "gzip"])
def test_a_large_answer_before_a_hang_up_arrives_whole(access, upstream, encoding, length):
    whole = b"word " * 2_000_000

    def answer(exchange):
        body = gzip.compress(whole, 1) if encoding == "gzip" else whole
        sized = f"Content-Length: {len(body)}\r\n" if length else ""
        exchange.wfile.write(f"HTTP/1.0 200 OK\r\nContent-Encoding: {encoding}\r\n{sized}\r\n".encode() + body)
        exchange.close_connection = True

    upstream.answer = answer
    assert len(fetch(f"{access['baseUrl']}/files/f1/content", access["token"]).body) == len(whole)


def test_long_headers_pass_both_ways(access, upstream):
    headers = {"X-Long": "a" * 30_000}
    upstream.answer = lambda exchange: exchange.send({}, 429, headers)
    response = fetch(f"{access['baseUrl']}/models", access["token"], headers=headers)
    assert response.status == 429
    assert response.headers["X-Long"] == upstream.seen[0].headers["X-Long"] == headers["X-Long"]


def test_errors_pass_with_their_headers_but_without_the_key(api, upstream, pair):
    error = {"message": f"Slow down, {mock.KEY}", "code": "rate_limit"}
    upstream.answer = lambda exchange: exchange.send({"error": error}, 429, {"Retry-After": "7", "X-Key": mock.KEY})
    with pytest.raises(openai.RateLimitError) as caught:
        api.chat.completions.create(**HELLO)
    assert caught.value.body == error | {"message": "Slow down, [upstream key]"}
    assert caught.value.response.headers["Retry-After"] == "7"
    assert mock.KEY not in str(caught.value.response.headers)
    assert pair[0].files_holding(mock.KEY) == ["config.toml"]


def test_a_redirect_is_followed_by_nobody(api, upstream):
    upstream.answer = lambda exchange: exchange.send(b"", 307, {"Location": f"{upstream.url}/elsewhere"})
    with pytest.raises(openai.InternalServerError, match="redirect"):
        api.chat.completions.create(**HELLO)
    assert len(upstream.seen) == 1


@pytest.mark.parametrize(
    ("method", "target", "body", "headers"),
    [
        ("GET", "/models/a%2Fb?x=%20%2B&x=2", None, {}),
        ("HEAD", "/models", None, {}),
        ("DELETE", "/files/f1", None, {}),
        ("POST", "/files", bytes(range(256)) * 20_000, {"Content-Type": "application/octet-stream"}),
        ("POST", "/chat/completions", b"{not json", {}),
        ("POST", "/chat/completions", b'{"messages": [1, {"role": "user", "content": "\\ud800"}]}', {}),
        ("POST", "/responses", gzip.compress(b'{"input": "Hello"}'), {"Content-Encoding": "gzip"}),
    ],
    ids=["query", "head", "delete", "upload", "not JSON", "lone surrogate", "compressed"],
)
def test_other_requests_pass_untouched(access, upstream, method, target, body, headers):
    assert fetch(access["baseUrl"] + target, access["token"], body, method=method, headers=headers).status == 200
    [seen] = upstream.seen
    assert (seen.method, seen.path, seen.body) == (method, f"/api/v1{target}", body or b"")
    assert {name: seen.headers[name] for name in headers} == headers


def test_a_compressed_answer_arrives_whole_and_sets_no_cookie(access, upstream):
    headers = {"Content-Encoding": "gzip", "Set-Cookie": "a=b"}
    upstream.answer = lambda exchange: exchange.send(gzip.compress(b"word " * 999), headers=headers)
    for _ in range(2):
        response = fetch(f"{access['baseUrl']}/models", access["token"])
        assert (response.body, response.headers["Set-Cookie"]) == (b"word " * 999, None)
    assert upstream.seen[1].headers["Cookie"] is None


@pytest.mark.parametrize("target", ["/../admin", "/%2e%2e/admin", "/a/..%2f..%2fadmin", "/models?key={token}"])
def test_a_url_that_leaves_the_api_or_holds_the_token_is_refused(access, upstream, target):
    assert fetch(access["baseUrl"] + target.format(**access), access["token"]).status == 400
    assert upstream.seen == []


def test_by_default_nothing_is_injected_and_the_environment_is_ignored(make_daemon, upstream):
    daemon = make_daemon(config=f'[proxy]\nupstream = "{upstream.url}/v1?version=2"')
    with mock.running() as other:
        daemon.env |= {"OPENAI_API_KEY": "inherited", "http_proxy": other.url, "no_proxy": "", "NO_PROXY": ""}
        daemon.connect("app").add("Hello means a greeting")
        access = daemon.connect().call("host_bridge_token", clientId="app")
        fetch(f"{access['baseUrl']}/chat/completions?a=1", access["token"], HELLO)
    [seen] = upstream.seen
    assert (seen.path, seen.json, seen.headers["Authorization"]) == ("/v1/chat/completions?version=2&a=1", HELLO, None)
    assert other.seen == []


def test_an_upstream_that_hangs_up_is_named(api, upstream):
    upstream.answer = lambda exchange: setattr(exchange, "close_connection", True)
    with pytest.raises(openai.InternalServerError, match=f"upstream 127.0.0.1:{upstream.server_port} gave no"):
        api.chat.completions.create(**HELLO)


def test_the_configured_http_proxy_is_used_and_named_when_it_is_down(make_daemon, upstream):
    with mock.running() as via:
        daemon = make_daemon(config=upstream.config(f'via = "{via.url}"'))
        access = daemon.connect().call("host_bridge_token", clientId="app")
        via.answer = lambda exchange: exchange.send({}, headers={"Connection": "close"})
        assert fetch(f"{access['baseUrl']}/models", access["token"]).status == 200
    assert [seen.path for seen in via.seen] == [f"{upstream.url}/api/v1/models"]
    response = fetch(f"{access['baseUrl']}/models", access["token"])
    assert response.status == 502 and str(via.server_port).encode() in response.body
    assert upstream.seen == []
