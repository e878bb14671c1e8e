"""Nothing that users can call or set goes without a description."""

from memoryd.cli.main import build_parser
from memoryd.config import Config
from memoryd.dispatch.table import Table
from scripts.generating import cli_page, config_page, reading


def test_every_command_and_its_module_is_described():
    table = Table()
    assert [name for name, command in table.commands.items() if not command.doc] == []
    assert [module.__name__ for module in table.modules if not module.__doc__] == []


def test_every_subcommand_is_described():
    found = dict(cli_page.subcommands(build_parser()))
    assert "memoryd domain create" in found
    assert [name for name, parser in found.items() if not parser.description] == []


def test_every_config_key_is_described():
    keys = {f"{header} {key.name}": key for header, keys in config_page.sections(Config) for key in keys}
    assert "[daemon] idle_minutes" in keys
    assert [name for name, key in keys.items() if not reading.description(key.type)] == []
