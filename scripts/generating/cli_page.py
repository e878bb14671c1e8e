"""docs/cli.md. It reads the parsers themselves, because argparse's own help differs between Python versions."""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence

from scripts.generating.text import one_line, opening, page

# An option that this many subcommands describe in the same words is described once.
_SHARED_FROM = 4


def render(parser: argparse.ArgumentParser) -> str:
    runnable = {name: each for name, each in subcommands(parser) if each.get_default("run")}
    uses = Counter(_row(action) for each in runnable.values() for action in _arguments(each) if action.option_strings)
    shared = [row for row, count in uses.items() if row and count >= _SHARED_FROM]
    blocks = [opening("cli.md"), "## Shared options", "\n".join(shared), "## Commands"]
    for name, each in runnable.items():
        rows = [row for action in _arguments(each) if (row := _row(action)) and row not in shared]
        usage = " ".join([name, *_usage(each)])
        blocks += [f"### `{name}`", one_line(each.description), f"    {usage}", "\n".join(rows)]
    return page(blocks)


def subcommands(
    parser: argparse.ArgumentParser, path: str = "memoryd"
) -> Iterator[tuple[str, argparse.ArgumentParser]]:
    """Every subcommand and group, with the words that call it."""
    for name, child in sorted(_children(parser).items()):
        yield f"{path} {name}", child
        yield from subcommands(child, f"{path} {name}")


def _children(parser: argparse.ArgumentParser) -> dict[str, argparse.ArgumentParser]:
    groups = [action for action in parser._actions if isinstance(action, argparse._SubParsersAction)]
    return {name: child for group in groups for name, child in group.choices.items()}


def _arguments(parser: argparse.ArgumentParser) -> list[argparse.Action]:
    shown = [action for action in parser._actions if action.dest != "help" and action.help != argparse.SUPPRESS]
    shown = [action for action in shown if not isinstance(action, argparse._SubParsersAction)]
    return sorted(shown, key=lambda action: bool(action.option_strings))


def _usage(parser: argparse.ArgumentParser) -> list[str]:
    groups = {action: group for group in parser._mutually_exclusive_groups for action in group._group_actions}
    words = []
    for action in _arguments(parser):
        if group := groups.get(action):
            choice = " | ".join(_spelling(each, each.option_strings[-1:]) for each in group._group_actions)
            words.append(f"({choice})" if group.required else f"[{choice}]")
        else:
            word = _spelling(action, action.option_strings[-1:])
            needed = action.required if action.option_strings else action.nargs not in ("?", "*")
            words.append(word if needed else f"[{word}]")
    return list(dict.fromkeys(words))


def _row(action: argparse.Action) -> str:
    help = one_line(action.help) % vars(action)
    return f"- `{_spelling(action, action.option_strings)}`: {help}" if help else ""


def _spelling(action: argparse.Action, flags: Sequence[str]) -> str:
    value = str(action.metavar or action.dest).upper()
    if action.choices and not action.metavar:
        value = "|".join(map(str, action.choices))
    if action.nargs in ("*", "+", argparse.REMAINDER):
        value += "..."
    if flags and action.nargs == "?":
        value = f"[{value}]"
    return " ".join(filter(None, [", ".join(flags), "" if action.nargs == 0 else value]))
