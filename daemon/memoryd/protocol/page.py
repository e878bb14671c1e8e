"""Params and results of the commands that serve the owner's page."""

from datetime import datetime

from memoryd.protocol.base import Id, Params, Result


class PageLink(Result, kw_only=True):
    url: str
    expires_at: datetime


class ProjectNamesParams(Params, kw_only=True):
    project_ids: list[Id]


class ProjectNames(Result, kw_only=True):
    names: dict[str, str]
