"""Sync with a real S3 server on loopback."""

import socket

from tests.bucket import KEY, SECRET, needs_bucket
from tests.harness import refused

pytestmark = needs_bucket


def test_a_new_machine_is_restored_from_a_bucket_and_finds_by_meaning(bucket, make_daemon):
    endpoint = bucket.config["endpoint"]
    old, new = make_daemon(), make_daemon(model=True)
    a = old.connect()
    a.add("The cat sleeps on the sofa"), a.add("Deploys go out on Fridays"), a.add("doomed", id="x")
    old.env |= {"AWS_ACCESS_KEY_ID": KEY, "AWS_SECRET_ACCESS_KEY": SECRET, "AWS_ENDPOINT_URL_S3": endpoint}
    user = old.json("sync", "setup", "s3://memories/team a/")["userId"]
    assert old.json("sync")["pushed"] == 3

    # What the daemon inherits must make no difference.
    new.env |= {"AWS_ENDPOINT_URL_S3": f"{endpoint}/wrong", "AWS_SESSION_TOKEN": "stale", "AWS_SKIP_SIGNATURE": "true"}
    b = new.connect()
    access = {"endpoint": endpoint, "accessKeyId": KEY, "secretAccessKey": SECRET}
    assert b.call("agent_memory_sync_setup", remote="s3://memories/team a", **access)["userId"] == user
    assert b.call("agent_memory_sync", direction="pull")["pulled"] == 3
    b.call("agent_memory_prepare_embedding")
    b.await_vectors()
    assert b.find("when do we release")[0] == "Deploys go out on Fridays"

    b.call("agent_memory_delete", id="x")
    b.call("agent_memory_sync")
    assert a.call("agent_memory_sync")["pulled"] == 1 and len(a.contents()) == 2
    names = [each["path"] for each in bucket.list("team a").collect()]
    assert f"team a/desktop/{user}/memory/meta.json" in names
    assert not any(b"doomed" in bytes(bucket.get(name).bytes()) for name in names)
    status = b.call("agent_memory_sync_status")
    assert status["meta"]["totalMemories"] == 2 and KEY not in str(status) and SECRET not in str(status)
    assert new.files_holding(SECRET) == new.files_holding(KEY) == ["sync.json"]


def test_errors_name_their_cause_and_no_credential(bucket, make_daemon):
    endpoint = bucket.config["endpoint"]
    daemon = make_daemon(config=f'[sync]\nremote = "s3://memories/errors"\nendpoint = "{endpoint}"\n')
    daemon.env |= {"AWS_ACCESS_KEY_ID": KEY, "AWS_SECRET_ACCESS_KEY": SECRET}
    owner = daemon.connect()
    owner.call("agent_memory_login", userId="al")
    with refused("unavailable", "needs an access key"):
        owner.call("agent_memory_sync")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for kind, cause, changed in [
            ("forbidden", "refused the access key", {"secretAccessKey": f"{SECRET}-wrong"}),
            ("unavailable", "does not exist", {"remote": "s3://absent"}),
            ("unavailable", "cannot be reached", {"endpoint": f"http://127.0.0.1:{deaf.getsockname()[1]}"}),
            (-32602, "no credentials", {"endpoint": endpoint.replace("//", f"//{KEY}:{SECRET}@")}),
        ]:
            given = {"remote": "s3://memories", "endpoint": endpoint, "accessKeyId": KEY, "secretAccessKey": SECRET}
            with refused(kind, cause) as caught:
                owner.call("agent_memory_sync_setup", **given | changed)
            assert KEY not in str(caught.value) and SECRET not in str(caught.value)
    assert daemon.files_holding(SECRET) == daemon.files_holding(KEY) == []
