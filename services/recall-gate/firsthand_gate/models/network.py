"""Runs one converted model on ONNX Runtime, and has it converted if that was never done."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from firsthand_gate.models.protocols import Pair, Vector

Role = Literal["embedder", "pairs", "reader"]

GRAPH, TOKENIZER, TRAITS = "model.onnx", "tokenizer.json", "traits.json"
# Raise it when `conversion` changes what it writes.
FORMAT = 1
# Texts share a pass up to this many characters. Past that, padding costs more than sharing saves.
PASS_CHARACTERS = 1000


@dataclass(frozen=True)
class Traits:
    labels: list[str]
    """What each of a cross-encoder's scores means."""
    prompts: dict[str, str]


class Network:
    def __init__(self, folder: Path, threads: int) -> None:
        # Unless this is set before it is imported, ONNX Runtime reports its use to Microsoft.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH, options, providers=["CPUExecutionProvider"]
        )
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self.traits = Traits(**json.loads((folder / TRAITS).read_text()))
        self.vocabulary_size: int = self._tokenizer.get_vocab_size()

    def run(self, inputs: Sequence[str | Pair]) -> list[Vector]:
        sizes = [len("".join(each)) for each in inputs]
        passes: list[list[int]] = []
        for at in sorted(range(len(inputs)), key=sizes.__getitem__):
            if not passes or (len(passes[-1]) + 1) * sizes[at] > PASS_CHARACTERS:
                passes.append([])
            passes[-1].append(at)
        results: dict[int, Vector] = {}
        for each in passes:
            results.update(zip(each, self._pass([inputs[at] for at in each]), strict=True))
        return [results[at] for at in range(len(inputs))]

    def _pass(self, inputs: list[str | Pair]) -> list[Vector]:
        encoded = self._tokenizer.encode_batch(inputs)
        known = {
            "input_ids": [each.ids for each in encoded],
            "token_type_ids": [each.type_ids for each in encoded],
            "attention_mask": [each.attention_mask for each in encoded],
        }
        given = {e.name: np.array(known[e.name], np.int64) for e in self._session.get_inputs()}
        return list(self._session.run(None, given)[0].reshape(len(inputs), -1))


def converted(source: Path, role: Role, on_start: Callable[[], None]) -> Path:
    """The folder of the converted model. It is in the Hugging Face cache, which all homes share."""
    from filelock import FileLock
    from huggingface_hub import cached_assets_path

    if not any(source.glob("*.json")):
        raise OSError("it has no config.json")
    files = sorted(path for path in source.resolve().iterdir() if path.is_file())
    state = [FORMAT, role, *((str(path), path.stat().st_mtime_ns) for path in files)]
    name = hashlib.sha256(repr(state).encode()).hexdigest()[:16]
    target = Path(cached_assets_path("firsthand", "models", "converted"), name)
    if target.is_dir():
        return target
    on_start()
    with FileLock(target.with_suffix(".lock")):
        if not target.is_dir():
            _convert(source, role, target)
    return target


def _convert(source: Path, role: Role, target: Path) -> None:
    # A conversion can outlive the gate that started it, so no two write to one folder.
    for abandoned in target.parent.glob(f"{target.name}.draft*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    draft = target.with_suffix(f".draft{os.getpid()}")
    draft.mkdir()
    command = [sys.executable, "-P", "-m", "firsthand_gate.models.conversion", role]
    done = subprocess.run([*command, source, draft], capture_output=True, text=True, check=False)
    if done.returncode:
        said = done.stderr.strip().rpartition("\n")[2]
        raise OSError(said or f"its conversion ended with status {done.returncode}")
    draft.rename(target)
