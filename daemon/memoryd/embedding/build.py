"""Turns a folder of a publisher's files into a prepared folder."""

import hashlib
import io
import json
import shutil
from collections.abc import Callable
from importlib import resources
from pathlib import Path
from typing import Any, get_args

import numpy as np
import onnx
from safetensors.numpy import load_file

from memoryd.embedding import DEFAULT_MODEL, bpe, granite, graph, prepared
from memoryd.embedding.encoders import GRAPH, TOKEN_ROW, TOKEN_TABLE, BuiltEncoder, Encoder, Floats, Run, open_encoder
from memoryd.embedding.layout import CONFIG, GRAPHS, LIMITS, POOLING, PROMPTS, graph_data
from memoryd.embedding.model import unit_length
from memoryd.errors import Unavailable

_WEIGHTS = "weights.bin"


def build(name: str, source: Path, folder: Path, report: Callable[[float], None]) -> None:
    origin = prepared.origin_of(name)
    if not source.is_dir():
        raise Unavailable(f"{source} is not a folder. Name the folder that holds the model's files.")
    stranger = _first_stranger(source)
    if stranger is None:
        shipped = None
        _build_default(source, folder, report)
    elif name == DEFAULT_MODEL:
        raise Unavailable(
            f"{source / stranger} is missing, or is not the file of {name} at revision {granite.REVISION}. "
            f"Copy {' and '.join(granite.SHA256)} from that revision."
        )
    else:
        shipped = _copy_shipped(source, folder)
    report(0.8)
    # Where numpy writes to a file itself, its error does not say that the disk is full.
    mean = io.BytesIO()
    np.save(mean, mean_vector(open_encoder(folder, shipped)))
    (folder / prepared.MEAN).write_bytes(mean.getvalue())
    prepared.seal(folder, shipped, origin)


def calibration_texts() -> list[str]:
    return resources.files("memoryd.embedding").joinpath("calibration.txt").read_text("utf-8").splitlines()


def read_weights(source: Path) -> tuple[Any, dict[str, Floats]]:
    """Return the default model's token table, and its other weights. Importing onnx has taught numpy bfloat16."""
    weights = load_file(source / granite.WEIGHTS)
    table = weights.pop("embeddings.tok_embeddings.weight")
    return table, {key: value.astype(np.float32) for key, value in weights.items()}


def mean_vector(encoder: Encoder) -> Floats:
    ids = [encoder.tokenize(encoder.text_prefix + text, granite.MAX_TOKENS) for text in calibration_texts()]
    mean: Floats = unit_length(np.concatenate([encoder.encode([each], Run()) for each in ids])).mean(axis=0)
    if not np.isfinite(mean).all():
        raise Unavailable("The model's graph gives values that are not numbers. Choose another export of it.")
    return mean


def _first_stranger(source: Path) -> str | None:
    """Name a file of the default model that the folder lacks, or has another version of."""
    for file, expected in granite.SHA256.items():
        if not (source / file).is_file():
            return file
        with (source / file).open("rb") as stream:
            if hashlib.file_digest(stream, "sha256").hexdigest() != expected:
                return file
    return None


def _build_default(source: Path, folder: Path, report: Callable[[float], None]) -> None:
    bpe.write_tables(source / granite.TOKENIZER, folder)
    report(0.25)
    table, weights = read_weights(source)
    _write_token_table(table, folder / TOKEN_TABLE)
    report(0.4)
    sites = _calibrate(BuiltEncoder(folder, graph.float_graph(weights).SerializeToString()))
    report(0.7)
    # With the weights in a file of their own, loading makes no copies of them that the heap would keep.
    onnx.save(graph.integer_graph(weights, sites), folder / GRAPH, save_as_external_data=True, location=_WEIGHTS)
    # onnx makes that file private, but a cache may be shared.
    shutil.copymode(folder / GRAPH, folder / _WEIGHTS)


def _write_token_table(table: Any, path: Path) -> None:
    with path.open("wb") as file:
        for part in np.array_split(table, 64):
            values = part.astype(np.float32)
            rows = np.empty(len(values), TOKEN_ROW)
            rows["step"] = np.maximum(np.abs(values).max(axis=1) / 127, 1e-20)
            rows["values"] = np.round(values / rows["step"][:, None])
            file.write(rows.tobytes())


def _calibrate(exact: BuiltEncoder) -> dict[str, graph.Channels]:
    sites = [output.name for output in exact.session.get_outputs()[1:]]
    peaks: dict[str, list[Floats]] = {site: [] for site in sites}
    squares: dict[str, list[Floats]] = {site: [] for site in sites}
    for text in calibration_texts():
        inputs = exact.inputs([exact.tokenize(text, granite.MAX_TOKENS)])
        for site, values in zip(sites, exact.session.run(sites, inputs), strict=True):
            sizes = np.abs(values.reshape(-1, values.shape[-1]))
            peaks[site].append(sizes.max(axis=0))
            squares[site].append(np.square(sizes / sizes.max(axis=1, keepdims=True)).mean(axis=0))
    # The small terms keep a channel that calibration never woke from getting a factor of zero.
    return {
        site: graph.Channels(np.max(peaks[site], axis=0) + 1e-4, np.sqrt(np.mean(squares[site], axis=0)) + 1e-5)
        for site in sites
    }


def _copy_shipped(source: Path, folder: Path) -> prepared.Shipped:
    found = next((file for file in GRAPHS if (source / file).is_file()), None)
    if found is None or not (source / granite.TOKENIZER).is_file():
        raise Unavailable(
            f"{source} must hold {granite.TOKENIZER} and either {' or '.join(GRAPHS)}. Choose a model that ships ONNX."
        )
    for file in (granite.TOKENIZER, found, *graph_data(found)):
        if (source / file).is_file():
            shutil.copyfile(source / file, folder / Path(file).name)
    prompts = _settings(source / PROMPTS).get("prompts") or {}
    limits = (
        _settings(source / LIMITS).get("max_seq_length"),
        _settings(source / CONFIG).get("max_position_embeddings"),
    )
    return prepared.Shipped(
        graph=Path(found).name,
        pooling=_pooling(_settings(source / POOLING)),
        max_tokens=min(limit for limit in (*limits, granite.MAX_TOKENS) if limit),
        query_prefix=prompts.get("query") or "",
        text_prefix=prompts.get("document") or prompts.get("passage") or "",
    )


def _pooling(settings: dict[str, Any]) -> prepared.Pooling:
    """Read either way that sentence-transformers writes it. With no word from the publisher, it is the mean."""
    flagged = [key.split("_")[2] for key, on in settings.items() if key.startswith("pooling_mode_") and on]
    mode: Any = settings.get("pooling_mode") or "+".join(flagged) or "mean"
    if mode not in get_args(prepared.Pooling):
        raise Unavailable(f"The model pools by {mode}. Choose one that pools by mean, first token or last token.")
    pooling: prepared.Pooling = mode
    return pooling


def _settings(path: Path) -> dict[str, Any]:
    settings: dict[str, Any] = json.loads(path.read_bytes()) if path.is_file() else {}
    return settings
