"""What `agent_memory_context` gives, and when it stays silent."""


def test_a_relevant_memory_comes_dated_and_fenced(owner):
    id = owner.add("Deploy with the canary script.", createdAt="2026-03-04T10:00:00Z")
    found = owner.call("agent_memory_context", query="canary deploy")
    lines = found["text"].splitlines()
    assert (lines[0], lines[-1], found["ids"]) == ("<memoryd-context>", "</memoryd-context>", [id])
    assert lines[-2] == "- [2026-03-04] Deploy with the canary script."
    assert owner.call("agent_memory_context", query="buttermilk pancakes") == {"text": "", "ids": []}
