"""Sets sync up, and says how it stands."""

import secrets

from msgspec.structs import replace

from memoryd.config.sync import Sync
from memoryd.core import Core
from memoryd.errors import BadParams, Conflict, MemorydError
from memoryd.memories import moving
from memoryd.protocol.base import is_scope
from memoryd.protocol.sync import SyncSetUp, SyncSetupParams, SyncStatus
from memoryd.scopes import accounts
from memoryd.sync import files, pushing
from memoryd.sync.remote import Remote
from memoryd.sync.schedule import Schedule


def set_up(core: Core, params: SyncSetupParams) -> SyncSetUp:
    """Nothing changes on this machine until the remote has answered."""
    schedule = core.part(Schedule)
    chosen = _settings(schedule.settings, params)
    remote = Remote(chosen)
    # Synology's drives put a folder of their own into every other.
    users = [id for id in remote.folders(files.USERS) if is_scope(f"user:{id}") and id != "@eaDir"]
    with core.store.read() as db:
        user = params.user_id or accounts.signed_in(db)
    if user is None and len(users) > 1:
        raise Conflict(f"{remote.url} has several users: name yours with `userId` (--user), of {', '.join(users[:50])}")
    user = user or next(iter(users), f"u_{secrets.token_hex(6)}")
    remote.create()
    if files.read_meta(remote, user) is None and user not in users:
        # This claims the id, so that the next machine finds it even before the first push.
        files.write_meta(remote, pushing.summary(user, {}))
    with core.store.write() as db:
        migrates = params.migrate and accounts.signed_in(db) is None
        accounts.switch(db, user)
        scope = accounts.current(db)
        migrated = moving.migrate(core, db, accounts.anonymous(db), scope) if migrates else 0
    schedule.configure(replace(chosen, remote=remote.url))
    others = [id for id in users if id != user]
    return SyncSetUp(
        remote=remote.url,
        user_id=user,
        memory_scope=scope,
        adopted=user in users,
        migrated=migrated,
        other_users=others,
    )


def status(core: Core, *, fetch: bool) -> SyncStatus:
    schedule = core.part(Schedule)
    settings = schedule.settings
    with core.store.read() as db:
        user = accounts.signed_in(db)
    found = SyncStatus(
        remote=None,
        endpoint=None,
        region=settings.region,
        has_credentials=bool(settings.access_key_id and settings.secret_access_key),
        interval_minutes=settings.interval_minutes,
        user_id=user,
        running=schedule.running.locked(),
    )
    if not settings.remote:
        return found
    try:
        # A URL is shown only once it is known to hold no credentials.
        remote = Remote(settings)
        found.remote, found.endpoint = remote.url, None if remote.folder else settings.endpoint
        last = schedule.last(remote.url, user)
        found.last_sync, found.last_result, found.last_error = last.time, last.result, last.error
        found.meta = files.read_meta(remote, user) if fetch and user else None
    except MemorydError as error:
        found.meta_error = str(error)
    return found


def _settings(before: Sync, params: SyncSetupParams) -> Sync:
    if bool(params.access_key_id) != bool(params.secret_access_key):
        raise BadParams("give both `accessKeyId` and `secretAccessKey`")
    interval = before.interval_minutes if params.interval_minutes is None else params.interval_minutes
    if not params.remote.strip().lower().startswith("s3:"):
        return Sync(remote=params.remote, interval_minutes=interval)
    if not params.access_key_id and _tidied(params.endpoint) in (None, before.endpoint):
        return replace(before, remote=params.remote, interval_minutes=interval, region=params.region or before.region)
    return Sync(
        remote=params.remote,
        interval_minutes=interval,
        endpoint=_tidied(params.endpoint),
        region=_tidied(params.region),
        access_key_id=_tidied(params.access_key_id),
        secret_access_key=_tidied(params.secret_access_key),
        session_token=_tidied(params.session_token),
    )


def _tidied(pasted: str | None) -> str | None:
    return (pasted or "").strip() or None
