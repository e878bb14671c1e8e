"""`memoryd backup`, which writes a copy of the store or goes back to one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from memoryd import system
from memoryd.cli import asking, output
from memoryd.cli.parsing import Arguments, Commands, add_yes
from memoryd.client import launch
from memoryd.errors import Conflict, MemorydError
from memoryd.home import Home


def register(commands: Commands) -> None:
    parser = commands.add_printing("backup", run)
    parser.add_argument("file", help="the backup to write, which must not exist yet")
    parser.add_argument("--restore", action="store_true", help="replace the store with this backup instead")
    add_yes(parser)


def run(arguments: Arguments) -> None:
    """Write a consistent copy of the live store to a file, or restore one."""
    if arguments.restore:
        _restore(arguments)
    else:
        done = asking.call("memoryd_backup", path=os.path.abspath(arguments.file))
        output.result(arguments, done, f"Wrote {output.counted(done['count'])} to {done['path']}")


@contextmanager
def without_daemon(home: Home) -> Iterator[None]:
    """Stop the daemon, and keep any other from starting."""
    with launch.turn(home):
        launch.stop(home)
        lock = system.try_lock(home.daemon_lock)
        if lock is None:
            raise Conflict("a daemon started meanwhile: try again")
        try:
            yield
        finally:
            os.close(lock)


def _restore(arguments: Arguments) -> None:
    from memoryd.backups import replacing

    home = Home()
    if system.exists(home.database) and not (arguments.yes or asking.agrees(f"Replace the store in {home.path}?")):
        raise MemorydError("nothing was restored; pass --yes to restore without being asked")
    with without_daemon(home):
        count, kept = replacing.restore(home, Path(arguments.file))
    earlier = f". The earlier store is in {kept}: delete it once you are sure" if kept else ""
    output.result(arguments, {"count": count, "kept": kept and str(kept)}, f"Restored {output.counted(count)}{earlier}")
