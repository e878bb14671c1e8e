import json
import signal

import pytest

from tests.editor.buffers import Buffer

SAVED = "# Shop 🚀\n\n## Preferences\n\n- Saved rule\n"
TYPED = SAVED.replace("Shop 🚀\n", "Shop 🚀\n\nTyped, not saved.\n")


@pytest.fixture
def buffer(keyword_daemon, root):
    (root / "AGENTS.md").write_text(SAVED)
    buffer = Buffer(keyword_daemon.connect(), root / "AGENTS.md", SAVED)
    buffer.diagnostics()
    return buffer


def take_edits_until_it_has(buffer, root):
    """In the end the buffer is the file, plus what was typed."""
    while buffer.text.replace("\nTyped, not saved.\n", "") != (root / "AGENTS.md").read_text():
        buffer.answer(buffer.next_edit())
    assert "Typed, not saved." in buffer.text


def test_every_kind_of_write_reaches_both_the_disk_and_the_buffer(buffer, project, root):
    buffer.type(TYPED)
    first = project.append("First rule")
    take_edits_until_it_has(buffer, root)
    second = project.append("Second rule")
    project("update_entry", id=first["id"], content="Changed rule")
    project("update_workflow", step="Launch", status="pending")
    project("update_workflow", step="Launch", status="completed")
    project("remove_entry", id=second["id"])
    take_edits_until_it_has(buffer, root)


def test_an_edit_that_crosses_typing_is_sent_again(buffer, project, root):
    buffer.type(SAVED + "\nDraft\n")
    project.append("New rule")
    request = buffer.next_edit()
    buffer.type(TYPED)
    buffer.answer(request)
    take_edits_until_it_has(buffer, root)


def test_an_unchanged_buffer_is_left_alone_until_it_is_typed_into(buffer, project, root):
    project.append("Reloaded rule")
    buffer.type((root / "AGENTS.md").read_text())
    project.append("Missed rule")
    buffer.diagnostics()
    assert "applyEdit" not in str(buffer.wire.heard)
    buffer.type(buffer.text.replace("Shop 🚀\n", "Shop 🚀\n\nTyped, not saved.\n"))
    take_edits_until_it_has(buffer, root)


def test_the_target_of_a_symlink_counts_too(keyword_daemon, project, root):
    (root / "CLAUDE.md").write_text(SAVED)
    (root / "AGENTS.md").symlink_to("CLAUDE.md")
    buffer = Buffer(keyword_daemon.connect(), root / "CLAUDE.md", SAVED)
    buffer.type(TYPED)
    project.append("New rule")
    take_edits_until_it_has(buffer, root)


def test_an_editor_that_takes_no_edits_is_warned(keyword_daemon, project, root):
    buffer = Buffer(keyword_daemon.connect(), root / "AGENTS.md", "", capabilities={})
    buffer.type(TYPED)
    project.append("New rule")
    assert "changed on disk" in buffer.wire.notification("window/showMessage")["message"]


@pytest.mark.parametrize("types_first", [True, False])
def test_several_writes_to_one_entry_leave_only_the_last(buffer, project, root, types_first):
    if types_first:
        buffer.type(TYPED)
    for status in ("pending", "in_progress", "completed"):
        project("update_workflow", step="Launch", status=status)
    project("update_entry", id=project.append("Draft")["id"], content="Final")
    buffer.type(TYPED)
    take_edits_until_it_has(buffer, root)


@pytest.mark.parametrize("types_first", [True, False])
def test_a_write_that_the_editors_daemon_never_saw_reaches_the_buffer(daemon, root, types_first):
    (root / "AGENTS.md").write_text(SAVED)
    buffer = Buffer(daemon.stdio(), root / "AGENTS.md", SAVED)
    buffer.type(TYPED if types_first else SAVED)
    buffer.wire.process.send_signal(signal.SIGSTOP)
    daemon.kill()
    entry = {"root": str(root), "section": "preferences", "content": "New rule"}
    daemon.run("call", "project_memory_append_entry", json.dumps(entry))
    buffer.wire.process.send_signal(signal.SIGCONT)
    buffer.wire.answer(buffer.wire.request("agent_memory_whoami"))
    buffer.type(TYPED)
    take_edits_until_it_has(buffer, root)
    assert "$/memoryd/base" not in str(buffer.wire.heard)


def test_pruning_spares_a_line_that_was_never_saved(buffer, project):
    project("append_entry", section="Log", content="Old", timestamp="2020-01-01T00:00:00Z")
    buffer.type(TYPED)
    buffer.answer(buffer.next_edit())
    buffer.type(buffer.text + "- 2020-06-02: Mine\n")
    project("prune", olderThan="2021-01-01T00:00:00Z", sections=["Log"])
    buffer.answer(buffer.next_edit())
    assert "Old" not in buffer.text and "Mine" in buffer.text


def test_a_line_that_both_changed_gets_a_warning(buffer, project):
    (entry,) = [entry for section in project("get")["sections"] for entry in section["entries"]]
    buffer.type(SAVED.replace("Saved rule", "My rule"))
    project("update_entry", id=entry["id"], content="Their rule")
    assert "Saving keeps yours" in buffer.wire.notification("window/showMessage")["message"]
    project.append("New rule")
    buffer.answer(buffer.next_edit())
    assert "My rule" in buffer.text and "New rule" in buffer.text and "Their rule" not in buffer.text


@pytest.mark.parametrize("broken", [rb"\ud83d", rb"\uDE80", b"\xff"])
def test_a_buffer_with_half_a_character_still_counts_as_changed(buffer, project, broken):
    buffer.text, buffer.version = "\ufffd 🚀 \\ud83d\n" + SAVED, 2
    params = {"textDocument": {"uri": buffer.uri, "version": 2}, "contentChanges": [{"text": buffer.text}]}
    message = json.dumps({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": params})
    buffer.wire.send(message.encode().replace(rb"\ufffd", broken))
    project.append("New rule")
    buffer.answer(buffer.next_edit())
    assert buffer.text.startswith("\ufffd 🚀 \\ud83d\n") and "New rule" in buffer.text
