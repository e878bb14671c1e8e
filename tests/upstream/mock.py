"""An OpenAI-compatible API on loopback, which records what it gets and answers as a test tells it to."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "upstream-key-0123456789"


def completion(content="Hello.", **message):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": content, **message}}
    return {"id": "c1", "object": "chat.completion", "created": 1, "model": "small", "choices": [choice]}


def delta(**fields):
    choices = [{"index": 0, "delta": fields}]
    return {"id": "c1", "object": "chat.completion.chunk", "created": 1, "model": "small", "choices": choices}


class Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        self.body = self._read_body()
        self.server.seen.append(Seen(self))
        with suppress(ConnectionError):
            self.server.answer(self)

    do_GET = do_HEAD = do_DELETE = do_POST

    def send(self, body, status=200, headers=()):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self._start(status, {"Content-Type": "application/json", "Content-Length": len(body), **dict(headers)})
        if self.command != "HEAD":
            self.wfile.write(body)

    def start_events(self):
        self._start(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})

    def event(self, data):
        text = f"data: {data if isinstance(data, str) else json.dumps(data)}\n\n".encode()
        self.wfile.write(b"%x\r\n%b\r\n" % (len(text), text))

    def end_events(self):
        self.event("[DONE]")
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *arguments):
        pass

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def _read_body(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        body = b""
        while piece := self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2]:
            body += piece
        return body


class Seen:
    def __init__(self, exchange):
        self.method, self.path = exchange.command, exchange.path
        self.headers, self.body = exchange.headers, exchange.body

    @property
    def json(self):
        return json.loads(self.body)


class Upstream(ThreadingHTTPServer):
    block_on_close = False

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Exchange)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.reset()

    def reset(self):
        self.seen = []
        self.answer = lambda exchange: exchange.send(completion())

    def config(self, *lines):
        return "\n".join(["[proxy]", f'upstream = "{self.url}/api/v1/"', f'api_key = "{KEY}"', *lines])

    def handle_error(self, request, client_address):
        pass


@contextmanager
def running():
    with Upstream() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
