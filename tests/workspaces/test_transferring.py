import asyncio

import pytest

from memoryd.config import Config
from memoryd.core import Core
from memoryd.errors import Conflict, Storage
from memoryd.home import Home
from memoryd.store.database import Store
from memoryd.workspaces import transferring
from memoryd.workspaces.opening import Workspaces


@pytest.fixture
async def core(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMORYD_AUTO_PREPARE", "0")
    monkeypatch.setenv("MEMORYD_MODELS", str(tmp_path / "models"))
    home = Home(tmp_path / "home")
    home.create()
    core = Core(home, Config(), Store(home.database), [Workspaces])
    core.start()
    yield core
    await core.close()


async def test_workspace_files_are_written_merged_listed_and_removed(core):
    def work():
        revision = transferring.write(core, "user:a", "novel", "- First\n")
        transferring.merge(core, "user:a", "novel", "- Second\n")
        with pytest.raises(Conflict):
            transferring.write(core, "user:a", "novel", "- Stale\n", revision)
        (file,) = transferring.files_of(core, "user:a")
        assert (file.project, file.read().text) == ("novel", "- First\n- Second\n")
        assert transferring.files_of(core, "user:b") == []
        transferring.remove(core, "user:a", "novel")
        assert not file.path.parent.exists()

    await asyncio.to_thread(work)


@pytest.mark.parametrize("bring", [transferring.write, transferring.merge])
async def test_a_wrapped_secret_stays_out_of_a_file_that_is_brought_in(core, bring):
    await asyncio.to_thread(bring, core, "user:a", "novel", "- The staging password is\n  Zq8Lm2Np4Rv1 until March\n")
    (file,) = transferring.files_of(core, "user:a")
    assert file.read().text == "- The staging password is\n  [REDACTED] until March\n"


async def test_a_file_that_is_out_of_reach_is_not_taken_for_gone(core):
    await asyncio.to_thread(transferring.write, core, "user:a", "novel", "- First\n")
    (file,) = transferring.files_of(core, "user:a")
    file.path.unlink()
    file.path.symlink_to(file.path)
    with pytest.raises(Storage, match="cannot reach the workspace file"):
        transferring.files_of(core, "user:a")
