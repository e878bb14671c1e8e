"""The default model in this process, for scripts that need vectors without a daemon."""

from memoryd.embedding import DEFAULT_MODEL
from memoryd.embedding.loader import Loader
from memoryd.embedding.model import Model
from memoryd.home import model_cache


def default_model() -> Model:
    loader = Loader(DEFAULT_MODEL, model_cache(), auto_prepare=True, on_ready=lambda _: None)
    loader.start()
    loader.prepare(None).result()
    assert loader.model
    return loader.model
