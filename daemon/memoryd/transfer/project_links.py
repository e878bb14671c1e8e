"""What another machine must know of a project: its ids and its repository's origins, but never a local path."""

from collections.abc import Iterable

from memoryd.store import projects
from memoryd.store.database import Db
from memoryd.transfer.lines import ProjectLine

_ORIGIN = "origin:"


def describe(db: Db, ids: Iterable[str]) -> list[ProjectLine]:
    """A line for each of these projects that is more than a bare id."""
    described = []
    for family in sorted({projects.family(db, id) for id in ids}):
        origins = [each.removeprefix(_ORIGIN) for each in projects.aliases(db, family[0]) if each.startswith(_ORIGIN)]
        if origins or len(family) > 1:
            described.append(ProjectLine(ids=sorted(family), origins=origins))
    return described


def learn(db: Db, line: ProjectLine) -> None:
    """Join all that the line names into one project."""
    aliases = [_ORIGIN + origin for origin in line.origins]
    leads = {alias: projects.follow(db, alias) for alias in aliases}
    kept, *others = [lead.family for lead in leads.values() if lead] + line.ids
    for other in others:
        if other not in projects.family(db, kept):
            projects.join(db, kept, other)
    for alias, lead in leads.items():
        if lead is None:
            projects.point(db, alias, kept)
