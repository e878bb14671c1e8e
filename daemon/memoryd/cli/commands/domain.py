"""`memoryd domain`, for private domains."""

from typing import Any

from memoryd.cli import asking, output
from memoryd.cli.commands.partitions import holdings
from memoryd.cli.parsing import Arguments, Commands, add_yes
from memoryd.errors import Conflict, MemorydError, NotFound


def register(commands: Commands) -> None:
    group = commands.group("domain", "Create, list, rename and delete private domains.")
    parser = group.add_printing("create", create)
    parser.add_argument("name")
    parser.add_argument("--id", help="its id, starting with pd_ (default: a random one)")
    group.add_printing("list", list_domains)
    parser = group.add_printing("rename", rename)
    parser.add_argument("domain", help="its id or name")
    parser.add_argument("name")
    parser = group.add_printing("delete", delete)
    parser.add_argument("domain", help="its id or name")
    fate = parser.add_mutually_exclusive_group()
    fate.add_argument("--move-to", metavar="PARTITION", help="move its memories there")
    fate.add_argument("--clear", action="store_true", help="erase its memories")
    add_yes(parser)


def create(arguments: Arguments) -> None:
    """Add a domain, which is a partition of its own."""
    _require_free(arguments.name)
    domain = asking.call("private_domain_create", name=arguments.name, id=arguments.id)
    output.result(arguments, domain, f"Created {domain['name']} as {domain['memoryScope']}")


def list_domains(arguments: Arguments) -> None:
    """List your domains."""
    found = asking.call("private_domain_list")
    rows = [(each["id"], each["name"], each["count"], each["memoryScope"]) for each in found["domains"]]
    output.result(arguments, found, lambda: output.table(("ID", "NAME", "MEMORIES", "PARTITION"), rows))


def rename(arguments: Arguments) -> None:
    """Change a domain's name."""
    id = find(arguments.domain)["id"]
    _require_free(arguments.name, id)
    domain = asking.call("private_domain_rename", id=id, name=arguments.name)
    output.result(arguments, domain, f"Renamed {domain['id']} to {domain['name']}")


def delete(arguments: Arguments) -> None:
    """Delete a domain. If it holds memories, say what becomes of them."""
    domain = find(arguments.domain)
    held = holdings().get(domain["memoryScope"])
    if held and not (arguments.move_to or arguments.clear):
        raise Conflict(f"{domain['name']} holds {held}: pass --move-to PARTITION or --clear")
    if held and arguments.clear and not (arguments.yes or asking.agrees(f"Erase {held}, for good?")):
        raise MemorydError("nothing was erased; pass --yes to clear without being asked")
    done = asking.call("private_domain_delete", id=domain["id"], moveTo=arguments.move_to, clear=arguments.clear)
    output.result(arguments, done, f"Deleted {domain['name']}")


def find(typed: str) -> dict[str, Any]:
    """The domain with this id, or else with this name."""
    domains: list[dict[str, Any]] = asking.call("private_domain_list")["domains"]
    found = [each for each in domains if each["id"] == typed] or [each for each in domains if each["name"] == typed]
    if not found:
        raise NotFound(f"you have no domain {typed}: see `memoryd domain list`")
    if len(found) > 1:
        raise Conflict(f"several domains are named {typed}: give one of {', '.join(each['id'] for each in found)}")
    return found[0]


def _require_free(name: str, but: str | None = None) -> None:
    if any(each["name"] == name and each["id"] != but for each in asking.call("private_domain_list")["domains"]):
        raise Conflict(f"you have a domain named {name} already")
