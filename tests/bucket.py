"""A real S3 server on loopback: SeaweedFS. Mark a test that uses it with `needs_bucket`."""

import json
import socket
import subprocess
import urllib.request
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from obstore.exceptions import BaseError
from obstore.store import S3Store

from tests.harness import needs_program, until

needs_bucket = needs_program("weed")

KEY, SECRET = "AKTESTKEYID", "test-secret-of-the-bucket"
PORTS = [f"{server}.port{kind}" for server in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]


@pytest.fixture(scope="session")
def bucket(tmp_path_factory):
    """A store for the bucket `memories`, whose `config` has the endpoint. Each test keeps to a prefix of its own."""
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
            # The server makes these whatever it is told.
            for name in ("master", "volume", "filer", "s3"):
                Path(f"/tmp/seaweedfs-{name}-grpc-{ports[f'{name}.port.grpc']}.sock").unlink(missing_ok=True)
