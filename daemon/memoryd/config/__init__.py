"""The home's `config.toml`. Every key is optional; each section's keys are declared in a module of this package."""

import tomllib
from pathlib import Path

import msgspec

from memoryd.config.capture import Capture
from memoryd.config.core import Daemon, Embedding, Search
from memoryd.config.http import Http, Proxy
from memoryd.config.projects import Projects
from memoryd.config.section import Section
from memoryd.config.sync import Sync
from memoryd.errors import BadParams


class Config(Section, frozen=True):
    daemon: Daemon = Daemon()
    embedding: Embedding = Embedding()
    search: Search = Search()
    projects: Projects = Projects()
    capture: Capture = Capture()
    http: Http = Http()
    proxy: Proxy = Proxy()
    sync: Sync = Sync()


def load(path: Path) -> Config:
    try:
        return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), Config)
    except FileNotFoundError:
        return Config()
    except (OSError, ValueError, msgspec.ValidationError) as error:
        raise BadParams(f"{path}: {str(error).replace('`$.', '`')}") from error
