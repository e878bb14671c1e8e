"""The daemon"""

import os

from memoryd import __version__
from memoryd.dispatch.call import Call
from memoryd.dispatch.table import Mode, command
from memoryd.protocol.base import Params
from memoryd.protocol.daemon import Check, Checks, DaemonStatus
from memoryd.store import health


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
    """Check the database, the vectors, the backend and the model."""
    engine = call.core.engine
    loader = engine.backlog.loader
    loader.wait(30)
    with call.core.store.read() as db:
        damage = health.damage(db)
        missing = 0 if damage else health.without_vector(db)
    fallback = f" (sqlite-vec cannot run: {engine.sqlite_vec_problem})" if engine.sqlite_vec_problem else ""
    advice = "" if loader.state != "missing" else ", so search is by keyword only: run `memoryd prepare`"
    return Checks(
        checks=[
            Check(name="database", ok=not damage, detail="; ".join(damage) or "sound"),
            Check(
                name="vectors",
                ok=not missing,
                detail=f"{missing} missing: run `memoryd call agent_memory_rebuild`" if missing else "none missing",
            ),
            Check(name="backend", ok=True, detail=engine.backend + fallback),
            Check(name="model", ok=loader.state != "failed", detail=loader.error or loader.state + advice),
        ]
    )
