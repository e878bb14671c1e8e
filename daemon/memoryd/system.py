"""All that depends on the operating system: sockets, ownership and detaching. Linux and macOS so far."""

import fcntl
import os
import resource
import socket
import stat
import sys
import zlib
from pathlib import Path

from memoryd.errors import Forbidden, Storage

_LONGEST_SOCKET_PATH = 100
_OPEN_FILES = 8192


def socket_path(home: Path) -> Path:
    """The socket lies in the home, unless that is read-only or its path is too long to bind."""
    name, usual = os.fsencode(home), home / "daemon.sock"
    # TMPDIR differs between a user's programs, and they must all arrive at one path. hashlib is slow to import.
    spare = Path(f"/tmp/memoryd-{os.getuid()}/{zlib.crc32(name):08x}{zlib.crc32(name[::-1]):08x}.sock")
    if len(os.fsencode(usual)) > _LONGEST_SOCKET_PATH or (_is_own(spare.parent) and os.path.exists(spare)):
        return spare
    return spare if os.path.isdir(home) and not os.access(home, os.W_OK) and not answers(usual) else usual


def make_private_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        mode = _require_own(folder).st_mode
        if mode & stat.S_ISVTX:
            raise Forbidden(f"{folder} is shared by all users: choose a folder of your own")
        if mode & 0o077 and os.access(folder, os.W_OK):
            folder.chmod(mode & 0o700)
    except OSError as error:
        raise Storage(f"cannot use the folder {folder}: {error.strerror}") from error


def make_ram_folder() -> Path:
    """A new private folder. macOS has no file system in RAM, so there it is an ordinary temporary one."""
    import tempfile

    return Path(
        tempfile.mkdtemp(prefix="memoryd-", dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None)
    ).resolve()


def connect(path: Path) -> socket.socket | None:
    """Connect to a socket of this user's, or return None if nothing listens there."""
    link = socket.socket(socket.AF_UNIX)
    try:
        _require_own(path.parent)
        _require_own(path)
        link.connect(os.fspath(path))
    except FileNotFoundError, NotADirectoryError, ConnectionError:
        link.close()
        return None
    except OSError as error:
        link.close()
        raise Forbidden(f"cannot reach the socket {path}: {error.strerror}") from error
    return link


def answers(path: Path) -> bool:
    """Whether something listens on a socket."""
    link = connect(path)
    if link:
        link.close()
    return link is not None


def peer_pid(link: socket.socket) -> int:
    """The process that listens at the other end."""
    # The numbers for macOS are SOL_LOCAL and LOCAL_PEERPID, which Python does not name.
    level, option, size = (0, 2, 4) if sys.platform == "darwin" else (socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    return int.from_bytes(link.getsockopt(level, option, size)[:4], sys.byteorder)


def is_alive(pid: int) -> bool:
    import psutil

    try:
        return bool(psutil.Process(pid).status() != psutil.STATUS_ZOMBIE)
    except psutil.AccessDenied:
        return True
    except psutil.Error, OverflowError:
        return False


def is_other_user(near_port: int, far_port: int) -> bool:
    """Whether the far end of a loopback TCP connection is known to be another user's. Only Linux tells."""
    for table in Path("/proc/net").glob("tcp*"):
        for _, local, remote, _, _, _, _, uid, *_ in map(str.split, table.read_text().splitlines()[1:]):
            is_far_end = local.endswith(f":{far_port:04X}") and remote.endswith(f":{near_port:04X}")
            # Root may be a relay, as under WSL, and can read the home anyway.
            if is_far_end and int(uid) not in (0, os.getuid()):
                return True
    return False


def listen(path: Path) -> socket.socket:
    """Bind a private socket. The caller holds the daemon's lock, so any socket already there is dead."""
    path.unlink(missing_ok=True)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(os.fspath(path))
    path.chmod(0o600)
    listener.listen(socket.SOMAXCONN)
    return listener


def try_lock(path: Path) -> int | None:
    """Lock a file until the returned descriptor is closed, or return None if it is taken. It may be read-only."""
    descriptor = os.open(path, os.O_CREAT | os.O_RDWR if os.access(path.parent, os.W_OK) else os.O_RDONLY, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    return descriptor


def exists(path: Path) -> bool:
    """Unlike `Path.exists`, this raises where it cannot tell, so that a file out of reach is not taken for gone."""
    try:
        path.stat()
    except FileNotFoundError, NotADirectoryError:
        return False
    return True


def sync_to_disk(path: Path) -> None:
    """Make a file's bytes, or a folder's names, durable."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def allow_many_connections() -> None:
    """macOS starts a program with room for only 256 open files."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < _OPEN_FILES:
        resource.setrlimit(resource.RLIMIT_NOFILE, (_OPEN_FILES if hard < 0 else min(hard, _OPEN_FILES), hard))


def release_free_memory() -> None:
    """glibc keeps what a burst of work has freed, unless it is asked."""
    import ctypes

    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def detach() -> None:
    """Leave the process tree of whoever started us, since editors kill a language server's descendants."""
    if os.fork():
        os._exit(0)
    os.setsid()


def close_standard_streams() -> None:
    """Let go of the launcher's pipe, which tells it that start-up is over."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    os.close(nowhere)


def sqlite_vec_would_crash() -> bool:
    """The sqlite-vec wheel for Intel Macs needs AVX, and dies on an illegal instruction without it."""
    if (sys.platform, os.uname().machine) != ("darwin", "x86_64"):
        return False
    from numpy._core._multiarray_umath import __cpu_features__

    return not __cpu_features__["AVX"]


def _is_own(path: Path) -> bool:
    return os.path.lexists(path) and path.lstat().st_uid == os.getuid()


def _require_own(path: Path) -> os.stat_result:
    status = path.lstat()
    if status.st_uid != os.getuid():
        raise Forbidden(f"{path} belongs to another user, so memoryd will not use it")
    return status
