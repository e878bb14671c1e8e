"""The page"""

from datetime import UTC, datetime, timedelta

from memoryd.dispatch.call import Call
from memoryd.dispatch.table import Mode, command
from memoryd.protocol.base import Params
from memoryd.protocol.page import PageLink, ProjectNames, ProjectNamesParams
from memoryd.store import projects
from memoryd.web.listener import Listener
from memoryd.web.news import News

PARTS = [News]


@command("memoryd_page_link", Mode.FREE, owner_only=True)
async def page_link(call: Call, params: Params) -> PageLink:
    """Start the HTTP listener, and give a link that signs one browser tab in to the page as the owner, once."""
    listener = call.core.part(Listener)
    url = await listener.invite()
    return PageLink(url=url, expires_at=datetime.now(UTC) + timedelta(seconds=listener.visits.lifetime))


@command("project_names", Mode.READ, owner_only=True)
def project_names(call: Call, params: ProjectNamesParams) -> ProjectNames:
    """Give each project a name to show: its repository's, else its folder's, else its id. Two may share a name."""
    names = {}
    for id in params.project_ids:
        known = [alias for alias in projects.aliases(call.db, id) if alias.startswith(("origin:", "path:"))]
        names[id] = min(known, default=id).rpartition("/")[2] or id
    return ProjectNames(names=names)
