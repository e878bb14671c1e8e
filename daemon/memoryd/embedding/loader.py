"""Gets a model ready in the background, and says how far along it is. Importing this loads no heavy library."""

import json
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from memoryd.embedding import prepared
from memoryd.errors import Cancelled, MemorydError, Unavailable

if TYPE_CHECKING:
    from memoryd.embedding.model import Model

State = Literal["missing", "downloading", "building", "loading", "ready", "failed"]

_FIRST_RETRY_SECONDS = 30.0
_LAST_RETRY_SECONDS = 1800.0

log = logging.getLogger(__name__)


class Loader:
    """Safe to use from many threads. One job at a time, on a thread of its own, loads the model or prepares it first.

    `on_ready` is called once, on that thread, with `model` already set and before `state` becomes "ready".
    """

    def __init__(self, name: str, cache: Path, *, auto_prepare: bool, on_ready: Callable[[Model], None]) -> None:
        self.name = name
        self.model: Model | None = None
        self.on_change: list[Callable[[], None]] = []
        self.state: State = "missing"
        self.progress: float | None = None
        self.error: str | None = None
        self._cache = cache
        self._folder = prepared.folder_for(name, cache)
        self._auto_prepare = auto_prepare
        self._on_ready = on_ready
        self._changed = threading.Condition()
        self._job: Future[Model] | None = None
        self._thread: threading.Thread | None = None
        self._child: subprocess.Popen[bytes] | None = None
        self._source: Path | None = None
        self._may_prepare = self._cancelled = self._closed = False
        self._tried_version: tuple[int, int] | None = None
        self._retry_at = 0.0
        self._retry_seconds = _FIRST_RETRY_SECONDS

    def start(self) -> None:
        """Load the model if it is prepared. This never uses the network."""
        with self._changed:
            if self._job is None and not self._closed and self._has_untried_version():
                self._begin()

    def need(self) -> None:
        """Note that the model is wanted, and prepare it if that is allowed and has not just failed."""
        if self.model is not None:
            return
        with self._changed:
            if self._auto_prepare and time.monotonic() >= self._retry_at:
                self.prepare()
            else:
                self.start()

    def wait(self, timeout: float | None) -> Model | None:
        """Return the model, waiting for a load but never for a download or a build."""
        with self._changed:
            self._changed.wait_for(lambda: self.state != "loading", timeout)
            return self.model

    def prepare(self, source: Path | None = None) -> Future[Model]:
        """Start or join the one preparation. A `source` folder takes over from a download, which may be stuck."""
        with self._changed:
            if self._closed:
                refused: Future[Model] = Future()
                refused.set_exception(Unavailable("The daemon is shutting down."))
                return refused
            self._may_prepare = True
            if source is not None and self._source is None:
                self._source = source
                if self.state == "downloading":
                    self._kill_child()
            return self._job or self._begin()

    def cancel(self) -> None:
        """Stop a download or a build. What was downloaded stays, for the next preparation to resume from."""
        with self._changed:
            if (job := self._job) is not None:
                self._cancelled = True
                self._kill_child()
                # This takes a moment only, and lets a `prepare` that follows start afresh.
                self._changed.wait_for(lambda: self._job is not job or self.state in ("loading", "ready"))

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self.cancel()
            thread = self._thread
        if thread is not None and thread is not threading.current_thread():
            thread.join()

    def _begin(self) -> Future[Model]:
        job: Future[Model] = Future()
        self._job = job
        # A running future cannot be cancelled, so one caller who gives up does not fail the others.
        job.set_running_or_notify_cancel()
        self.error = None
        self._enter("loading" if self._has_untried_version() else self._first_step())
        self._thread = threading.Thread(target=self._work, args=(job,), name="model-loader", daemon=True)
        self._thread.start()
        return job

    def _work(self, job: Future[Model]) -> None:
        try:
            model = self._obtain(job)
            if model is None:
                return
            self.model = model
            if not self._closed:
                self._on_ready(model)
        except MemorydError as error:
            self._fail(job, error)
        except Exception as error:
            log.exception("Loading the model failed")
            self._fail(job, Unavailable(f"Could not load {self.name}: {error}"))
        else:
            self._enter("ready")
            job.set_result(model)

    def _obtain(self, job: Future[Model]) -> Model | None:
        if self.state == "loading":
            try:
                return self._load()
            except prepared.Unusable as reason:
                problem = f"The prepared model {reason}."
            # The lock is held until the job has ended, so that no call of `prepare` joins a job that gives up.
            with self._changed:
                if not self._may_prepare:
                    self._fail(job, Unavailable(f"{problem} Run `memoryd prepare` to build it again."))
                    return None
            log.warning("%s Preparing it now.", problem)
        while not self._run_child():
            pass
        self._enter("loading")
        return self._load()

    def _load(self) -> Model:
        self._tried_version = self._version()
        manifest = prepared.verify(self.name, self._folder)
        from memoryd.embedding.model import Model

        return Model.load(self.name, self._folder, manifest)

    def _run_child(self) -> bool:
        """Prepare the model, or return False if a source folder took over meanwhile."""
        with self._changed:
            self._raise_if_cancelled()
            source = self._source
            self._enter(self._first_step())
            self._child = child = self._spawn(source or (self.name if os.path.isabs(self.name) else ""))
        failure = None
        with child:
            assert child.stdout is not None
            for line in child.stdout:
                step = json.loads(line)
                if "error" in step:
                    failure = MemorydError.from_wire(step["error"])
                else:
                    self._enter(step["state"], step["progress"])
            # Leaving the block closes the child's input, which would end it before it reports success.
            if child.wait() == 0:
                return True
        self._raise_if_cancelled()
        if self._source != source:
            return False
        raise failure or Unavailable(
            f"The process that prepares the model ended with status {child.returncode}. "
            "It needs about 1 GB of free memory. Run `memoryd prepare` to try again."
        )

    def _spawn(self, source: Path | str) -> subprocess.Popen[bytes]:
        # With -P, no module is imported from the folder that the daemon happened to start in.
        return subprocess.Popen(
            [sys.executable, "-P", "-Xutf8", "-m", "memoryd.embedding.preparation", self.name, self._cache, source],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "HF_HUB_DISABLE_TELEMETRY": "1"},
        )

    def _fail(self, job: Future[Model], error: MemorydError) -> None:
        log.warning("The model is not ready: %s", error)
        cancelled = isinstance(error, Cancelled)
        with self._changed:
            if self._may_prepare:
                self._retry_at = time.monotonic() + (_LAST_RETRY_SECONDS if cancelled else self._retry_seconds)
                self._retry_seconds = min(2 * self._retry_seconds, _LAST_RETRY_SECONDS)
            self.model = self._job = self._source = None
            self._may_prepare = self._cancelled = False
            self.error = None if cancelled else str(error)
            self._enter("missing" if cancelled else "failed")
        job.set_exception(error)

    def _enter(self, state: State, progress: float | None = None) -> None:
        with self._changed:
            self.state, self.progress = state, progress
            for listener in self.on_change:
                listener()
            self._changed.notify_all()

    def _first_step(self) -> State:
        return "building" if self._source or os.path.isabs(self.name) else "downloading"

    def _kill_child(self) -> None:
        if self._child is not None:
            self._child.kill()

    def _raise_if_cancelled(self) -> None:
        if self._cancelled:
            raise Cancelled("Preparing the model was cancelled.")

    def _has_untried_version(self) -> bool:
        return self._version() not in (None, self._tried_version)

    def _version(self) -> tuple[int, int] | None:
        """Tell one build of the folder from the next, so that a damaged one is read only once."""
        try:
            status = self._folder.stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns
