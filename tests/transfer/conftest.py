import json

import pytest


@pytest.fixture
def load(wire, tmp_path):
    """Imports text, bytes or a list of records into the test's partition."""

    def load(source, name="source.jsonl", **params):
        if isinstance(source, list):
            source = "".join((each if isinstance(each, str) else json.dumps(each)) + "\n" for each in source)
        (tmp_path / name).write_bytes(source if isinstance(source, bytes) else source.encode())
        return wire.call("agent_memory_import", path=str(tmp_path / name), **params)

    return load
