"""The owner's account: the signed-in user, or else this home's anonymous profile."""

import secrets

from memoryd.errors import NotFound
from memoryd.store import domains, partitions, settings
from memoryd.store.database import Db


def ensure_profile(db: Db) -> None:
    if settings.get(db, "profile") is None:
        settings.put(db, "profile", f"lp_{secrets.token_hex(6)}")


def current(db: Db) -> str:
    """The owner's own partition."""
    user = signed_in(db)
    return f"user:{user}" if user else anonymous(db)


def anonymous(db: Db) -> str:
    return f"local:{settings.get(db, 'profile')}"


def signed_in(db: Db) -> str | None:
    return settings.get(db, "user")


def switch(db: Db, user: str | None) -> None:
    """Sign in, or out with None."""
    settings.put(db, "user", user)
    db.changed.identities = True


def require_domain(db: Db, id: str) -> int:
    """The partition of one of the current account's domains."""
    key = partitions.find(db, domain_scope(current(db), id))
    if not domains.name_of(db, key):
        raise NotFound(f"{current(db)} has no domain {id}")
    return key


def domain_scope(account: str, domain: str) -> str:
    return f"{account}/domain:{domain}"


def split(scope: str) -> tuple[str, str | None]:
    """A partition's account, and its domain if it is one."""
    account, _, domain = scope.partition("/domain:")
    return account, domain or None
