"""Installs the peers, their Python and their model in the user's cache folder, once."""

import json
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

import platformdirs

CACHE = platformdirs.user_cache_path("memoryd") / "peers"

_MODEL = "Xenova/all-MiniLM-L6-v2"
_PATIENCE_SECONDS = 300
_MODEL_FILES = "onnx/model.onnx config.json tokenizer.json tokenizer_config.json special_tokens_map.json vocab.txt"
_STOP_WORD_LISTS = (
    "arabic danish dutch english finnish french german greek hungarian italian norwegian portuguese romanian russian "
    "spanish swedish turkish"
)


def environment(folder: str, requirements: Sequence[str]) -> Path:
    """A virtual environment with these requirements. Returns its folder of programs."""
    venv = CACHE / folder
    stamp, wanted = venv / "requirements.txt", "\n".join(requirements)
    if not stamp.exists() or stamp.read_text() != wanted:
        print(f"installing {requirements[0]}", flush=True)
        # Many builds of Python cannot load SQLite extensions, which one peer needs.
        python = _from_conda_forge("python", "python=3.12") / "bin" / "python"
        subprocess.run([python, "-m", "venv", "--clear", "--without-pip", venv], check=True)
        subprocess.run([python, "-m", "pip", "--python", venv, "install", "--quiet", *requirements], check=True)
        stamp.write_text(wanted)
    return venv / "bin"


def spacy_model() -> Path:
    """A folder to put on the import path."""
    return _from_conda_forge("spacy", "--no-deps", "spacy-model-en_core_web_sm=3.8.0")


def home(*, padded: bool) -> Path:
    """A home folder that holds the model wherever a peer looks for it.

    The model's tokenizer pads every text to 128 tokens. Without that, the vectors are the same and come sooner.
    """
    folder = CACHE / ("home" if padded else "home-unpadded")
    if not (folder / "complete").exists():
        shutil.rmtree(folder, ignore_errors=True)
        model = _download(folder / "model")
        if not padded:
            tokenizer = model / "tokenizer.json"
            tokenizer.write_text(json.dumps(json.loads(tokenizer.read_bytes()) | {"padding": None}))
        stop_words = folder / "bm25"
        stop_words.mkdir()
        for language in _STOP_WORD_LISTS.split():
            (stop_words / f"{language}.txt").touch()
        (stop_words / "config.json").touch()
        for peer in ("mcp_memory", "chroma"):
            _link(folder / ".cache" / peer / "onnx_models" / "all-MiniLM-L6-v2" / "onnx", model)
        _link_snapshot(folder / "fastembed" / "models--Qdrant--all-MiniLM-L6-v2-onnx", model)
        _link_snapshot(folder / "fastembed" / "models--Qdrant--bm25", stop_words)
        (folder / "complete").touch()
    return folder


def _from_conda_forge(folder: str, *arguments: str) -> Path:
    prefix = CACHE / folder
    if not any(prefix.glob("conda-meta/*.json")):
        if not shutil.which("micromamba"):
            raise RuntimeError("installing the peers needs micromamba")
        channel = ["--override-channels", "--channel", "conda-forge"]
        subprocess.run(["micromamba", "create", "-qy", "--prefix", prefix, *channel, *arguments], check=True)
    return prefix


def _download(folder: Path) -> Path:
    from huggingface_hub import get_session, hf_hub_url

    folder.mkdir(parents=True)
    for name in _MODEL_FILES.split():
        response = get_session().get(hf_hub_url(_MODEL, name), follow_redirects=True, timeout=_PATIENCE_SECONDS)
        (folder / Path(name).name).write_bytes(response.raise_for_status().content)
    return folder


def _link_snapshot(repository: Path, files: Path) -> None:
    """Lay files out as the cache of huggingface_hub does."""
    revision = "0" * 40
    _link(repository / "snapshots" / revision, files)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(revision)


def _link(path: Path, target: Path) -> None:
    path.parent.mkdir(parents=True)
    path.symlink_to(target)
