"""Downloads a publisher's files from a hub.

The hub's client starts a file afresh in each process, so the transfer itself is done here, where it can resume.
"""

import hashlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import httpx2
from huggingface_hub import constants, get_hf_file_metadata, get_session, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from memoryd.embedding import DEFAULT_MODEL, granite
from memoryd.embedding.layout import CONFIG, GRAPHS, LIMITS, POOLING, PROMPTS, graph_data
from memoryd.errors import Unavailable

_CONNECT_SECONDS = 15
_OTHER_WAYS = "set HF_ENDPOINT to a mirror, or run `memoryd prepare --from FOLDER` on a folder of the model's files"


@dataclass(frozen=True)
class _Remote:
    file: str
    url: str
    revision: str
    size: int
    sha256: str | None


def download(name: str, into: Path, report: Callable[[float], None]) -> Path:
    """Fetch what is still missing of one revision of a model, and return the folder that holds it."""
    try:
        remotes = _listing(name)
        folder = into / hashlib.sha256(remotes[0].revision.encode()).hexdigest()[:16]
        total, done = sum(remote.size for remote in remotes), 0
        for remote in remotes:
            for size in _fetch(remote, folder / remote.file):
                report(min(1, (done + size) / max(total, 1)))
            done += remote.size
    except HFValidationError as error:
        raise Unavailable(f"The model {name!r} is neither a hub id (owner/name) nor an absolute path.") from error
    except OfflineModeIsEnabled as error:
        raise Unavailable(f"HF_HUB_OFFLINE forbids downloading {name}. Unset it and {_OTHER_WAYS}.") from error
    except (httpx2.HTTPError, HfHubHTTPError) as error:
        # The text of an HTTP error holds the address, which a hub may have signed.
        response = getattr(error, "response", None)
        cause = f"HTTP {response.status_code}" if response is not None else str(error) or type(error).__name__
        raise Unavailable(
            f"Could not download {name} from {httpx2.URL(constants.ENDPOINT).netloc.decode()} ({cause}). "
            f"Check the network and run `memoryd prepare` to resume, {_OTHER_WAYS}."
        ) from error
    return folder


def _listing(name: str) -> list[_Remote]:
    if name == DEFAULT_MODEL:
        return [_required(name, granite.REVISION, file) for file in granite.SHA256]
    tokenizer = _required(name, "main", granite.TOKENIZER)
    graph = _required(name, tokenizer.revision, *GRAPHS)
    optional = (CONFIG, LIMITS, POOLING, PROMPTS, *graph_data(graph.file))
    return [tokenizer, graph, *filter(None, (_find(name, tokenizer.revision, file) for file in optional))]


def _required(name: str, revision: str, *files: str) -> _Remote:
    for file in files:
        if remote := _find(name, revision, file):
            return remote
    advice = "Check the name, and choose a model that ships ONNX"
    if name == DEFAULT_MODEL:
        advice = f"Check HF_ENDPOINT: {_OTHER_WAYS}"
    raise Unavailable(f"The hub has no {' or '.join(files)} for {name}. {advice}.")


def _find(name: str, revision: str, file: str) -> _Remote | None:
    try:
        found = get_hf_file_metadata(hf_hub_url(name, file, revision=revision), timeout=_CONNECT_SECONDS)
    except HfHubHTTPError as error:
        # A hub answers 401 for a model that does not exist, lest it reveal a private one.
        if error.response.status_code in (401, 404):
            return None
        raise
    revision = found.commit_hash or revision
    # The tag of a large file is its SHA-256.
    tagged = found.etag if re.fullmatch(r"[0-9a-f]{64}", found.etag or "") else None
    sha256 = granite.SHA256[file] if name == DEFAULT_MODEL else tagged
    return _Remote(file, hf_hub_url(name, file, revision=revision), revision, found.size or 0, sha256)


def _fetch(remote: _Remote, path: Path) -> Iterator[int]:
    """Complete a file, yielding its size as it grows. A broken transfer goes on for as long as each try gains bytes."""
    if path.exists():
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    partial.touch()
    while True:
        before = partial.stat().st_size
        try:
            if not 0 < remote.size <= before:
                yield from _append(remote.url, partial)
            break
        except httpx2.TransportError:
            if partial.stat().st_size <= before:
                raise
    with partial.open("rb") as file:
        if remote.sha256 not in (None, hashlib.file_digest(file, "sha256").hexdigest()):
            partial.unlink()
            raise Unavailable(
                f"The download of {remote.file} has the wrong checksum. Run `memoryd prepare` again, {_OTHER_WAYS}."
            )
    partial.rename(path)


def _append(url: str, partial: Path) -> Iterator[int]:
    headers = {**build_hf_headers(), "Accept-Encoding": "identity"}
    if size := partial.stat().st_size:
        headers["Range"] = f"bytes={size}-"
    timeout = httpx2.Timeout(max(constants.HF_HUB_DOWNLOAD_TIMEOUT, 30), connect=_CONNECT_SECONDS)
    with get_session().stream("GET", url, headers=headers, timeout=timeout, follow_redirects=True) as response:
        response.raise_for_status()
        # A server that knows nothing of ranges sends the whole file.
        with partial.open("ab" if response.status_code == 206 else "wb") as file:
            for block in response.iter_bytes():
                file.write(block)
                file.flush()
                yield file.tell()
