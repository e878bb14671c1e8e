"""`memoryd doctor`, which says what is wrong and repairs a damaged database."""

from typing import Any

from memoryd.cli import asking, output
from memoryd.cli.commands.backup import without_daemon
from memoryd.cli.parsing import Arguments, Commands
from memoryd.errors import MemorydError
from memoryd.home import Home

_REPAIR = "`memoryd doctor --repair` rebuilds it from the rolling backup and from what can still be read."


def register(commands: Commands) -> None:
    parser = commands.add_printing("doctor", run)
    parser.add_argument("--repair", action="store_true", help="rebuild the database if it is damaged")


def run(arguments: Arguments) -> int:
    """Check the config, the daemon, the database and the model."""
    home = Home()
    checks = _check(home)
    if arguments.repair and _is_damaged(checks):
        checks = [_repair(home), *_check(home)]
    lines = [f"{'ok  ' if check['ok'] else 'FAIL'}  {check['name']:<9} {check['detail']}" for check in checks]
    output.result(arguments, {"checks": checks}, "\n".join([*lines, _REPAIR] if _is_damaged(checks) else lines))
    return 0 if all(check["ok"] for check in checks) else 1


def _check(home: Home) -> list[dict[str, Any]]:
    from memoryd import config

    try:
        config.load(home.config)
    except MemorydError as error:
        return [_line("config", False, str(error))]
    checks = [_line("config", True, str(home.config) if home.config.exists() else "defaults")]
    try:
        found = asking.call("memoryd_check")["checks"]
    except MemorydError as error:
        problem, advice, _ = str(error).partition(": run `memoryd doctor`")
        return [*checks, _line("database" if advice else "daemon", False, problem)]
    return [*checks, _line("daemon", True, f"listening on {home.socket}"), *found]


def _repair(home: Home) -> dict[str, Any]:
    from memoryd.backups import replacing

    with without_daemon(home):
        count, kept = replacing.repair(home)
    loss = f"the last changes may be lost, so the damaged file is kept in {kept}" if kept else "nothing was lost"
    return _line("repair", True, f"recovered {output.counted(count)}; {loss}")


def _is_damaged(checks: list[dict[str, Any]]) -> bool:
    return any(check["name"] == "database" and not check["ok"] for check in checks)


def _line(name: str, ok: bool, detail: str) -> dict[str, Any]:
    return {"name": name, "ok": ok, "detail": detail}
