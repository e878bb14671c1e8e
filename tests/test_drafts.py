"""What a killed writer leaves is removed, and nothing else."""

import subprocess
import sys

from memoryd import drafts
from tests.harness import repository, until

KILLED = """
import os, pathlib, sys
from memoryd import drafts
with drafts.beside(pathlib.Path(sys.argv[1], "any")) as draft:
    draft.write_text("half written")
    os._exit(0)
"""


def leave_draft(folder):
    subprocess.run([sys.executable, "-c", KILLED, folder], check=True)
    (left,) = folder.glob(".memoryd-*")
    return left


def test_the_daemon_removes_them_wherever_it_writes(daemon, tmp_path):
    app, out = repository(tmp_path / "app"), tmp_path / "out"
    daemon.connect().call("project_memory_open", root=str(app))
    daemon.stop()
    out.mkdir()
    (daemon.home / "spool").mkdir(exist_ok=True)
    left = [leave_draft(folder) for folder in (app, out, daemon.home, daemon.home / "spool")]
    owner = daemon.connect()
    owner.call("agent_memory_export", path=str(out / "all.jsonl"))
    until(lambda: not any(path.exists() for path in left))
    assert [path.name for path in out.iterdir()] == ["all.jsonl"]


def test_a_living_writers_draft_and_other_files_stay(tmp_path):
    other = tmp_path / ".memoryd-notes.tmp"
    other.touch()
    with drafts.replacing(tmp_path / "file") as draft:
        draft.write_text("new")
        drafts.sweep(tmp_path)
    assert (tmp_path / "file").read_text() == "new" and other.exists()
