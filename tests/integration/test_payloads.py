"""What a program wrote into a message is left out, and what the user wrote is not."""

import pytest

from memoryd.integration.payloads import sendable


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Rename <command-palette>. Use tabs.", None),
        ("<bash-prompt> and </ide_panel> and <system-reminder> are tags.", None),
        ("Fix <command-bar>.<system-reminder>a <command-name>b</command-name></system-reminder>", "Fix <command-bar>."),
        ("<command-name>a</command-name>Use <command-args>\nb</command-args>tabs.", "Use tabs."),
    ],
)
def test_only_closed_tags_are_left_out(text, said):
    assert sendable(text) == (said or text)


@pytest.mark.parametrize("heading", ["## My request for Codex:", "## My request:"])
def test_the_editors_context_above_a_request_is_left_out(heading):
    prompt = f"# Context from my IDE setup:\n\n## Open tabs:\n- a.py: a.py\n\n{heading}\nAlways use tabs.\n"
    assert sendable(prompt) == "Always use tabs."
