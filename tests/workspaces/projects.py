"""A connection with a project in mind, and a daemon that a module's tests share."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.harness import Daemon, until


class Project:
    def __init__(self, wire, **place):
        self.wire, self.place = wire, place

    def __call__(self, verb, **params):
        return self.wire.call(f"project_memory_{verb}", **self.place | params)

    @property
    def path(self):
        return Path(self("open")["path"])

    def append(self, content, section="preferences", **fields):
        return self("append_entry", section=section, content=content, **fields)

    def entries(self):
        return [entry["content"] for section in self("get")["sections"] for entry in section["entries"]]

    def hits(self, query):
        return self.wire.call("agent_memory_search", query=query, **self.place)["results"]

    def find(self, query):
        return sorted(hit["content"] for hit in self.hits(query))

    def comes_to_find(self, query, *contents):
        """Search alone never reads the file, so this waits for the watcher."""
        until(lambda: self.find(query) == sorted(contents), 20)


@contextmanager
def scratch_daemon():
    with tempfile.TemporaryDirectory(prefix="memoryd-") as folder:
        daemon = Daemon(Path(folder).resolve() / "home", Path(folder) / "models")
        try:
            yield daemon
        finally:
            daemon.close()
