"""Declares subcommands, and the options that many of them share."""

import argparse
from collections.abc import Callable
from typing import NoReturn

Arguments = argparse.Namespace
Run = Callable[[Arguments], int | None]


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """The message may quote an argument, which must not act on the terminal."""
        super().error("".join(each if each.isprintable() else ascii(each)[1:-1] for each in message))


class Commands:
    """The subcommands of one parser."""

    def __init__(self, parser: Parser) -> None:
        self._parsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(self, name: str, run: Run) -> Parser:
        """The function's docstring is the help."""
        parser = self._parsers.add_parser(name, help=run.__doc__, description=run.__doc__)
        parser.set_defaults(run=run)
        return parser

    def add_printing(self, name: str, run: Run) -> Parser:
        """A subcommand that prints data, and so takes `--json`."""
        parser = self.add(name, run)
        parser.add_argument("--json", action="store_true", help="print the result as JSON")
        return parser

    def group(self, name: str, help: str) -> Commands:
        return Commands(self._parsers.add_parser(name, help=help, description=help))


def add_scope(parser: Parser) -> None:
    parser.add_argument("--scope", metavar="PARTITION", help="the partition (default: your own)")


def add_place(parser: Parser, global_help: str) -> None:
    add_scope(parser)
    where = parser.add_mutually_exclusive_group()
    where.add_argument("-g", "--global", dest="everywhere", action="store_true", help=global_help)
    where.add_argument(
        "--root", metavar="FOLDER", help="the project in this folder (default: the repository you are in)"
    )
    where.add_argument("--project", metavar="ID", help="the project with this id")
    parser.add_argument("--session", metavar="ID", help="the session")


def add_yes(parser: Parser) -> None:
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask")
