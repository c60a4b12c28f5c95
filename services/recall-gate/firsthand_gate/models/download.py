"""Finds a model on disk, or brings it into the shared Hugging Face cache with progress."""

import io
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from firsthand.messages.common import Progress

# A repository holds its weights in up to six formats, of which one is needed.
WEIGHTS = ("model.safetensors", "pytorch_model.bin")
SMALL_FILES = ("*.json", "*.txt", "*.model")
OTHER_RUNTIMES = ("onnx/*", "openvino/*")


def on_disk(name: str) -> Path | None:
    """A folder that the user named, or the cached copy. It never asks the network."""
    from huggingface_hub import try_to_load_from_cache

    if (folder := Path(name).expanduser()).is_dir():
        return folder
    cached = (try_to_load_from_cache(name, weights) for weights in WEIGHTS)
    return next((Path(path).parent for path in cached if isinstance(path, str)), None)


def fetch(name: str, report: Callable[[Progress], None]) -> Path:
    from huggingface_hub import hf_hub_download, list_repo_files
    from huggingface_hub.utils import tqdm

    class Reporter(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            kept = {key: options[key] for key in ("total", "initial") if key in options}
            super().__init__(*arguments, **kept, file=io.StringIO(), disable=False)

        def display(self, *_: Any, **__: Any) -> None:
            done, total = int(self.n), int(self.total or 0)
            report(Progress(activity=f"downloading {name}", done=done, total=total, unit="bytes"))

    report(Progress(activity=f"downloading {name}"))
    files = [file for file in list_repo_files(name) if not _matches(file, OTHER_RUNTIMES)]
    weights = next((each for each in WEIGHTS if each in files), None)
    if weights is None:
        raise OSError(f"it has no {' or '.join(WEIGHTS)}")
    for file in files:
        if _matches(file, (*SMALL_FILES, f"*/{weights}")):
            hf_hub_download(name, file)
    # The weights come last, so that `on_disk` never takes a broken download for a whole one.
    return Path(hf_hub_download(name, weights, tqdm_class=Reporter)).parent


def _matches(file: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatch(file, pattern) for pattern in patterns)
