"""Reads the command line, runs the subcommand, and turns its errors into exit codes."""

import importlib
import os
import sys

from memoryd import __version__
from memoryd.errors import MemorydError

TYPE_CHECKING = False
if TYPE_CHECKING:
    import argparse

_PACKAGE = "memoryd.cli.commands"
_FOLDER = os.path.join(os.path.dirname(__file__), "commands")
_EXIT_CODES = {"notFound": 3, "forbidden": 4, "conflict": 5, "limit": 6, "unavailable": 7, "storage": 8}
_BAD_INPUT = (-32700, -32601, -32602)


def main(argv: list[str] | None = None) -> int:
    if argv is None and sys.getfilesystemencoding() == "ascii" and "utf8" not in sys._xoptions:
        # In a C locale no other argument or path could be read, and only a new interpreter can change that.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    argv = sys.argv[1:] if argv is None else argv
    if argv[:1] == ["hook"] and argv[1:] not in (["-h"], ["--help"]):
        from memoryd.integration import hook

        # Python's orderly shutdown would keep the agent waiting, and the hook leaves nothing to flush.
        os._exit(hook.main(argv[1:]))
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        # Python has None for a stream that the caller closed.
        setattr(sys, name, getattr(sys, name) or open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        code = _run(argv) or 0
        sys.stdout.flush()
        return int(code)
    except MemorydError as error:
        from memoryd.cli.output import warn

        warn(f"memoryd: {error}")
        return 2 if error.code in _BAD_INPUT else _EXIT_CODES.get(error.kind or "", 1)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Without this, Python would try to flush once more at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        from memoryd.cli.output import warn

        warn(f"memoryd: {_explain(error)}")
        return 1


def build_parser(subcommand: str | None = None) -> argparse.ArgumentParser:
    # Hooks and MCP forwarders never come here, and must not pay for this import.
    from memoryd.cli.parsing import Commands, Parser

    parser = Parser(prog="memoryd", description="Long-term memory for AI agents.")
    parser.add_argument("--version", action="version", version=f"memoryd {__version__}")
    commands = Commands(parser)
    modules = sorted(name[:-3] for name in os.listdir(_FOLDER) if name.endswith(".py") and name[0].isalpha())
    for name in [subcommand] if subcommand in modules else modules:
        importlib.import_module(f"{_PACKAGE}.{name}").register(commands)
    return parser


def _explain(error: OSError) -> str:
    if isinstance(error, FileNotFoundError):
        # Only the search for the working folder fails without naming a file.
        return f"{error.filename or 'the working folder'} does not exist"
    return f"{f'cannot use {error.filename}: ' if error.filename else ''}{error.strerror or error}"


def _run(argv: list[str]) -> int | None:
    match argv:
        case ["mcp", "--client", client] if not client.startswith("-"):
            from memoryd.integration import mcp

            return mcp.forward(client)
    arguments = build_parser(argv[0] if argv else None).parse_args(argv)
    code: int | None = arguments.run(arguments)
    return code
