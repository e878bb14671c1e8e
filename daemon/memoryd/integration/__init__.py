"""The command line's side of coding agents: their hooks, config files and transcripts. It never runs in the daemon."""

import os


def working_folder(named: str | None) -> str | None:
    """The named folder or this process's own, as a real path. None if it is this user's home, or is not UTF-8."""
    try:
        folder = os.path.realpath(named or os.getcwd())
        folder.encode()
    except OSError, ValueError:
        return None
    return None if folder == os.path.realpath(os.path.expanduser("~")) else folder
