"""Runs in a peer's own environment, and serves its Python API on standard streams: `libraries.py PEER STORE`."""

import asyncio
import json
import os
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

Methods = dict[str, Callable[[Any], object]]

_BATCH = 32


def mem0(store: str) -> Methods:
    vectors = {"path": f"{store}/qdrant", "on_disk": True, "embedding_model_dims": 384}
    memory = import_module("mem0").Memory.from_config(
        {
            "embedder": {"provider": "fastembed", "config": {"model": "sentence-transformers/all-MiniLM-L6-v2"}},
            "vector_store": {"provider": "qdrant", "config": vectors},
            # It insists on making an LLM client, which `infer=False` never calls.
            "llm": {"provider": "openai", "config": {"api_key": "unused"}},
            "history_db_path": f"{store}/history.db",
        }
    )
    assert memory.vector_store._get_bm25_encoder(), "mem0 would search without keywords"

    def add(texts: list[str]) -> None:
        added = memory.add([{"role": "user", "content": text} for text in texts], user_id="bench", infer=False)
        assert len(added["results"]) == len(texts)

    def search(params: dict[str, Any]) -> list[str]:
        found = memory.search(params["query"], filters={"user_id": "bench"}, top_k=params["limit"], threshold=0)
        return [hit["memory"] for hit in found["results"]]

    return {"add": add, "search": search}


def mempalace(store: str) -> Methods:
    """The batched upsert that its miners end in, without their reading and chunking."""
    if os.environ.get("BENCH_UNTIMED"):
        _unpad_chroma()
    drawers = import_module("mempalace.palace").get_collection(f"{store}/palace", create=True)
    identify = import_module("mempalace.ids").make_drawer_id_from_content
    place = {"wing": "bench", "room": "general", "source_file": "", "added_by": "mcp", "chunk_index": 0}

    def add(texts: list[str]) -> None:
        ids = [identify("bench", "general", text) for text in texts]
        drawers.upsert(ids=ids, documents=texts, metadatas=[place] * len(texts))

    return {"add": add}


def mcp_memory_service(store: str) -> Methods:
    """Its storage has a batched write, though its tools and its importer store one memory at a time."""
    run = asyncio.new_event_loop().run_until_complete
    storage = run(import_module("mcp_memory_service.storage.factory").create_storage_instance(f"{store}/memory.db"))
    memory = import_module("mcp_memory_service.models.memory").Memory
    digest = import_module("mcp_memory_service.utils.hashing").generate_content_hash

    def add(texts: list[str]) -> None:
        outcomes = run(storage.store_batch([memory(content=text, content_hash=digest(text)) for text in texts]))
        assert all(stored or "uplicate" in reason for stored, reason in outcomes), outcomes

    return {"add": add}


def _unpad_chroma() -> None:
    """Chroma pads every text to 256 tokens. Without that, the vectors are the same and come sooner."""
    model = import_module("chromadb.utils.embedding_functions").ONNXMiniLM_L6_V2
    forward = model._forward

    def one_at_a_time(self: Any, documents: list[str], batch_size: int = 1) -> object:
        self.tokenizer.no_padding()
        return forward(self, documents, batch_size=1)

    model._forward = one_at_a_time


def _use_one_thread() -> None:
    """The threads of onnxruntime spin while they wait for each other, which on a busy machine is most of the time."""
    runtime = import_module("onnxruntime")
    make = runtime.InferenceSession.__init__

    def alone(self: object, model: object, sess_options: Any = None, **rest: object) -> None:
        options = sess_options or runtime.SessionOptions()
        options.intra_op_num_threads = 1
        make(self, model, options, **rest)

    runtime.InferenceSession.__init__ = alone


def main(peer: str, store: str) -> None:
    answers, sys.stdout = sys.stdout, sys.stderr
    if os.environ.get("BENCH_UNTIMED"):
        _use_one_thread()
    methods = {"mem0": mem0, "mempalace": mempalace, "mcp-memory-service": mcp_memory_service}[peer](store)

    def load(texts: list[str]) -> None:
        for start in range(0, len(texts), _BATCH):
            methods["add"](texts[start : start + _BATCH])

    methods["load"] = load
    for request in map(json.loads, sys.stdin):
        result = methods[request["method"]](request["params"])
        print(json.dumps({"id": request["id"], "result": result}), file=answers, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
