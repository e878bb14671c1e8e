"""A folder or a bucket, through obstore. No error that leaves this module holds a credential."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from obstore import exceptions
from obstore.store import LocalStore, S3Store

from memoryd.config.sync import Sync
from memoryd.errors import BadParams, Forbidden, MemorydError, Storage, Unavailable

_FOLDER = re.compile(r"file://(?:localhost)?(/[^\0]*)", re.IGNORECASE)
_BUCKET = re.compile(r"s3://([\w.-]+)((?:/(?!\.\.?(?:/|$))[^/?#@\x00-\x1f]+)*)/?", re.IGNORECASE | re.ASCII)
_ENDPOINT = re.compile(r"https?://(?:[\w.-]+|\[[0-9a-f:]+\])(?::\d{1,5})?(?:/[\w./-]*)?", re.IGNORECASE | re.ASCII)
_UNNAMEABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_REGION = re.compile(r"[\w-]+", re.ASCII)
_CREDENTIAL = re.compile(r"[!-~]+")
_ABANDONED_SECONDS = 3600


class Listed(NamedTuple):
    """`stamp` changes whenever the file does."""

    name: str
    stamp: str
    size: int


class Remote:
    """Names are relative to the URL. `address` tells one remote from another."""

    def __init__(self, settings: Sync) -> None:
        self._settings = settings
        given = (settings.remote or "").strip()
        self.folder: Path | None = None
        if not given:
            raise Unavailable("there is no remote to sync with: run `memoryd sync setup URL`, or give `remote`")
        if (found := _FOLDER.fullmatch(given)) and "%00" not in given:
            self.folder = Path(os.path.normpath(unquote(found[1])))
            self.url = self.address = self.folder.as_uri()
        elif found := _BUCKET.fullmatch(given):
            self._bucket, self._prefix = found[1], found[2].strip("/")
            self.url = f"s3://{found[1]}{found[2]}"
            self.address = f"{self.url} {settings.endpoint}"
            _check_access(settings)
        else:
            raise BadParams("`remote` must be file:///absolute/folder or s3://bucket/prefix, with no credentials in it")

    @property
    def is_missing(self) -> bool:
        return self.folder is not None and not os.path.isdir(self.folder)

    def create(self) -> None:
        if self.folder:
            with self._reporting():
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def folders(self, prefix: str) -> list[str]:
        with self._reporting():
            if self.folder:
                return sorted(next(_walk(self.folder / prefix), ("", [], []))[1])
            found = self._store.list_with_delimiter(prefix)["common_prefixes"]
        return sorted(name.rpartition("/")[2] for name in found)

    def files(self, prefix: str) -> list[Listed]:
        """All files below a prefix, oldest first. obstore cannot list a folder that holds macOS's `Icon\\r`."""
        with self._reporting():
            if self.folder:
                return _files_in(self.folder, prefix)
            found = list(self._store.list(prefix).collect())
        found.sort(key=lambda each: (each["last_modified"], each["path"]))
        return [Listed(each["path"], _stamp(each["e_tag"], each["size"]), each["size"]) for each in found]

    def get(self, name: str, most: int) -> bytes | None:
        """A file, or None if it is gone. One that is longer than `most` comes back empty."""
        with self._reporting(), suppress(FileNotFoundError):
            if not self.is_missing:
                found = self._store.get(name)
                return bytes(found.bytes()) if found.meta["size"] <= most else b""
        return None

    def put(self, name: str, data: bytes) -> Listed:
        """Write a file, which appears whole or not at all, and is on disk before anything relies on it."""
        with self._reporting():
            if self.folder:
                (self.folder / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            done = self._store.put(name, data, use_multipart=False)
            if self.folder:
                _settle(self.folder / name)
                return _listed(name, (self.folder / name).stat())
        return Listed(name, _stamp(done["e_tag"], len(data)), len(data))

    def delete(self, name: str) -> None:
        with self._reporting(), suppress(FileNotFoundError):
            self._store.delete(name)

    def sweep(self, prefix: str) -> None:
        """Remove what a killed writer left of a file. obstore stages it under a name that it never lists."""
        for path in (self.folder / prefix).glob("*.jsonl#[0-9]*") if self.folder else ():
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                    path.unlink()

    @cached_property
    def _store(self) -> LocalStore | S3Store:
        if self.folder:
            return LocalStore(self.folder)
        # obstore reads these whatever it is given, and they belong to whoever happened to start the daemon.
        for name in [name for name in os.environ if name.upper().startswith("AWS_")]:
            os.environ.pop(name, None)
        settings = self._settings
        given = {
            "endpoint": settings.endpoint and settings.endpoint.rstrip("/"),
            "region": settings.region or "us-east-1",
            "access_key_id": settings.access_key_id,
            "secret_access_key": settings.secret_access_key,
            "session_token": settings.session_token,
        }
        return S3Store(
            self._bucket,
            prefix=self._prefix or None,
            config={name: value for name, value in given.items() if value},  # type: ignore[arg-type]
            client_options={
                "allow_http": (settings.endpoint or "").lower().startswith("http://"),
                "timeout": timedelta(minutes=2),
            },
            retry_config={"max_retries": 3, "retry_timeout": timedelta(seconds=20)},
        )

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (exceptions.BaseError, OSError, ValueError) as error:
            if self.folder:
                cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
                raise Storage(f"cannot use the folder {self.folder}: {cause}") from None
            raise _explain(self.url, str(error)) from None


def _check_access(settings: Sync) -> None:
    """Without a key of its own, obstore would ask a cloud's metadata address for one."""
    if not (settings.access_key_id and settings.secret_access_key):
        raise Unavailable(
            "a bucket needs an access key: run `memoryd sync setup URL` with AWS_ACCESS_KEY_ID and "
            "AWS_SECRET_ACCESS_KEY set, or put `access_key_id` and `secret_access_key` under [sync] in config.toml"
        )
    for value, pattern, complaint in (
        (settings.endpoint, _ENDPOINT, "`endpoint` must be an http:// or https:// URL, with no credentials in it"),
        (settings.region, _REGION, "`region` must be a name such as eu-west-1"),
        (settings.access_key_id + (settings.session_token or ""), _CREDENTIAL, "the access key has a stray character"),
    ):
        if value and not pattern.fullmatch(value):
            raise BadParams(complaint)


def _explain(url: str, message: str) -> MemorydError:
    """A server's answer may repeat the key and the signed request, so only its status and a known code are used."""
    status = re.search(r"status code: (\d{3})", message)
    if "NoSuchBucket" in message:
        return Unavailable(f"{url} names a bucket that does not exist: create it first")
    if "RequestTimeTooSkewed" in message:
        return Unavailable(f"{url} refused the request because this machine's clock is wrong")
    if "redirect" in message.lower() or "AuthorizationHeaderMalformed" in message:
        return Unavailable(f"{url} is in another region: give the bucket's `region`")
    if status and status[1] in ("401", "403"):
        return Forbidden(f"{url} refused the access key: check it, and that it may list, read, write and delete")
    if status:
        return Unavailable(f"{url} answered with HTTP status {status[1]}")
    return Unavailable(f"{url} cannot be reached: check the network and the `endpoint`")


def _walk(top: Path) -> Iterator[tuple[str, list[str], list[str]]]:
    """A folder that cannot be read must not pass for an empty one."""

    def fail(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            raise error

    return os.walk(top, onerror=fail, followlinks=True)


def _files_in(folder: Path, prefix: str) -> list[Listed]:
    found = []
    for parent, _, names in _walk(folder / prefix):
        for path in (Path(parent, name) for name in names):
            if not _UNNAMEABLE.search(name := path.relative_to(folder).as_posix()):
                with suppress(FileNotFoundError):
                    status = path.stat()
                    found.append((status.st_mtime_ns, _listed(name, status)))
    return [listed for _, listed in sorted(found)]


def _listed(name: str, status: os.stat_result) -> Listed:
    return Listed(name, _stamp(f"{status.st_ino}-{status.st_mtime_ns}", status.st_size), status.st_size)


def _stamp(tag: str | None, size: int) -> str:
    return f"{size} {tag}".replace('"', "")


def _settle(path: Path) -> None:
    with suppress(PermissionError):
        path.chmod(0o600)
    with path.open("rb") as stream:
        os.fsync(stream.fileno())
    # Some network file systems cannot sync a folder.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
