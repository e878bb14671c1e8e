"""What the proxy adds to the time until the first token, with and without injection.

The upstream is a server on loopback that answers at once. Each figure is the time through the proxy less the median
time of the same request sent straight there, over a connection that is kept open.
"""

import http.client
import json
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from scripts.benchmarks import rig

_MEMORIES = 5000
_REQUESTS = 200
_WARM_UP = 10
_EVENTS = b'data: {"choices": [{"index": 0, "delta": {"content": "Hi"}}]}\n\ndata: [DONE]\n\n'
_TOPICS = ("billing", "search", "login", "export", "cache", "mail", "upload", "reports")
_PASTED = "Traceback (most recent call last): the worker lost its connection while it read the queue. " * 40


def run() -> None:
    rows = []
    with _upstream() as direct:
        for inject in (False, True):
            config = f'[proxy]\nupstream = "{direct}"\ninject = {str(inject).lower()}'
            with rig.scratch_daemon(config) as (client, _):
                if inject:
                    rig.load(client, [{"content": _memory(at)} for at in range(_MEMORIES)], memoryScope="host:bench")
                access = client.call("host_bridge_token", {"clientId": "bench"})
                for name, bodies in _prompts().items():
                    base = rig.p50(_first_tokens(direct, "none", bodies))
                    through = _first_tokens(access["baseUrl"], access["token"], bodies)
                    injection = f"on, {_MEMORIES:,} memories" if inject else "off"
                    rows.append((injection, name, rig.p50(through) - base, rig.p95(through) - base))
    rig.table(("Injection", "Prompt", "Added p50 (ms)", "Added p95 (ms)"), rows)


def _memory(at: int) -> str:
    return f"The {_TOPICS[at % len(_TOPICS)]} service number {at} retries a failed job {at % 7 + 2} times"


def _prompts() -> dict[str, list[bytes]]:
    history = [{"role": role, "content": _PASTED} for role in ("user", "assistant") * 50]
    shapes = {"one question": ([], ""), "after 370 kB of history": (history, ""), "with 4 kB pasted": ([], _PASTED)}
    questions = [f"How often does {_TOPICS[at % len(_TOPICS)]} service {at} retry?" for at in range(_REQUESTS)]
    return {
        name: [
            json.dumps({"stream": True, "messages": [*before, {"role": "user", "content": pasted + asked}]}).encode()
            for asked in questions
        ]
        for name, (before, pasted) in shapes.items()
    }


def _first_tokens(base_url: str, token: str, bodies: list[bytes]) -> list[float]:
    with closing(http.client.HTTPConnection(urlsplit(base_url).netloc)) as link:

        def ask(body: bytes) -> None:
            link.request("POST", "/v1/chat/completions", body, {"Authorization": f"Bearer {token}"})
            if link.getresponse().read() != _EVENTS:
                raise RuntimeError("the answer is not the upstream's")

        return rig.timings(ask, bodies)[_WARM_UP:]


class _Answer(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        head = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n"
        self.wfile.write(b"%b%x\r\n%b\r\n0\r\n\r\n" % (head, len(_EVENTS), _EVENTS))


@contextmanager
def _upstream() -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), _Answer) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()
