"""Writes the default model, a ModernBERT encoder, as an ONNX graph: in float32 to calibrate, and in integers to run.

Each matrix product is a *site*. Before a site is quantised it is smoothed: every input channel is divided by a factor
and the matching row of weights is multiplied by it, which evens out outlying channels. The division is folded into
whatever makes the input, so it costs nothing at run time.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from memoryd.embedding.granite import GLOBAL_EVERY, HEADS, LAYERS, MAX_TOKENS, ROPE_THETA, WIDTH

Floats = NDArray[np.float32]

_FUSED = "com.microsoft"
# Without VNNI, x86 adds two products of bytes in 16 bits, which weights of a full 8 bits would overflow.
_WEIGHT_LIMIT = 63
# Room for activations beyond the largest that calibration saw.
_HEADROOM = 1.25


@dataclass(frozen=True)
class Channels:
    """What calibration saw in each input channel of a site."""

    peak: Floats
    # The root mean square after each token is scaled by its own largest channel.
    share: Floats


def float_graph(weights: Mapping[str, Floats]) -> onnx.ModelProto:
    """The exact model. After `vectors`, it has an output for the input of each site, named for the site."""
    return _encoder(_Graph(), weights)


def integer_graph(weights: Mapping[str, Floats], sites: Mapping[str, Channels]) -> onnx.ModelProto:
    return _encoder(_IntegerGraph(sites), weights)


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.outputs = ["vectors"]

    def constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.array(value, order="C"), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def op(self, kind: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        output = output or f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def norm(self, x: str, gain: Floats, output: str = "") -> str:
        return self.op("LayerNormalization", x, gain, epsilon=1e-5, output=output)

    def smoothing(self, site: str, matrix: Floats) -> Floats:
        return np.ones(len(matrix), np.float32)

    def products(self, site: str, x: str, *matrices: Floats) -> list[str]:
        self.outputs.append(self.op("Identity", x, output=site))
        return [self.op("MatMul", x, matrix) for matrix in matrices]


class _IntegerGraph(_Graph):
    """No scale is taken across tokens, so neither padding nor the other texts of a batch affect a vector."""

    def __init__(self, sites: Mapping[str, Channels]) -> None:
        super().__init__()
        self._sites = sites

    def smoothing(self, site: str, matrix: Floats) -> Floats:
        seen = self._sites[site]
        row_sizes = np.sqrt(np.square(matrix).mean(axis=1))
        if _is_unbounded(site):
            return np.asarray(np.sqrt(seen.share / row_sizes), np.float32)
        factors = np.sqrt(seen.peak / row_sizes)
        # These factors also stretch the input to the range of a byte, so that it only needs rounding.
        return np.asarray(factors * (seen.peak / factors).max() * _HEADROOM / 127, np.float32)

    def products(self, site: str, x: str, *matrices: Floats) -> list[str]:
        one, zero_point = np.float32(1), np.uint8(128)
        scale = self.constant(one)
        if _is_unbounded(site):
            peak = self.op("ReduceMax", self.op("Abs", x), np.array([-1]))
            scale = self.op("Max", self.op("Mul", peak, np.float32(1 / 127)), np.float32(1e-20))
            x = self.op("Mul", x, self.op("Reciprocal", scale))
        rounded = self.op("QuantizeLinear", x, one, zero_point)
        results = []
        for matrix in matrices:
            steps = np.abs(matrix).max(axis=0) / _WEIGHT_LIMIT
            integers = np.round(matrix / steps).astype(np.int8)
            results.append(self.op("MatMulIntegerToFloat", rounded, integers, scale, steps, zero_point, domain=_FUSED))
        return results


def _is_unbounded(site: str) -> bool:
    """The gated activations differ a thousandfold between tokens, so each token gets a scale of its own."""
    return site.endswith("mlp.Wo")


def _encoder(graph: _Graph, weights: Mapping[str, Floats]) -> onnx.ModelProto:
    rotations = {reach: _rotation(graph, theta) for reach, theta in ROPE_THETA.items()}
    x = graph.norm("tokens", weights["embeddings.norm.weight"])
    for layer in range(LAYERS):
        reach = "local" if layer % GLOBAL_EVERY else "global"
        x = _attention(graph, weights, layer, x, reach, rotations[reach])
        x = _feed_forward(graph, weights, layer, x)
    graph.norm(x, weights["final_norm.weight"], output="vectors")
    declare = helper.make_tensor_value_info
    inputs = [
        declare("tokens", TensorProto.FLOAT, ["texts", "length", WIDTH]),
        *(declare(reach, TensorProto.FLOAT, ["texts", 1, "length", "length"]) for reach in ROPE_THETA),
    ]
    outputs = [declare(name, TensorProto.FLOAT, None) for name in graph.outputs]
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid(_FUSED, 1)],
        ir_version=10,
    )


def _rotation(graph: _Graph, theta: float) -> list[str]:
    """The inputs of RotaryEmbedding after the first: the starting position, the cosines and the sines."""
    head = WIDTH // HEADS
    angles = np.outer(np.arange(MAX_TOKENS), theta ** (-np.arange(0, head, 2) / head))
    tables = [wave(angles).astype(np.float32) for wave in (np.cos, np.sin)]
    return [graph.constant(each) for each in (np.array([0]), *tables)]


def _attention(
    graph: _Graph, weights: Mapping[str, Floats], layer: int, x: str, reach: str, rotation: list[str]
) -> str:
    name = f"layers.{layer}.attn"
    into, into_factors = _smoothed(graph, weights, f"{name}.Wqkv")
    out, out_factors = _smoothed(graph, weights, f"{name}.Wo")
    # The first layer has no norm of its own, because the embedding's has just run.
    normed = graph.norm(x, weights[f"{name}_norm.weight"] / into_factors) if layer else graph.op("Div", x, into_factors)
    to_query, to_key, to_value = np.split(into, 3, axis=1)
    query, key, value = graph.products(f"{name}.Wqkv", normed, to_query, to_key, to_value / out_factors)
    query, key = (graph.op("RotaryEmbedding", each, *rotation, domain=_FUSED, num_heads=HEADS) for each in (query, key))
    mixed = graph.op("MultiHeadAttention", query, key, value, "", "", reach, domain=_FUSED, num_heads=HEADS)
    if layer == LAYERS - 1:
        # A text's vector is its first token's, so the rest of the model runs on that token alone.
        x, mixed = (graph.op("Gather", each, np.int64(0), axis=1) for each in (x, mixed))
    return graph.op("Add", x, *graph.products(f"{name}.Wo", mixed, out))


def _feed_forward(graph: _Graph, weights: Mapping[str, Floats], layer: int, x: str) -> str:
    name = f"layers.{layer}.mlp"
    into, into_factors = _smoothed(graph, weights, f"{name}.Wi")
    out, out_factors = _smoothed(graph, weights, f"{name}.Wo")
    normed = graph.norm(x, weights[f"{name}_norm.weight"] / into_factors)
    to_gate, to_value = np.split(into, 2, axis=1)
    gate, value = graph.products(f"{name}.Wi", normed, to_gate, to_value / out_factors)
    # QuickGelu with an alpha of 1 is SiLU.
    gated = graph.op("Mul", graph.op("QuickGelu", gate, domain=_FUSED, alpha=1.0), value)
    return graph.op("Add", x, *graph.products(f"{name}.Wo", gated, out))


def _smoothed(graph: _Graph, weights: Mapping[str, Floats], site: str) -> tuple[Floats, Floats]:
    """Return a site's matrix, and the factors that its input must be divided by."""
    matrix = weights[f"{site}.weight"].T
    factors = graph.smoothing(site, matrix)
    return matrix * factors[:, None], factors
