"""The Host Bridge actions that ask the upstream."""

import pytest

from tests.harness import refused
from tests.upstream import mock

DIFF = "diff --git a/src/cache.py b/src/cache.py\n--- a/src/cache.py\n+++ b/src/cache.py\n+TTL = 60\n"


def act(wire, action, **params):
    return wire.call("host_bridge_action", action=action, params=params)


def test_a_rule_said_in_one_chat_reaches_the_next(host, upstream, owner, client_id):
    first = act(host, "chat", message="From now on, always use pnpm instead of npm.", options={"temperature": 0})
    [captured] = first["captured"]
    assert (first["content"], captured["memoryScope"]) == ("Hello.", f"host:{client_id}")
    assert (upstream.seen[0].json["model"], upstream.seen[0].json["temperature"]) == ("small", 0)
    second = act(host, "chat", messages=[{"role": "user", "content": "Do I use npm or pnpm?"}], model="large")
    assert second["recalled"] == [captured["id"]] and second["captured"] == []
    assert upstream.seen[1].json["model"] == "large"
    assert "always use pnpm" in upstream.seen[1].json["messages"][0]["content"]
    assert act(owner, "chat", message="Do I use npm or pnpm?")["recalled"] == []


def test_a_commit_summary_follows_conventions_and_is_captured(host, upstream):
    rule = host.add("Write commit messages in the Conventional Commits format")
    upstream.answer = lambda exchange: exchange.send(mock.completion("fix: expire the cache after a minute\n\nWhy."))
    answer = act(host, "summarize-commit", diff=DIFF + "+padding\n" * 100_000)
    sent = upstream.seen[0].json["messages"][-1]["content"]
    assert answer["recalled"] == [rule] and "Conventional Commits" in sent and "TTL = 60" in sent
    assert len(sent) < 60_000
    assert "expire the cache after a minute" in host.contents()[0]


@pytest.mark.parametrize(
    ("said", "message"),
    [
        ("<think>\nhm\n</think>\n\nAdd retry to uploads", "Add retry to uploads"),
        ("Hm.\n</think>\nAdd retry to uploads", "Add retry to uploads"),
        ("<Reasoning>Cut off in the", ""),
        ("Strip <think> and </think> from answers", "Strip <think> and </think> from answers"),
    ],
)
def test_reasoning_is_no_part_of_a_commit_summary(host, upstream, said, message):
    upstream.answer = lambda exchange: exchange.send(mock.completion(said))
    answer = act(host, "summarize-commit", diff=DIFF)
    assert (answer["content"], answer["message"]["content"]) == (message, said)
    assert [each["content"] for each in answer["captured"]] == [f"Completed: {message}"] * bool(message)


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ({"error": {"message": f"Bad key {mock.KEY}"}}, 401, r"401: .*Bad key \[upstream key\]"),
        (b"<html>", 200, "not a chat completion"),
        ({"choices": []}, 200, "not a chat completion"),
    ],
)
def test_a_failed_chat_says_why_and_captures_nothing(host, upstream, body, status, message):
    upstream.answer = lambda exchange: exchange.send(body, status)
    with refused("unavailable", message):
        act(host, "chat", message="From now on, always use pnpm instead of npm.")
    assert host.contents() == []


@pytest.mark.parametrize(
    ("action", "params", "kind"),
    [
        ("chat", {}, -32602),
        ("chat", {"message": "Hello", "options": {"stream": True}}, -32602),
        ("chat", {"message": "Hello", "memoryScope": "user:other"}, "forbidden"),
        ("summarize-commit", {"diff": "\n"}, -32602),
    ],
)
def test_a_bad_request_never_reaches_the_upstream(host, upstream, action, params, kind):
    with refused(kind):
        act(host, action, **params)
    assert upstream.seen == []


def test_with_no_upstream_they_say_how_to_set_one(daemon):
    for action, params in (("chat", {"message": "Hello"}), ("summarize-commit", {"diff": DIFF})):
        with refused("unavailable", r"`upstream = .* under \[proxy\] in .*config.toml"):
            act(daemon.connect("app"), action, **params)
