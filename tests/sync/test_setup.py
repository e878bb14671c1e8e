"""Setting up, the status, the timer and the CLI."""

import stat

from tests.harness import refused, until


def test_someone_with_no_account_sets_up_two_machines(make_daemon, tmp_path):
    first, second = make_daemon(), make_daemon()
    a, b = first.connect(), second.connect()
    a.add("from the first"), b.add("from the second")
    a.call("private_domain_create", name="Diary")
    assert "sync setup" in first.run("sync", code=7).stderr

    made = first.json("sync", "setup", "My Drive/#1", cwd=tmp_path)
    joined = second.json("sync", "setup", tmp_path / "My Drive" / "#1")
    assert (made["adopted"], made["migrated"], joined["adopted"], joined["userId"]) == (False, 1, True, made["userId"])
    assert stat.S_IMODE((first.home / "sync.json").stat().st_mode) == 0o600
    assert first.run("sync", "--dry-run").stdout.startswith("Preview: 1 pushed, 0 pulled")
    assert a.call("agent_memory_sync_status")["lastSync"] is None
    assert first.json("sync", "--push")["pushed"] == 1

    b.call("agent_memory_sync_setup", remote=joined["remote"], intervalMinutes=0.002)
    until(lambda: a.call("agent_memory_sync")["pulled"])
    until(lambda: len(b.contents()) == 2)
    assert [each["name"] for each in b.call("private_domain_list")["domains"]] == ["Diary"]
    assert second.json("sync", "forget")["remote"] is None

    first.stop()
    status = first.json("sync", "status")
    assert (status["remote"], status["meta"]["totalMemories"], status["lastError"]) == (made["remote"], 2, None)
    (tmp_path / "My Drive").rename(tmp_path / "unplugged")
    first.run("sync", code=7)
    assert "connect its drive" in first.run("sync", "status").stdout


def test_a_remote_with_several_users_asks_which(owner, tmp_path):
    for user in ("al", "bo"):
        (tmp_path / "desktop" / user).mkdir(parents=True)
    with refused("conflict", "al, bo"):
        owner.call("agent_memory_sync_setup", remote=tmp_path.as_uri())
    assert owner.call("agent_memory_sync_status")["userId"] is None
    done = owner.call("agent_memory_sync_setup", remote=tmp_path.as_uri(), userId="bo")
    assert (done["memoryScope"], done["otherUsers"]) == ("user:bo", ["al"])


def test_the_timer_keeps_the_daemon_running_with_no_client(make_daemon, tmp_path):
    config = f'[daemon]\nidle_minutes = 0.005\n[sync]\nremote = "{tmp_path.as_uri()}"\ninterval_minutes = 0.005\n'
    make_daemon(config=config).run("login", "al")
    meta = tmp_path / "desktop" / "al" / "memory" / "meta.json"
    for _ in range(5):
        until(meta.exists)
        meta.unlink()
