"""Sync with a real S3 server on loopback."""

import json
import socket
import subprocess
import urllib.request
from contextlib import ExitStack, suppress

import pytest
from obstore.exceptions import BaseError
from obstore.store import S3Store

from tests.harness import needs_program, refused, until

pytestmark = needs_program("weed")

KEY, SECRET = "AKTESTKEYID", "test-secret-of-the-bucket"
PORTS = [f"{server}.port{kind}" for server in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]


@pytest.fixture(scope="module")
def bucket(tmp_path_factory):
    folder = tmp_path_factory.mktemp("weed")
    with ExitStack() as stack:
        ports = {name: stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for name in PORTS}
    identity = {"name": "test", "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    options = ports | {
        "dir": folder,
        "ip": "127.0.0.1",
        "ip.bind": "127.0.0.1",
        "master.telemetry": "false",
        "master.peers": "none",
        "master.volumeSizeLimitMB": 16,
        "volume.max": 32,
        "volume.minFreeSpace": 0,
        "filer.localSocket": "filer.sock",
        "s3.localSocket": "s3.sock",
        "s3.config": "s3.json",
        "s3.port.iceberg": 0,
    }
    command = ["weed", "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    store = S3Store(
        "memories",
        config={"endpoint": endpoint, "access_key_id": KEY, "secret_access_key": SECRET},
        client_options={"allow_http": True},
        retry_config={"max_retries": 0},
    )

    def is_ready():
        assert server.poll() is None, (folder / "log").read_text()
        with suppress(OSError):
            make_bucket = f"http://127.0.0.1:{ports['filer.port']}/buckets/memories/"
            urllib.request.urlopen(urllib.request.Request(make_bucket, method="POST")).close()
        with suppress(OSError, BaseError):
            return store.put("ready", b"yes")

    with (folder / "log").open("w") as log, subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as server:
        try:
            until(is_ready)
            yield store
        finally:
            server.kill()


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
