"""Converts a sentence-transformers model for ONNX Runtime, with 8-bit matrix products.

Usage: python -m firsthand_gate.models.conversion ROLE MODEL_FOLDER TARGET_FOLDER

It runs once for a model, in a process of its own, so that the gate never holds torch in memory.
"""

import io
import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from sentence_transformers import CrossEncoder, SentenceTransformer
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

from firsthand_gate.models import network
from firsthand_gate.models.network import Traits

# The cost of a pass grows with its length, and a passage seldom needs more.
MOST_TOKENS = 256
WEIGHTS = {"dtype": "float32", "attn_implementation": "eager"}
OPSET = 17
RUNTIME_DOMAIN = "com.microsoft"
# Weights use 7 of their 8 bits, because larger products overflow on x86 without VNNI.
LARGEST_WEIGHT = 63
# The first two are traced. They differ in length, so that the trace handles padding.
SAMPLES = ("Where is it?", "It is in the second drawer from the top.", "Tea is at four. " * 20)
# As a share of the result. Rounding to 8 bits makes a few hundredths.
LARGEST_ERROR = 0.25


class Traced(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, model: Any, inputs: list[str], output: str) -> None:
        super().__init__()
        self.model, self.inputs, self.output = model, inputs, output

    def forward(self, *tensors: Any) -> Any:
        return self.model(dict(zip(self.inputs, tensors, strict=True)))[self.output]


class Reader(torch.nn.Module):  # type: ignore[misc]
    """A model that finds an answer's span, with one score: is any span better than none?"""

    max_seq_length = MOST_TOKENS

    def __init__(self, source: str) -> None:
        super().__init__()
        self.model = AutoModelForQuestionAnswering.from_pretrained(source, **WEIGHTS)
        self.tokenizer: Any = AutoTokenizer.from_pretrained(source)
        self.prompts: dict[str, str] = {}

    def preprocess(self, pairs: list[tuple[str, str]]) -> Any:
        return self.tokenizer(pairs, padding=True, return_tensors="pt")

    def forward(self, given: dict[str, Any]) -> dict[str, Any]:
        found = self.model(**given)
        ends = torch.stack((found.start_logits, found.end_logits))
        ends = ends.masked_fill(given["attention_mask"] == 0, -torch.inf)
        # A span that starts and ends at the first token stands for no answer.
        return {"scores": (ends[..., 1:].amax(-1) - ends[..., 0]).sum(0)}


def convert(role: str, source: str, target: Path) -> None:
    options: dict[str, Any] = {"device": "cpu", "model_kwargs": dict(WEIGHTS)}
    model: Any
    if role == "embedder":
        model, labels = SentenceTransformer(source, **options), []
    elif role == "reader":
        model, labels = Reader(source), ["answers"]
    else:
        model = CrossEncoder(source, **options)
        labels = [name.lower() for _, name in sorted(model.config.id2label.items())]
    output = "scores" if labels else "sentence_embedding"
    samples: list[Any] = [(SAMPLES[0], text) for text in SAMPLES] if labels else list(SAMPLES)
    graph = _exported(model.eval(), samples[:2], output)
    _quantize(graph)
    # Weights in a file of their own are mapped, so only the words in use take up memory.
    onnx.save(graph, target / network.GRAPH, save_as_external_data=True, location="weights")
    tokenizer = model.tokenizer.backend_tokenizer
    tokenizer.enable_truncation(min(model.max_seq_length or MOST_TOKENS, MOST_TOKENS))
    tokenizer.enable_padding(pad_id=model.tokenizer.pad_token_id)
    tokenizer.save(str(target / network.TOKENIZER), pretty=False)
    (target / network.TRAITS).write_text(json.dumps(asdict(Traits(labels, model.prompts))))
    # A trace keeps only the branches that it took, so try another number and length of texts.
    with torch.inference_mode():
        wanted = model(model.preprocess(samples))[output].numpy().reshape(len(samples), -1)
    error = np.linalg.norm(network.Network(target, threads=1).run(samples) - wanted)
    if not error <= LARGEST_ERROR * np.linalg.norm(wanted):
        raise ValueError("it gives other results on ONNX Runtime")


def _exported(model: Any, samples: list[Any], output: str) -> onnx.ModelProto:
    given = {
        name: each for name, each in model.preprocess(samples).items() if torch.is_tensor(each)
    }
    exported: Any = io.BytesIO()
    torch.onnx.export(
        Traced(model, list(given), output).eval(),
        tuple(given.values()),
        exported,
        input_names=list(given),
        dynamic_axes={name: {0: "texts", 1: "tokens"} for name in given},
        opset_version=OPSET,
        dynamo=False,
    )
    return onnx.load_from_string(exported.getvalue())


def _quantize(model: onnx.ModelProto) -> None:
    """Gives each token a scale of its own.

    ONNX Runtime's `quantize_dynamic` has one scale for a whole batch. That is no faster, moves a
    vector eight times as far, and makes a verdict depend on who else is asking at the time.
    """
    graph, nodes = model.graph, []
    weights = {each.name: each for each in graph.initializer if len(each.dims) == 2}
    constants = {"step": np.float32(1 / 127), "zero": np.uint8(128), "tiny": np.float32(1e-12)}
    made = {name: np.array(value) for name, value in constants.items()}
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in weights:
            nodes.append(node)
            continue
        (given, name), [result] = node.input, node.output
        matrix = numpy_helper.to_array(weights[name])
        made[f"{name}.scale"] = np.abs(matrix).max(axis=0) / LARGEST_WEIGHT + made["tiny"]
        made[f"{name}.8"] = np.round(matrix / made[f"{name}.scale"]).astype(np.int8)
        sizes, largest, scale, scaled, small, product = (f"{result}.{at}" for at in range(6))
        factors = [small, f"{name}.8", "step", f"{name}.scale", "zero"]
        nodes += [
            helper.make_node("Abs", [given], [sizes]),
            helper.make_node("ReduceMax", [sizes], [largest], axes=[-1]),
            helper.make_node("Add", [largest, "tiny"], [scale]),
            helper.make_node("Div", [given, scale], [scaled]),
            helper.make_node("QuantizeLinear", [scaled, "step", "zero"], [small]),
            helper.make_node("MatMulIntegerToFloat", factors, [product], domain=RUNTIME_DOMAIN),
            helper.make_node("Mul", [product, scale], [result]),
        ]
    used = {name for node in nodes for name in node.input}
    kept = [each for each in graph.initializer if each.name in used]
    kept += [numpy_helper.from_array(value, name) for name, value in made.items()]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, kept))
    model.opset_import.append(helper.make_opsetid(RUNTIME_DOMAIN, 1))


if __name__ == "__main__":
    convert(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
