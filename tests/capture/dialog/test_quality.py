"""Precision and recall on the evaluation data, none of which is in the training set."""

import json

import pytest

from memoryd.capture.dialog import extract
from tests.data import DATA, needs_data

pytestmark = needs_data


def rows(name):
    return [json.loads(line) for line in (DATA / "capture" / name).read_text(encoding="utf-8").splitlines()]


def is_kept(row, model):
    return any(each.confidence >= 0.5 for each in extract(row["text"], row.get("role", "user"), "coding", model))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_messages_are_kept_precisely_and_few_are_missed(any_model, language):
    messages = [row for row in rows("messages.jsonl") if row["lang"] == language]
    kept = [row["keep"] for row in messages if is_kept(row, any_model)]
    assert sum(kept) / len(kept) >= 0.90
    assert sum(kept) / sum(row["keep"] for row in messages) >= 0.80


@pytest.mark.parametrize("name", ["prompts-coding.jsonl", "prompts-chinese.jsonl"])
def test_real_one_off_prompts_are_left(any_model, name):
    prompts = rows(name)
    assert sum(is_kept(row, any_model) for row in prompts) / len(prompts) <= 0.05
