"""A tiny model that ships ONNX, and a hub on the loopback interface that serves it and can be made to fail."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from onnx import TensorProto, helper, numpy_helper

NAME = "acme/tiny"
COMMIT = "c0ffee" + "0" * 34
GRAPH = "onnx/model.onnx"
WORDS = ["[UNK]", "the", "cat", "dog", "bird"]


def tiny_model(seed=0):
    """Return the files of a model that only looks each word up. Spare rows make its graph worth resuming."""
    table = np.random.default_rng(seed).normal(size=(8192, 16)).astype(np.float32)
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "tiny",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "length"])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, ["texts", "length", 16])],
        [numpy_helper.from_array(table, "table")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)], ir_version=10)
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "unk_token": "[UNK]", "vocab": {word: at for at, word in enumerate(WORDS)}},
    }
    return {GRAPH: model.SerializeToString(), "tokenizer.json": json.dumps(tokenizer).encode()}


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = tiny_model()
        self.requests = []
        # What goes wrong with the graph: "stall" or "drop" half-way, "corrupt" bytes, or "no ranges".
        self.faults = set()
        self.released = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def graph_ranges(self):
        return [start for method, path, start in self.requests if method == "GET" and path.endswith(GRAPH)]

    def stop(self):
        self.released.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self._send_headers()

    def do_GET(self):
        body = self._send_headers()
        faults = set(self.server.faults) if self.path.endswith(GRAPH) else set()
        if "corrupt" in faults:
            body = body[::-1]
        if faults & {"stall", "drop"}:
            body = body[: len(body) // 2]
            self.server.faults -= {"stall", "drop"}
        self.wfile.write(body)
        if "stall" in faults:
            self.server.released.wait()

    def _send_headers(self):
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        self.server.requests.append((self.command, self.path, start))
        name, _, rest = self.path.lstrip("/").partition("/resolve/")
        content = self.server.files.get(rest.partition("/")[2], b"") if name == NAME else b""
        start = 0 if "no ranges" in self.server.faults else start
        self.send_response(404 if not content else 206 if start else 200)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
        self.send_header("Content-Length", str(len(content) - start))
        self.end_headers()
        return content[start:]

    def log_message(self, *_):
        pass
