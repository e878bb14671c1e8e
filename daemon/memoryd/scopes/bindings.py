"""The partition that a client's binding leads to."""

from typing import NamedTuple

from memoryd.protocol.identity import OWNER_BINDING
from memoryd.scopes import accounts
from memoryd.store import clients
from memoryd.store.database import Db


class Choice(NamedTuple):
    scope: str
    reason: str


def of_owner(db: Db) -> Choice:
    scope = accounts.current(db)
    return Choice(scope, "signed in" if scope.startswith("user:") else "not signed in, so the anonymous profile")


def of_client(db: Db, client: str) -> Choice:
    """Whatever is wrong with a binding, the client ends up isolated, never in the owner's partition."""
    binding = clients.binding_of(db, client)
    if binding is None:
        return Choice(isolated(client), "not bound, so isolated")
    bound = "bound" if binding.client == client else f"an alias of {binding.client}, which is bound"
    if binding.value == OWNER_BINDING:
        return Choice(accounts.current(db), f"{bound} to the owner's partition")
    if binding.scope is None:
        return Choice(isolated(client), f"{bound} to a domain that is gone, so isolated")
    if accounts.split(binding.scope)[0] != accounts.current(db):
        return Choice(isolated(client), f"{bound} to a domain of another account, so isolated")
    return Choice(binding.scope, f"{bound} to the domain {binding.value}")


def isolated(client: str) -> str:
    return f"host:{client}"
