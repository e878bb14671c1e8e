"""The real models, against vectors recorded from sentence-transformers by scripts/record-reference-vectors."""

import json
import platform
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest

from memoryd.embedding import prepared
from memoryd.embedding.bpe import Bpe
from memoryd.embedding.encoders import Run
from memoryd.embedding.model import unit_length
from tests.harness import until

TEXTS = json.loads(Path(__file__).with_name("reference_texts.json").read_bytes())
REFERENCE = dict(np.load(Path(__file__).with_name("reference.npz")))

EMBED = """
import json, pathlib, sys
from memoryd.embedding import prepared
from memoryd.embedding.model import Model
name, folder = sys.argv[1], pathlib.Path(sys.argv[2])
print(json.dumps(Model.load(name, folder, prepared.verify(name, folder)).embed_query(sys.argv[3]).tolist()))
"""


def expected(key, model, cache):
    """Centre the recorded vectors too. Raw cosines are all so high that they would hide a fault."""
    mean = np.load(prepared.folder_for(model.name, cache) / prepared.MEAN)
    return unit_length(REFERENCE[key].astype(np.float32) - mean)


@pytest.fixture(params=["granite", "minilm"])
def model(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize(("key", "least", "on_average"), [("granite", 0.98, 0.994), ("minilm", 0.9999, 0.9999)])
def test_vectors_match_the_reference(request, real_cache, key, least, on_average):
    model = request.getfixturevalue(key)
    cosines = (model.embed(TEXTS) * expected(key, model, real_cache)).sum(axis=1)
    assert cosines.min() > least
    assert cosines.mean() > on_average


def test_token_ids_match_the_reference(granite, real_cache):
    bpe = Bpe(prepared.folder_for(granite.name, real_cache))
    recorded = [each.tolist() for each in np.split(REFERENCE["ids"], np.cumsum(REFERENCE["lengths"])[:-1])]
    assert [bpe.encode(text, 512) for text in TEXTS] == recorded
    assert bpe.encode(TEXTS[-1], 10) == recorded[-1][:9] + recorded[-1][-1:]
    assert bpe.encode("a <|return|> b", 512).count(recorded[0][-1]) == 1


@pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"), reason="needs qemu-user on x86-64"
)
@pytest.mark.parametrize("cpu", ["Nehalem", "Haswell"], ids=["no AVX", "AVX2 without VNNI"])
def test_the_same_folder_is_accurate_on_older_processors(granite, real_cache, cpu, monkeypatch):
    # This would make numpy use the kernels of a processor other than the emulated one.
    monkeypatch.delenv("OPENBLAS_CORETYPE", raising=False)
    folder = prepared.folder_for(granite.name, real_cache)
    command = ["qemu-x86_64", "-cpu", cpu, sys.executable, "-c", EMBED, granite.name, folder, TEXTS[2]]
    vector = json.loads(subprocess.check_output(command))
    assert vector @ expected("granite", granite, real_cache)[2] > 0.99


def test_any_text_gets_a_unit_vector(model):
    texts = ["", " \n", "\0", "\ud800", "=" * 262_144, "漢" * 262_144, " " * 262_144, "word " * 52_000]
    for vectors in (model.embed(texts), np.array([model.embed_query(text) for text in texts])):
        assert (vectors.dtype, vectors.shape) == (np.float32, (len(texts), model.dimensions))
        np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert model.embed([]).shape == (0, model.dimensions)


def test_a_vector_does_not_depend_on_its_batch(model):
    alone = np.array([model.embed_query(text) for text in TEXTS])
    assert (model.embed(TEXTS) * alone).sum(axis=1).min() > 0.995


def test_two_cores_give_the_same_vector_and_then_rest(granite):
    encoder = granite._encoder
    ids = [encoder.tokenize("使用 PostgreSQL 而非 MySQL, and say why", 256)]
    assert np.allclose(encoder.encode(ids, Run(paired=True)), encoder.encode(ids, Run()), atol=1e-4)
    until(lambda: psutil.Process().cpu_percent(0.1) < 20)


def test_queries_that_interrupt_bulk_work_lose_none_of_it(granite):
    bulk, query = granite.embed(TEXTS * 2), granite.embed_query(TEXTS[2])
    with ThreadPoolExecutor(1) as pool:
        for _ in range(3):
            job = pool.submit(granite.embed, TEXTS * 2)
            while not job.done():
                np.testing.assert_array_equal(granite.embed_query(TEXTS[2]), query)
            np.testing.assert_array_equal(job.result(), bulk)


def test_centring_sets_unrelated_text_near_zero(granite):
    related, unrelated = granite.embed(["使用 PostgreSQL 而非 MySQL", "The plum tree flowers in April."])
    query = granite.embed_query("which database did we pick?")
    assert related @ query > 0.35
    assert abs(unrelated @ query) < 0.2


@pytest.mark.parametrize(
    ("filler", "last", "query"),
    [
        (
            "The build for module {} passed its checks. ",
            "The spare key is under the flowerpot.",
            "where do we hide our extra door opener",
        ),
        ("第{}个模块的构建已经通过了全部检查。", "备用钥匙放在门口的花盆下面。", "进不了家门怎么办"),
    ],
)
def test_the_last_sentence_of_a_long_text_is_findable(granite, filler, last, query):
    chunks = granite.chunks("".join(map(filler.format, range(60))) + last)
    assert last in chunks[np.argmax(granite.embed(chunks) @ granite.embed_query(query))]
