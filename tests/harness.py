"""Drives the real daemon from outside, with plain JSON and none of the server's types."""

import json
import os
import select
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from memoryd import system

MEMORYD = [sys.executable, "-m", "memoryd"]
PATIENCE = 60


class Failure(Exception):
    """An error answer. `kind` is `data.kind`, or the code if there is none."""

    def __init__(self, error):
        super().__init__(error["message"])
        self.error = error
        self.kind = error.get("data", {}).get("kind", error["code"])


@contextmanager
def refused(kind, match=None):
    with pytest.raises(Failure, match=match) as caught:
        yield caught
    assert caught.value.kind == kind, caught.value.error


def needs_program(name):
    """Skip where a program is missing, except in CI, which must install it."""
    return pytest.mark.skipif(not (shutil.which(name) or os.environ.get("CI")), reason=f"{name} is not installed")


def until(condition, patience=PATIENCE):
    """Wait for a function to return something true, and return that."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
    return value


def is_gone(pid):
    try:
        process = psutil.Process(pid)
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
    except psutil.NoSuchProcess:
        return True


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    done = subprocess.run(["git", *identity, *map(str, arguments)], cwd=folder, check=True, capture_output=True)
    return done.stdout.decode().strip()


def repository(folder, origin=None):
    """A git repository with one commit of its own."""
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "-b", "main")
    git(folder, "commit", "--allow-empty", "-m", os.urandom(8).hex())
    if origin:
        git(folder, "remote", "add", "origin", origin)
    return folder


class Wire:
    """One connection, over a socket or a forwarder's pipes. `heard` holds what arrived and was not yet asked for."""

    def __init__(self, source, write, close, process=None):
        self.heard = []
        self.write, self.close, self.process = write, close, process
        self._source, self._buffer, self._ids = source, b"", 0

    def call(self, method, /, **params):
        answer = self.answer(self.request(method, **params))
        if "error" in answer:
            raise Failure(answer["error"])
        return answer["result"]

    def request(self, method, /, **params):
        self._ids += 1
        self.send({"jsonrpc": "2.0", "id": self._ids, "method": method, "params": params})
        return self._ids

    def notify(self, method, /, **params):
        self.send({"jsonrpc": "2.0", "method": method, "params": params})

    def send(self, message):
        body = message if isinstance(message, bytes) else json.dumps(message, ensure_ascii=False).encode()
        self.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))

    def answer(self, id):
        return self.expect(lambda message: "method" not in message and message["id"] == id)

    def notification(self, method):
        return self.expect(lambda message: message.get("method") == method)["params"]

    def expect(self, wanted):
        """Take the first message, heard or still to come, that the function accepts."""
        for message in self.heard:
            if wanted(message):
                self.heard.remove(message)
                return message
        while not wanted(message := self.receive()):
            self.heard.append(message)
        return message

    def receive(self):
        while b"\r\n\r\n" not in self._buffer:
            self._fill()
        header, _, self._buffer = self._buffer.partition(b"\r\n\r\n")
        length = int(header.split(b":")[1])
        while len(self._buffer) < length:
            self._fill()
        body, self._buffer = self._buffer[:length], self._buffer[length:]
        return json.loads(body)

    def add(self, content, **fields):
        return self.call("agent_memory_index", content=content, **fields)["id"]

    def find(self, query, **fields):
        """The contents of a search's hits."""
        return [hit["content"] for hit in self.call("agent_memory_search", query=query, **fields)["results"]]

    def contents(self, **fields):
        """The contents of a listing, newest first."""
        return [each["content"] for each in self.call("agent_memory_list", limit=1000, **fields)["memories"]]

    def await_vectors(self):
        """Wait until the model is ready and nothing awaits a vector."""
        until(lambda: (status := self.call("agent_memory_embedding_status"))["ready"] and not status["pending"], 240)

    def _fill(self):
        assert select.select([self._source], [], [], PATIENCE)[0], "nothing arrived"
        data = os.read(self._source.fileno(), 1 << 20)
        if not data:
            raise EOFError
        self._buffer += data


class Daemon:
    """A home, and the daemon that its first client starts."""

    def __init__(self, home, models, config=""):
        self.home = Path(home)
        self.env = os.environ | {"MEMORYD_HOME": str(home), "MEMORYD_MODELS": str(models), "MEMORYD_AUTO_PREPARE": "0"}
        self._wires = []
        self._socket = None
        if config:
            self.configure(config)

    def configure(self, config):
        self.home.mkdir(parents=True, exist_ok=True)
        (self.home / "config.toml").write_text(config, encoding="utf-8")

    def run(self, *arguments, input="", cwd="/", code=0):
        """Run the CLI and check its exit code."""
        command = [*MEMORYD, *map(str, arguments)]
        done = subprocess.run(command, input=input, cwd=cwd, env=self.env, capture_output=True, encoding="utf-8")
        assert done.returncode == code, done.stdout + done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def connect(self, client=None, **registration):
        """A connection to the socket: the owner's, or a registered client's."""
        link = socket.socket(socket.AF_UNIX)
        if not self._socket or link.connect_ex(self._socket):
            self._socket = self.run("socket").stdout.removesuffix("\n")
            link.close()
            link = socket.socket(socket.AF_UNIX)
            link.connect(self._socket)
        wire = Wire(link, link.sendall, link.close)
        self._wires.append(wire)
        if client:
            wire.call("host_bridge_register", clientId=client, **registration)
        return wire

    def stdio(self, *arguments):
        """A connection through `memoryd lsp`."""
        process = subprocess.Popen([*MEMORYD, "lsp", *arguments], env=self.env, stdin=-1, stdout=-1)

        def write(data):
            process.stdin.write(data)
            process.stdin.flush()

        def close():
            process.kill()
            with suppress(OSError), process:
                pass

        self._wires.append(Wire(process.stdout, write, close, process))
        return self._wires[-1]

    @property
    def pid(self):
        """The daemon's process, or None if it is not running."""
        with suppress(OSError, ValueError):
            pid = json.loads((self.home / "daemon.json").read_text())["pid"]
            return None if is_gone(pid) else pid

    def kill(self, number=signal.SIGKILL):
        if pid := self.pid:
            with suppress(ProcessLookupError):
                os.kill(pid, number)
            until(lambda: is_gone(pid))
            # A program that the daemon was just starting holds the socket a little longer, and answers nobody.
            until(lambda: self._listener() != pid)

    def _listener(self):
        """The process that bound the socket, if that still takes connections."""
        with socket.socket(socket.AF_UNIX) as link:
            is_closed = link.connect_ex(str(system.socket_path(self.home.resolve())))
            return None if is_closed else system.peer_pid(link)

    def stop(self):
        self.kill(signal.SIGTERM)

    def files_holding(self, text):
        """The names of the files in the home that hold this text or these bytes."""
        wanted = text if isinstance(text, bytes) else text.encode()
        return [path.name for path in self.home.rglob("*") if path.is_file() and wanted in path.read_bytes()]

    def close(self):
        for wire in self._wires:
            wire.close()
        self.kill()
