import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from memoryd.document import MAX_BYTES, Change, append_entry, edit, parse, read
from memoryd.errors import Conflict, Forbidden, Limit, Storage
from tests.document.samples import WHEN, entries

NOTE = b"\n## Notes\n\n- 2025-03-04 09:15: new\n"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "project").mkdir()
    return tmp_path / "project" / "AGENTS.md"


def note(text):
    return append_entry(text, "Notes", "new", timestamp=WHEN)


def test_a_missing_file_is_empty_until_it_is_written(path):
    assert not read(path, within=path.parent).exists
    _, revision = edit(path, note, within=path.parent)
    assert read(path, within=path.parent).revision == revision
    assert os.listdir(path.parent) == ["AGENTS.md"]


def test_bom_permissions_and_symlink_stay(path):
    target = path.with_name("CLAUDE.md")
    target.write_bytes(b"\xef\xbb\xbf# A\n")
    target.chmod(0o640)
    os.utime(target, (0, 0))
    path.symlink_to("CLAUDE.md")
    edit(path, note, within=path.parent)
    assert path.is_symlink()
    assert target.read_bytes() == b"\xef\xbb\xbf# A\n" + NOTE
    assert target.stat().st_mode & 0o777 == 0o640
    assert target.stat().st_mtime > 0


@pytest.mark.parametrize("link", ["../outside.md", ".git/config"])
def test_a_symlink_out_of_the_project_needs_leave(path, link):
    (path.parent / ".git").mkdir()
    (path.parent / link).write_text("# A\n")
    path.symlink_to(link)
    with pytest.raises(Forbidden):
        read(path, within=path.parent)
    with pytest.raises(Forbidden):
        edit(path, note, within=path.parent)
    edit(path, note, within=None)
    assert path.read_bytes() == b"# A\n" + NOTE


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        ("# A\n用户".encode("gbk"), r"not UTF-8 \(line 2\)"),
        ("# A\n".encode("utf-16-le"), "not UTF-8"),
        (b"# A\r\n<<<<<<< HEAD\r\na\r\n=======\r\nb\r\n>>>>>>> main\r\n", "merge-conflict marker on line 2"),
    ],
)
def test_a_damaged_file_is_never_written(path, data, reason):
    path.write_bytes(data)
    with pytest.raises(Conflict, match=reason):
        edit(path, note, within=path.parent)
    assert path.read_bytes() == data


def test_an_outside_save_is_kept(path):
    path.write_text("# A\n")

    def change(text):
        if text == "# A\n":
            path.write_text("# B\n")
        return note(text)

    stale = read(path, within=path.parent).revision
    edit(path, change, within=path.parent)
    assert path.read_bytes() == b"# B\n" + NOTE
    assert os.listdir(path.parent) == ["AGENTS.md"]
    with pytest.raises(Conflict, match="changed since"):
        edit(path, note, within=path.parent, revision=stale)


def test_a_file_that_never_settles_is_a_conflict(path):
    def change(text):
        path.write_text(text + "more\n")
        return note(text)

    with pytest.raises(Conflict, match="keeps changing"):
        edit(path, change, within=path.parent)


def test_writers_take_turns(path):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: edit(path, note, within=path.parent), range(24)))
    assert len(entries(parse(path.read_text()))) == 24


def test_the_size_limit(path):
    path.write_bytes(b"a" * MAX_BYTES)
    with pytest.raises(Limit, match="grow"):
        edit(path, lambda text: Change(text + "a", []), within=path.parent)
    path.write_bytes(b"a" * (MAX_BYTES + 1))
    with pytest.raises(Limit):
        read(path, within=path.parent)


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo, lambda path: path.symlink_to(path.name)])
def test_what_is_no_file_is_a_storage_error(path, make):
    make(path)
    with pytest.raises(Storage, match=r"AGENTS\.md"):
        read(path, within=path.parent)
