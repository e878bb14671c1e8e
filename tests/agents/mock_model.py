"""A model API on the loopback address, in Anthropic's and OpenAI's shapes, which records what it is asked."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def mock_model():
    """It is also the programs' HTTP proxy, so whatever they would send elsewhere ends here, in `strays`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.asked, server.strays, server.url = [], [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()
        yield server
        server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        events = {"/v1/messages": _ANTHROPIC, "/v1/responses": _OPENAI}.get(self.path.partition("?")[0])
        if events is None:
            self.do_GET()
            return
        self.server.asked.append(json.dumps(json.loads(body), ensure_ascii=False))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write("".join(f"event: {each['type']}\ndata: {json.dumps(each)}\n\n" for each in events).encode())

    def do_GET(self):
        if not self.path.startswith("/"):
            self.server.strays.append(self.path)
        self.send_error(404)

    do_CONNECT = do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


_USAGE = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
_MESSAGE = {"id": "msg_1", "type": "message", "role": "assistant"}
_ANTHROPIC = [
    {"type": "message_start", "message": _MESSAGE | {"model": "mock", "content": [], "usage": _USAGE}},
    {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
    {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "Noted."}},
    {"type": "content_block_stop", "index": 0},
    {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": _USAGE},
    {"type": "message_stop"},
]
_OPENAI = [
    {"type": "response.created", "response": {"id": "resp_1"}},
    {"type": "response.output_item.done", "item": _MESSAGE | {"content": [{"type": "output_text", "text": "Noted."}]}},
    {"type": "response.completed", "response": {"id": "resp_1", "usage": _USAGE}},
]
