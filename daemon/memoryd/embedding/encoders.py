"""Runs a prepared folder on onnxruntime: the graph built for the default model, or one that a publisher ships."""

import mmap
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from memoryd.embedding import granite
from memoryd.embedding.bpe import Bpe
from memoryd.embedding.prepared import Shipped

# onnxruntime reads this once, as it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

GRAPH = "graph.onnx"
TOKEN_TABLE = "tokens.bin"
TOKEN_ROW = np.dtype([("step", "<f4"), ("values", "i1", granite.WIDTH)])
_SILENT = 4
_ORDINARY_TOKENS = 160

Floats = NDArray[np.float32]
Batch = Sequence[list[int]]


class Run:
    """One pass through a graph, which another thread may stop between two operators. A `paired` one may use two
    cores."""

    def __init__(self, *, paired: bool = False) -> None:
        self.paired = paired
        self.options = onnxruntime.RunOptions()
        self.options.log_severity_level = _SILENT

    def output(self, session: Any, name: str, inputs: Mapping[str, NDArray[Any]]) -> Floats:
        # The arena saves a tenth of the time, but would keep the peak of a long text for good.
        if max(each.shape[1] for each in inputs.values()) > _ORDINARY_TOKENS:
            self.release_afterwards()
        return np.asarray(session.run([name], inputs, self.options)[0], np.float32)

    def release_afterwards(self) -> None:
        self.options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")

    def stop(self) -> None:
        self.options.terminate = True


class Encoder(Protocol):
    query_prefix: str
    text_prefix: str

    def tokenize(self, text: str, limit: int) -> list[int]: ...

    def encode(self, batch: Batch, run: Run) -> Floats:
        """Return a raw vector for each list of token ids."""


def open_encoder(folder: Path, shipped: Shipped | None) -> Encoder:
    return ShippedEncoder(folder, shipped) if shipped else BuiltEncoder(folder, folder / GRAPH)


class BuiltEncoder:
    query_prefix = text_prefix = ""

    def __init__(self, folder: Path, graph: Path | bytes) -> None:
        self.session = _session(graph)
        self._graph = graph
        self._bpe = Bpe(folder)
        with (folder / TOKEN_TABLE).open("rb") as file:
            self._mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._table = np.frombuffer(self._mapping, TOKEN_ROW)
        positions = np.arange(granite.MAX_TOKENS, dtype=np.int16)
        self._out_of_reach = _bias(np.abs(positions[:, None] - positions) <= granite.LOCAL_REACH)

    def tokenize(self, text: str, limit: int) -> list[int]:
        return self._bpe.encode(text, limit)

    def encode(self, batch: Batch, run: Run) -> Floats:
        return run.output(self._paired_session if run.paired else self.session, "vectors", self.inputs(batch))

    def inputs(self, batch: Batch) -> dict[str, Floats]:
        ids, present = _padded(batch)
        rows = self._table[ids]
        # The kernel maps many pages around each row that is read, which would soon make the whole table resident.
        self._mapping.madvise(mmap.MADV_DONTNEED)
        length = ids.shape[1]
        padding = _bias(present)[:, None, None, :].repeat(length, axis=2)
        return {
            "tokens": rows["values"] * rows["step"][..., None],
            "global": padding,
            "local": padding + self._out_of_reach[:length, :length],
        }

    @cached_property
    def _paired_session(self) -> Any:
        """A session's threads are fixed, and each session has its own copy of the weights."""
        return _session(self._graph, threads=2)


class ShippedEncoder:
    def __init__(self, folder: Path, shipped: Shipped) -> None:
        # The default model does without this library.
        from tokenizers import Tokenizer

        self.query_prefix, self.text_prefix = shipped.query_prefix, shipped.text_prefix
        self._shipped = shipped
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._session = _session(folder / shipped.graph)
        self._inputs = [each.name for each in self._session.get_inputs()]
        outputs = [each.name for each in self._session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]

    def tokenize(self, text: str, limit: int) -> list[int]:
        from tokenizers import Truncation

        truncation = Truncation(max_length=min(limit, self._shipped.max_tokens))
        text = text.encode(errors="replace").decode()
        encoding = self._tokenizer.encode(text, encode_special_tokens=True, padding=None, truncation=truncation)
        # A tokenizer that adds no special tokens has no ids for empty text, and a graph needs one.
        return list(encoding.ids) or [0]

    def encode(self, batch: Batch, run: Run) -> Floats:
        ids, present = _padded(batch)
        known: dict[str, Any] = {
            "input_ids": ids,
            "attention_mask": present.astype(np.int64),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.indices(ids.shape)[1],
        }
        feed = {name: value for name, value in known.items() if name in self._inputs}
        states = run.output(self._session, self._output, feed)
        return states if states.ndim == 2 else np.asarray(self._pool(states, present))

    def _pool(self, states: Floats, present: NDArray[np.bool_]) -> Any:
        match self._shipped.pooling:
            case "cls":
                return states[:, 0]
            case "lasttoken":
                return states[np.arange(len(states)), present.sum(axis=1) - 1]
            case "mean":
                return states.mean(axis=1, where=present[..., None])


def _session(graph: Path | bytes, threads: int = 1) -> Any:
    """The caller's thread is one of the `threads`. The others spin during a run, and sleep between runs."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.log_severity_level = _SILENT
    # A memory pattern would be kept for every shape of input.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _padded(batch: Batch) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    lengths = [len(each) for each in batch]
    longest = max(lengths)
    ids = np.array([each + [0] * (longest - len(each)) for each in batch], np.int64)
    return ids, np.arange(longest) < np.array(lengths)[:, None]


def _bias(allowed: NDArray[np.bool_]) -> Floats:
    return np.where(allowed, np.float32(0), np.float32(-1e9))
