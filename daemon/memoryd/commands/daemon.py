"""The daemon"""

import os

from memoryd import __version__
from memoryd.backups import saving
from memoryd.backups.audit import Audit
from memoryd.backups.replacing import set_aside
from memoryd.backups.rolling import RollingBackup
from memoryd.dispatch.call import Call
from memoryd.dispatch.table import Mode, command
from memoryd.protocol.base import Params
from memoryd.protocol.daemon import BackedUp, BackupParams, Check, Checks, DaemonStatus
from memoryd.store import health

PARTS = (Audit, RollingBackup)


@command("memoryd_status", Mode.FREE, owner_only=True)
def status(call: Call, params: Params) -> DaemonStatus:
    """Describe the running daemon."""
    import psutil

    core = call.core
    return DaemonStatus(
        version=__version__,
        pid=os.getpid(),
        home=str(core.home.path),
        socket=str(core.home.socket),
        ephemeral=core.store.path is None,
        connections=len(core.peers),
        rss_bytes=psutil.Process().memory_info().rss,
    )


@command("memoryd_check", Mode.LONG, owner_only=True)
def check(call: Call, params: Params) -> Checks:
    """Check the database, its rolling backup, the backend and the model. Damaged terms and vectors are made anew."""
    core, engine = call.core, call.core.engine
    if problems := health.verify(core.store):
        return Checks(checks=[Check(name="database", ok=False, detail=f"damaged: {'; '.join(problems)}")])
    mended = core.part(Audit).mend()
    backup = core.part(RollingBackup)
    backup.catch_up()
    loader = engine.backlog.loader
    loader.wait(30)
    aside = "".join(f"; {path} holds an earlier one, which erasing does not reach" for path in set_aside(core.home))
    fallback = f" (sqlite-vec cannot run: {engine.sqlite_vec_problem})" if engine.sqlite_vec_problem else ""
    advice = "" if loader.state != "missing" else ", so search is by keyword only: run `memoryd prepare`"
    return Checks(
        checks=[
            Check(name="database", ok=True, detail=f"sound{aside}"),
            Check(name="indexes", ok=True, detail=f"{mended} memories indexed anew" if mended else "sound"),
            Check(name="backup", ok=not backup.problem, detail=backup.problem or "up to date"),
            Check(name="backend", ok=True, detail=engine.backend + fallback),
            Check(name="model", ok=loader.state != "failed", detail=loader.error or loader.state + advice),
        ]
    )


@command("memoryd_backup", Mode.LONG, owner_only=True)
def backup(call: Call, params: BackupParams) -> BackedUp:
    """Write a consistent copy of the live store, with the daemon's own workspace files, to a new file."""
    path = call.caller.folder(params.path, "path")
    return BackedUp(path=str(path), count=saving.save(call.core, path))
