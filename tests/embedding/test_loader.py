"""Preparing and loading, with real child processes, against a hub that fails in the ways that real ones do."""

import json
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

from memoryd.embedding import DEFAULT_MODEL, prepared
from memoryd.errors import Cancelled, Storage, Unavailable
from tests.embedding.hub import COMMIT, GRAPH, NAME, Hub, tiny_model, write_files

# A stand-in for the daemon, in a process that a test can kill or limit.
DAEMON = """
import pathlib, sys
from memoryd.embedding.loader import Loader
loader = Loader(sys.argv[1], pathlib.Path(sys.argv[2]), auto_prepare=False, on_ready=print)
print(repr(loader.prepare().exception()))
"""


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path):
    hub = Hub()
    monkeypatch.setenv("HF_ENDPOINT", hub.url)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
    for name in ("HF_TOKEN", "HF_HUB_OFFLINE"):
        monkeypatch.delenv(name, raising=False)
    yield hub
    hub.stop()


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def half_downloaded(cache, hub):
    return any(path.stat().st_size == len(hub.files[GRAPH]) // 2 for path in cache.rglob("model.onnx.partial"))


def test_importing_the_loader_is_cheap():
    code = "import sys, memoryd.embedding.loader; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "onnxruntime", "tokenizers", "huggingface_hub"}.intersection(loaded)


def test_nothing_is_downloaded_unasked(new_loader, hub):
    started, needed = new_loader(NAME, auto_prepare=True), new_loader(NAME)
    started.start()
    needed.need()
    assert [(each.wait(60), each.state) for each in (started, needed)] == [(None, "missing")] * 2
    assert hub.requests == []


def test_homes_that_race_share_one_download_and_others_notice_it(new_loader, hub, cache):
    announced = []
    bystander = new_loader(NAME, on_ready=announced.append)
    bystander.start()
    first, second = new_loader(NAME, auto_prepare=True), new_loader(NAME)
    first.need()
    job = second.prepare()
    assert second.prepare() is job
    until(lambda: first.state == "ready")
    assert job.result().fingerprint == first.model.fingerprint
    assert hub.graph_ranges() == [0]
    assert all(COMMIT in path for method, path, _ in hub.requests if method == "GET")
    assert [path for path in cache.iterdir() if path.is_dir()] == [prepared.folder_for(NAME, cache)]

    hub.requests.clear()
    bystander.need()
    assert [bystander.wait(60)] == announced != [None]
    assert (bystander.state, bystander.error, hub.requests) == ("ready", None, [])


def test_a_cancelled_download_resumes(new_loader, hub, cache):
    hub.faults = {"stall"}
    loader = new_loader(NAME, auto_prepare=True)
    job = loader.prepare()
    until(lambda: half_downloaded(cache, hub) and (loader.progress or 0) > 0.49)
    assert (loader.wait(600), loader.state) == (None, "downloading")
    loader.cancel()
    loader.need()
    assert loader.state == "missing"
    assert loader.prepare().result().dimensions == 16
    assert isinstance(job.exception(), Cancelled)
    assert hub.graph_ranges() == [0, len(hub.files[GRAPH]) // 2]


@pytest.mark.parametrize("faults", [{"drop"}, {"drop", "no ranges"}])
def test_a_dropped_connection_is_picked_up(new_loader, hub, faults):
    hub.faults = set(faults)
    assert new_loader(NAME).prepare().result().dimensions == 16
    assert hub.graph_ranges() == [0, len(hub.files[GRAPH]) // 2]


def test_the_child_dies_with_a_killed_daemon(hub, cache):
    hub.faults = {"stall"}
    with subprocess.Popen([sys.executable, "-c", DAEMON, NAME, cache]) as daemon:
        try:
            until(lambda: half_downloaded(cache, hub))
            [child] = psutil.Process(daemon.pid).children()
        finally:
            daemon.kill()

    def has_ended():
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    until(has_ended)
    assert not prepared.folder_for(NAME, cache).exists()


def test_a_folder_takes_over_from_a_stuck_download(new_loader, hub, cache, tmp_path):
    hub.faults = {"stall"}
    loader = new_loader(NAME)
    job = loader.prepare()
    until(lambda: half_downloaded(cache, hub))
    assert loader.prepare(write_files(tmp_path / "copied", hub.files)).result() is job.result()
    assert not list(cache.rglob("*.partial"))


def test_offline_names_the_ways_out_and_backs_off(new_loader, hub):
    hub.stop()
    loader = new_loader(DEFAULT_MODEL, auto_prepare=True)
    with pytest.raises(Unavailable, match=r"Could not download .* from 127\.0\.0\.1.*HF_ENDPOINT.*folder"):
        loader.prepare().result()
    loader.need()
    assert loader.state == "failed"
    assert "Could not download" in loader.error


def test_a_corrupt_download_is_refused_and_not_kept(new_loader, hub):
    hub.faults = {"corrupt"}
    loader = new_loader(NAME)
    with pytest.raises(Unavailable, match="wrong checksum"):
        loader.prepare().result()
    hub.faults = set()
    assert loader.prepare().result() is loader.model
    assert loader.error is None


def test_a_full_disk_is_named_and_the_download_resumes(new_loader, hub, cache):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))"
    output = subprocess.check_output([sys.executable, "-c", limit + DAEMON, NAME, cache], text=True)
    assert output.startswith("Storage(") and "no room" in output and "MEMORYD_MODELS" in output
    new_loader(NAME).prepare().result()
    assert hub.graph_ranges() == [0, 100_000]


def test_a_cache_that_cannot_be_made_is_named(new_loader, cache):
    cache.touch()
    with pytest.raises(Storage, match="MEMORYD_MODELS"):
        new_loader(NAME).prepare().result()


@pytest.mark.parametrize(
    ("name", "files", "message"),
    [
        ("acme/absent", None, "The hub has no tokenizer.json for acme/absent"),
        ("./my models/tiny", None, "neither a hub id"),
        (DEFAULT_MODEL, {"model.safetensors": b"other weights"}, "model.safetensors is missing, or is not the file"),
        (NAME, {}, "is not a folder"),
        (NAME, {"tokenizer.json": b"{}"}, "ships ONNX"),
        (NAME, {**tiny_model(), GRAPH: b"not a graph"}, "Check the model's files"),
        (NAME, {**tiny_model(), "1_Pooling/config.json": b'{"pooling_mode_max_tokens": true}'}, "pools by max"),
    ],
)
def test_a_wrong_model_gets_a_clear_error(new_loader, cache, tmp_path, name, files, message):
    source = None if files is None else write_files(tmp_path / "source", files)
    with pytest.raises(Unavailable, match=message):
        new_loader(name).prepare(source).result()
    assert not [path for path in cache.rglob("*") if path.is_file() and path.suffix != ".lock"]


def test_damage_is_found_and_repaired(new_loader, cache):
    fingerprint = new_loader(NAME).prepare().result().fingerprint
    folder = prepared.folder_for(NAME, cache)
    for path in sorted(folder.iterdir()):
        whole = path.read_bytes()
        middle = len(whole) // 2
        for damaged in (whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :], whole[:middle]):
            path.write_bytes(damaged)
            loader = new_loader(NAME, auto_prepare=True)
            loader.start()
            assert (loader.wait(60), loader.state) == (None, "failed")
            assert "damaged" in loader.error
        path.write_bytes(whole)

    (folder / "model.onnx").unlink()
    loader = new_loader(NAME, auto_prepare=True)
    loader.start()
    loader.need()
    until(lambda: loader.state == "ready")
    assert loader.model.fingerprint == fingerprint


def test_a_local_model_follows_its_files_and_their_settings(new_loader, hub, tmp_path):
    folder = write_files(tmp_path / "我的 model", tiny_model())
    by_mean = new_loader(folder).prepare().result()
    np.testing.assert_allclose(*by_mean.embed(["cat dog", "dog cat", "the bird the bird"])[:2], atol=1e-6)

    settings = {
        "1_Pooling/config.json": {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False},
        "config_sentence_transformers.json": {"prompts": {"query": "bird "}},
    }
    write_files(folder, {name: json.dumps(content).encode() for name, content in settings.items()})
    by_first = new_loader(folder).prepare().result()
    assert by_first.fingerprint != by_mean.fingerprint
    np.testing.assert_allclose(by_first.embed_query("cat"), by_first.embed(["bird dog"])[0], atol=1e-6)
    assert hub.requests == []
