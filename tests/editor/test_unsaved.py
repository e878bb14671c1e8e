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
