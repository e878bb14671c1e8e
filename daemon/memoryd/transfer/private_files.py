"""Writes a file that only its owner can read, and that is either whole or not there."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from memoryd.errors import Storage


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """What is written takes the path's place when the block ends well."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, staged = tempfile.mkstemp(prefix=".memoryd-", suffix=".tmp", dir=path.parent)
        try:
            with open(descriptor, "wb") as stream:
                yield stream
                stream.flush()
                os.fsync(descriptor)
            os.replace(staged, path)
        finally:
            Path(staged).unlink(missing_ok=True)
    except OSError as error:
        raise Storage(f"cannot write {path}: {error.strerror}") from error
