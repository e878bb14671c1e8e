"""The child process that downloads and builds a model, so that the daemon never holds the memory that this takes.

Usage: python -m memoryd.embedding.preparation NAME CACHE [SOURCE]

It prints a line of JSON for each step, `{"state", "progress"}`, and `{"error"}` if it fails. It exits as soon as its
standard input closes, which the end of the daemon does too, however it ends.
"""

import errno
import json
import os
import shutil
import sys
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path

from filelock import FileLock

from memoryd.embedding import prepared
from memoryd.errors import MemorydError, Storage, Unavailable


def main(name: str, cache: str, source: str | None = None) -> int:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        _prepare(name, Path(cache), Path(source) if source else None)
    except Exception as error:
        print(json.dumps({"error": _explained(error, name, cache).to_wire()}), flush=True)
        return 1
    return 0


def _prepare(name: str, cache: Path, source: Path | None) -> None:
    folder = prepared.folder_for(name, cache)
    work = cache / f"{folder.name}.work"
    building, reporter = work / "building", _Reporter()
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / f"{folder.name}.lock"):
        # Another home may have prepared the model while this one waited for the lock.
        with suppress(prepared.Unusable):
            prepared.verify(name, folder)
            shutil.rmtree(work, ignore_errors=True)
            return
        for leftover in (folder, building):
            shutil.rmtree(leftover, ignore_errors=True)
        # Each step imports its own libraries, which take most of a second.
        if source is None:
            from memoryd.embedding.download import download

            source = download(name, work / "download", partial(reporter.step, "downloading"))
        reporter.step("building", 0)
        from memoryd.embedding.build import build

        building.mkdir(parents=True)
        try:
            build(name, source, building, partial(reporter.step, "building"))
            building.rename(folder)
        except Exception as error:
            # The download is worth keeping unless it is what cannot be built.
            spoilt = source.is_relative_to(work) and not isinstance(error, OSError | MemoryError)
            shutil.rmtree(work if spoilt else building, ignore_errors=True)
            raise
        shutil.rmtree(work)


class _Reporter:
    def __init__(self) -> None:
        self._last = ""

    def step(self, state: str, progress: float) -> None:
        line = json.dumps({"state": state, "progress": round(progress, 3)})
        if line != self._last:
            print(line, flush=True)
        self._last = line


def _explained(error: Exception, name: str, cache: str) -> MemorydError:
    if isinstance(error, MemorydError):
        return error
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return Storage(
            f"There is no room for the model in {cache} ({error.strerror}). "
            "Free some space, or set MEMORYD_MODELS to a folder on another disk, and run `memoryd prepare`."
        )
    if isinstance(error, OSError) and error.filename:
        return Storage(
            f"Could not prepare the model: {error.filename}: {error.strerror}. Check that path and its permissions, "
            "or set MEMORYD_MODELS to a folder that you can write to, and run `memoryd prepare`."
        )
    return Unavailable(f"Could not prepare {name} ({error}). Check the model's files, or choose another model.")


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
