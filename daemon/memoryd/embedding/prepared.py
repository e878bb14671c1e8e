"""A prepared model in the cache: where its folder is, and the manifest that says whether it is whole."""

import hashlib
import os
import re
import zlib
from pathlib import Path
from typing import Literal

import msgspec

# Raise this with any change that alters a prepared folder or its vectors: the graph, the calibration text, the chunks.
RECIPE = 1
MANIFEST = "manifest.json"
MEAN = "mean.npy"

Pooling = Literal["cls", "mean", "lasttoken"]


class Unusable(Exception):
    """The folder must be prepared again. The message completes "The prepared model ..."."""


class Shipped(msgspec.Struct, frozen=True):
    """How to run a graph that came from its publisher."""

    graph: str
    pooling: Pooling
    max_tokens: int
    query_prefix: str
    text_prefix: str


class Manifest(msgspec.Struct, frozen=True):
    checksums: dict[str, int]
    shipped: Shipped | None
    fingerprint: str
    # For a model that is named by its folder, the state of that folder when it was prepared.
    origin: str | None


def folder_for(name: str, cache: Path) -> Path:
    label = re.sub(r"[^\w.-]", "-", Path(name).name, flags=re.ASCII)[:60]
    return cache / f"{label}-{_digest([name, RECIPE])[:8]}"


def seal(folder: Path, shipped: Shipped | None, origin: str | None) -> None:
    """Write the manifest of a finished folder. A file that a power cut then loses fails its checksum."""
    checksums = {path.name: _checksum(path) for path in sorted(folder.iterdir())}
    manifest = Manifest(checksums, shipped, _fingerprint(checksums, shipped), origin)
    (folder / MANIFEST).write_bytes(msgspec.json.encode(manifest))


def verify(name: str, folder: Path) -> Manifest:
    """Read every byte of a prepared folder, and return its manifest or raise `Unusable`."""
    try:
        manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
        checksums = {file: _checksum(folder / file) for file in manifest.checksums}
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise Unusable(f"is damaged ({error})") from error
    if checksums != manifest.checksums or _fingerprint(checksums, manifest.shipped) != manifest.fingerprint:
        raise Unusable("is damaged (a checksum differs)")
    if origin_of(name) not in (None, manifest.origin):
        raise Unusable(f"is older than the files in {name}")
    return manifest


def origin_of(name: str) -> str | None:
    """Sum up the sizes and times of a local model's files. A hub model, or a folder that is gone, has none."""
    if not os.path.isabs(name):
        return None
    patterns = ("*.json", "*.safetensors", "*.onnx*", "onnx/*", "1_Pooling/*")
    files = sorted(path for pattern in patterns for path in Path(name).glob(pattern) if path.is_file())
    return _digest([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]) if files else None


def _fingerprint(checksums: dict[str, int], shipped: Shipped | None) -> str:
    return _digest([RECIPE, checksums, shipped])[:16]


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
