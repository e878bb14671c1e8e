"""Runs a test both with the real embedding model and without one."""

import pytest

from memoryd.embedding import DEFAULT_MODEL
from memoryd.embedding.loader import Loader
from memoryd.home import model_cache


@pytest.fixture(scope="session")
def model():
    loader = Loader(DEFAULT_MODEL, model_cache(), auto_prepare=False, on_ready=lambda _: None)
    yield loader.prepare().result()
    loader.close()


@pytest.fixture(params=["words", "embedding"])
def any_model(request):
    return request.getfixturevalue("model") if request.param == "embedding" else None
