"""The texts and queries that every system is given. All are distinct, since the systems drop or cache repeats."""

from typing import Any

from scripts.benchmarks import latency, rig

Memory = dict[str, Any]

SMALL, LARGE = 1000, 5900
CONVERSATIONS = [f"locomo-{number}" for number in range(1, 6)]
RECALL_SETS = [*CONVERSATIONS, "cmrc", "developer"]

# These share no word, so only a model can find the one by the other.
PARAPHRASE, ANSWER = "faulty cappuccino appliance", "Our espresso machine keeps leaking."


def memories(count: int) -> list[Memory]:
    """LoCoMo's turns, and then lines of real instruction files."""
    turns = [turn["content"] for name in CONVERSATIONS for turn in rig.recall_set(name)["memories"]]
    files = sorted(rig.data("agents-md").glob("*.md"))
    lines = [" ".join(line.split()) for file in files for line in file.read_text("utf-8-sig").splitlines()]
    texts = list(dict.fromkeys(text.strip() for text in turns + [line for line in lines if 50 <= len(line) <= 400]))
    assert len(texts) >= count
    return from_texts(texts[:count])


def from_texts(texts: list[str]) -> list[Memory]:
    return [{"id": f"t{number}", "content": text} for number, text in enumerate(texts)]


def queries() -> list[str]:
    return latency.questions()


def statements() -> list[str]:
    """What an agent would write down about a project."""
    return [each["content"] for each in rig.recall_set("developer")["memories"]]
