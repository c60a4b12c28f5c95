"""Finds a model on disk, or brings it into the shared Hugging Face cache with progress."""

import io
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from firsthand.messages.common import Progress
from firsthand_gate import settings

# A calibration holds for these weights, and a model's owner may publish others under its name.
REVISIONS = {
    settings.EMBEDDER: "2ab6fa8ea2d674564defd37171ae19079b864b33",
    settings.RERANKER: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    settings.VERIFIER: "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    settings.READER: "12b287c9df677e28b07f0a023850dba68c997dbf",
    settings.MULTILINGUAL_EMBEDDER: "d0638e6c9b1f30388df3fd3187951b547c422883",
    settings.MULTILINGUAL_RERANKER: "1427fd652930e4ba29e8149678df786c240d8825",
}
# A repository holds its weights in up to six formats, of which one is needed.
WEIGHTS = ("model.safetensors", "pytorch_model.bin")
SMALL_FILES = ("*.json", "*.txt", "*.model")
OTHER_RUNTIMES = ("onnx/*", "openvino/*")


def pinned(name: str) -> str:
    """The name with the revision that was measured, unless it gives one of its own."""
    return f"{name}@{REVISIONS[name]}" if name in REVISIONS else name


def on_disk(model: str) -> Path | None:
    """A folder that the user named, or the cached copy. It never asks the network."""
    from huggingface_hub import try_to_load_from_cache

    if (folder := Path(model).expanduser()).is_dir():
        return folder
    name, revision = _parts(model)
    cached = (try_to_load_from_cache(name, weights, revision=revision) for weights in WEIGHTS)
    return next((Path(path).parent for path in cached if isinstance(path, str)), None)


def fetch(model: str, report: Callable[[Progress], None]) -> Path:
    from huggingface_hub import hf_hub_download, list_repo_files
    from huggingface_hub.utils import tqdm

    name, revision = _parts(model)

    class Reporter(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            kept = {key: options[key] for key in ("total", "initial") if key in options}
            super().__init__(*arguments, **kept, file=io.StringIO(), disable=False)

        def display(self, *_: Any, **__: Any) -> None:
            done, total = int(self.n), int(self.total or 0)
            report(Progress(activity=f"downloading {name}", done=done, total=total, unit="bytes"))

    report(Progress(activity=f"downloading {name}"))
    listed = list_repo_files(name, revision=revision)
    files = [file for file in listed if not _matches(file, OTHER_RUNTIMES)]
    weights = next((each for each in WEIGHTS if each in files), None)
    if weights is None:
        raise OSError(f"it has no {' or '.join(WEIGHTS)}")
    for file in files:
        if _matches(file, (*SMALL_FILES, f"*/{weights}")):
            hf_hub_download(name, file, revision=revision)
    # The weights come last, so that `on_disk` never takes a broken download for a whole one.
    return Path(hf_hub_download(name, weights, revision=revision, tqdm_class=Reporter)).parent


def _parts(model: str) -> tuple[str, str | None]:
    name, _, revision = model.partition("@")
    return name, revision or None


def _matches(file: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatch(file, pattern) for pattern in patterns)
