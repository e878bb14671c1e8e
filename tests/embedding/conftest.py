"""The real models, built once in the user's cache, and loaders that are closed after each test."""

import os
from pathlib import Path

import platformdirs
import pytest

from memoryd.embedding import DEFAULT_MODEL
from memoryd.embedding.loader import Loader


@pytest.fixture(scope="session")
def real_cache():
    return Path(os.environ.get("MEMORYD_MODELS") or platformdirs.user_cache_path("memoryd") / "models")


@pytest.fixture(scope="session")
def granite(real_cache):
    return Loader(DEFAULT_MODEL, real_cache, auto_prepare=False, on_ready=lambda _: None).prepare().result()


@pytest.fixture(scope="session")
def minilm(real_cache):
    return Loader("Xenova/all-MiniLM-L6-v2", real_cache, auto_prepare=False, on_ready=lambda _: None).prepare().result()


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "models"


@pytest.fixture
def new_loader(cache):
    loaders = []

    def make(name, *, auto_prepare=False, on_ready=lambda _: None):
        loaders.append(Loader(str(name), cache, auto_prepare=auto_prepare, on_ready=on_ready))
        return loaders[-1]

    yield make
    for loader in loaders:
        loader.close()
