"""Memory joins the user's last message, from the client's own partition, and the rest of the prompt keeps its bytes."""

import json

import pytest

from tests.harness import repository
from tests.web.plain import fetch

RULE = "Always use pnpm, never npm, to install packages"
ASKED = "Should I install packages with npm or pnpm?"
EARLIER = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "Hello"},
    {"role": "assistant", "content": "Hello."},
]
TOOL_ROUND = [
    {"role": "assistant", "tool_calls": [{"id": "t", "type": "function", "function": {"name": "a", "arguments": ""}}]},
    {"role": "tool", "tool_call_id": "t", "content": "done"},
]


def send(api, upstream, *after, asked=ASKED):
    api.chat.completions.create(model="small", messages=[*EARLIER, {"role": "user", "content": asked}, *after])
    return upstream.seen[-1].json["messages"]


def test_only_the_last_user_message_changes(api, upstream, host):
    host.add(RULE)
    *earlier, last = send(api, upstream)
    assert earlier == EARLIER
    assert last["content"].startswith(f"{ASKED}\n\n<memoryd-context>") and RULE in last["content"]


def test_unknown_fields_keep_their_bytes(access, upstream, host):
    host.add(RULE)
    odd = b'{"z": 1.10, "a": 123456789012345678901234567890}'
    body = b'{"novel": %b, "messages": [{"role": "user", "extra": %b, "content": "%b"}]}' % (odd, odd, ASKED.encode())
    fetch(f"{access['baseUrl']}/chat/completions", access["token"], body)
    assert upstream.seen[0].body.count(odd) == 2 and RULE.encode() in upstream.seen[0].body


@pytest.mark.parametrize("cut", ["\ud83d", "\ude00\ud83d", "\ud83d😀", "\\ud83d", "\\\ud83d"], ids=ascii)
def test_half_an_emoji_passes_and_does_not_keep_memory_out(access, upstream, host, cut):
    host.add(RULE)
    earlier = {"role": "system", "content": cut}
    body = {"user": cut, "messages": [earlier, {"role": "user", "content": ASKED + cut}]}
    fetch(f"{access['baseUrl']}/chat/completions", access["token"], body)
    seen = upstream.seen[0].json
    first, last = seen["messages"]
    assert (seen["user"], first) == (cut, earlier)
    assert last["content"].startswith(f"{ASKED}{cut}\n\n") and RULE in last["content"]


@pytest.mark.parametrize("layout", ["{asked}\n{pasted}", "{pasted}\n{asked}"])
def test_a_question_is_found_beside_pasted_matter(api, upstream, host, layout):
    host.add(RULE)
    asked = layout.format(asked=ASKED, pasted="warning: unused variable in line 12\n" * 20_000)
    content = send(api, upstream, asked=asked)[-1]["content"]
    assert content.startswith(asked) and RULE in content[len(asked) :]


def test_a_message_in_parts_gets_a_part(api, upstream, host):
    host.add(RULE)
    parts = [{"type": "text", "text": ASKED}, {"type": "image_url", "image_url": {"url": "data:,"}}]
    *kept, added = send(api, upstream, asked=parts)[-1]["content"]
    assert kept == parts and added["type"] == "text" and RULE in added["text"]


@pytest.mark.parametrize("input", [ASKED, [{"role": "user", "content": [{"type": "input_text", "text": ASKED}]}]])
def test_responses(api, upstream, host, input):
    host.add(RULE)
    upstream.answer = lambda exchange: exchange.send({"id": "r1", "object": "response", "output": []})
    assert api.responses.create(model="small", instructions="Be brief.", input=input).id == "r1"
    seen = upstream.seen[0].json
    added = seen["input"] if isinstance(input, str) else seen["input"][0]["content"][1]["text"]
    assert seen["instructions"] == "Be brief." and RULE in added


def test_tool_rounds_share_their_prefix_until_something_is_erased(api, upstream, host, owner, client_id):
    id = host.add(RULE)
    first = send(api, upstream)
    host.add("Install packages with pnpm and a frozen lockfile, not npm")
    assert send(api, upstream, *TOOL_ROUND) == [*first, *TOOL_ROUND]
    owner.call("agent_memory_delete", id=id, memoryScope=f"host:{client_id}")
    assert RULE not in json.dumps(send(api, upstream, *TOOL_ROUND))


def test_nothing_is_added_when_nothing_is_relevant_or_it_is_there_already(api, upstream, host):
    host.add(RULE)
    for asked in ("Write a haiku about autumn rain", send(api, upstream)[-1]["content"]):
        assert send(api, upstream, asked=asked)[-1]["content"] == asked


def test_the_partition_is_the_clients_binding_at_each_request(api, upstream, owner, client_id):
    domain = owner.call("private_domain_create", name=client_id)
    owner.add(RULE, memoryScope=domain["memoryScope"])
    for binding, is_injected in ((None, False), (domain["id"], True), (None, False)):
        owner.call("host_bridge_bind", clientId=client_id, binding=binding)
        assert (RULE in json.dumps(send(api, upstream, *TOOL_ROUND))) == is_injected


def test_a_projects_memories_go_only_to_a_token_for_that_folder(upstream, host, owner, client_id, tmp_path):
    root = str(repository(tmp_path))
    host.add(RULE, root=root)
    for roots in ([], [root]):
        access = owner.call("host_bridge_token", clientId=client_id, roots=roots)
        fetch(f"{access['baseUrl']}/responses", access["token"], {"input": ASKED})
        assert (RULE in upstream.seen[-1].json["input"]) == bool(roots)
