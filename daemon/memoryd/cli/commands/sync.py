"""`memoryd sync`, with its `setup`, `status` and `forget`."""

import argparse
import os
from pathlib import Path
from typing import Any

from memoryd.cli import asking, output
from memoryd.cli.commands.partitions import ways_to_move
from memoryd.cli.parsing import Arguments, Commands
from memoryd.client import Client
from memoryd.errors import BadParams


def register(commands: Commands) -> None:
    parser = commands.add_printing("sync", sync)
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--push", dest="direction", action="store_const", const="push", help="only send")
    way.add_argument("--pull", dest="direction", action="store_const", const="pull", help="only fetch")
    parser.add_argument("-n", "--dry-run", action="store_true", help="count what would travel, and change nothing")
    parser.add_argument("--remote", metavar="URL", help="use this remote, not the one that is set up")

    group = parser.add_subparsers(metavar="COMMAND")
    for run in (status, forget, setup):
        parser = group.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        parser.set_defaults(run=run)
        parser.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print the result as JSON")
    parser.add_argument("url", help="a folder, or s3://bucket/prefix")
    parser.add_argument(
        "--user", metavar="ID", help="your user id (default: the present one, the remote's, or a new one)"
    )
    parser.add_argument("--every", metavar="MINUTES", type=float, help="sync by itself this often; 0 turns that off")
    parser.add_argument("--endpoint", metavar="URL", help="an S3-compatible service (default: $AWS_ENDPOINT_URL)")
    parser.add_argument("--region", help="the bucket's region (default: $AWS_REGION)")
    parser.add_argument("--no-migrate", action="store_true", help="leave the anonymous profile's memories behind")


def sync(arguments: Arguments) -> None:
    """Exchange changes with your other machines, through a folder or a bucket."""
    remote = arguments.remote and _url(arguments.remote)
    params = asking.given(direction=arguments.direction, remote=remote, dryRun=arguments.dry_run)
    with Client() as client, output.progress_bar() as draw:
        done = client.call(
            "agent_memory_sync", params, on_progress=lambda value: value["kind"] == "report" and draw(value)
        )
    for warning in done["warnings"]:
        output.warn(warning)
    output.result(arguments, done, ("Preview: " if arguments.dry_run else "") + _summary(done))


def setup(arguments: Arguments) -> None:
    """Choose the remote, and sign in as its user. A bucket's key is read from AWS_ACCESS_KEY_ID and
    AWS_SECRET_ACCESS_KEY, and kept in a private file."""
    _refuse_preview(arguments)
    url = _url(arguments.url)
    access = _access(arguments) if url.lower().startswith("s3:") else {}
    choices = {"userId": arguments.user, "intervalMinutes": arguments.every, "migrate": not arguments.no_migrate}
    before = asking.call("agent_memory_whoami")["memoryScope"]
    done = asking.call("agent_memory_sync_setup", remote=url, **choices, **access)
    lines = [f"Set up {done['remote']} for {done['memoryScope']}, who is {'known' if done['adopted'] else 'new'} there"]
    if done["migrated"]:
        lines.append(f"Brought {output.counted(done['migrated'])} along from the anonymous profile")
    lines += ways_to_move(before, done["memoryScope"])
    if done["otherUsers"] and not done["adopted"]:
        lines.append(f"The remote also has {', '.join(done['otherUsers'])}: if that is you, set up again with --user")
    output.result(arguments, done, "\n".join([*lines, "Run `memoryd sync` to sync now"]))


def status(arguments: Arguments) -> None:
    """Show the remote, the user, and how the last sync went."""
    found = asking.call("agent_memory_sync_status")
    meta, minutes = found["meta"], found["intervalMinutes"]
    rows = {
        "Remote": found["remote"] or "none: run `memoryd sync setup URL`",
        "Endpoint": found["endpoint"],
        "User": found["userId"] or "signed out",
        "Timer": f"every {minutes:g} min" if minutes else "off",
        "Last sync": f"{output.local_time(found['lastSync'])}: {_summary(found['lastResult'])}"
        if found["lastSync"]
        else "never",
        "Last error": found["lastError"],
        "Remote holds": meta and f"{output.counted(meta['totalMemories'])} ({output.local_time(meta['updatedAt'])})",
        "Problem": found["metaError"],
    }
    output.result(arguments, found, lambda: output.table((), [row for row in rows.items() if row[1]]))


def forget(arguments: Arguments) -> None:
    """Drop the remote and the key that `sync setup` stored. No memory is removed, here or there."""
    _refuse_preview(arguments)
    found = asking.call("agent_memory_sync_forget")
    output.result(arguments, found, f"The config's remote is {found['remote']}" if found["remote"] else "Sync is off")


def _refuse_preview(arguments: Arguments) -> None:
    if arguments.dry_run:
        raise BadParams("--dry-run is for `memoryd sync` itself")


def _url(typed: str) -> str:
    return typed if "://" in typed else Path(os.path.abspath(os.path.expanduser(typed))).as_uri()


def _access(arguments: Arguments) -> dict[str, str | None]:
    get = os.environ.get
    return {
        "endpoint": arguments.endpoint or get("AWS_ENDPOINT_URL_S3") or get("AWS_ENDPOINT_URL"),
        "region": arguments.region or get("AWS_REGION") or get("AWS_DEFAULT_REGION"),
        "accessKeyId": get("AWS_ACCESS_KEY_ID"),
        "secretAccessKey": get("AWS_SECRET_ACCESS_KEY"),
        "sessionToken": get("AWS_SESSION_TOKEN"),
    }


def _summary(done: dict[str, Any]) -> str:
    parts = [f"{done['pushed']:,} pushed", f"{done['pulled']:,} pulled"]
    parts.append(output.counted(done["conflicts"], "conflict", "conflicts"))
    if others := done["otherPushed"] + done["otherPulled"]:
        parts.append(f"{output.counted(others, 'change', 'changes')} to domains, projects or workspace files")
    return ", ".join(parts)
