"""One step of a torch network as an ONNX graph with 8-bit weights.

The network's own `forward` is traced, and each layer that it calls is written as ONNX nodes.
"""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from onnx import GraphProto, NodeProto, TensorProto, helper, numpy_helper
from torch import Tensor, fx, nn

from imelm.lm.model import Step
from training.models.network import ResidualLSTM, State

SCALE_SUFFIX = ".scale"
_TRANSPOSED_SUFFIX = ".transposed"
_MICROSOFT = "com.microsoft"
OPSETS = (helper.make_opsetid("", 17), helper.make_opsetid(_MICROSOFT, 1))


def step_graph(network: ResidualLSTM) -> GraphProto:
    """Inputs `tokens` and `state`; outputs as in `Step`."""
    writer = _Writer(network)
    parts = writer.split("state", 2 * len(network.blocks))
    logits, word_end, state = _Translator(fx.symbolic_trace(_OneStep(network)), writer).run("tokens", parts)
    writer.nodes += [
        helper.make_node("LogSoftmax", [logits], ["log_probs"]),
        helper.make_node("Sigmoid", [word_end], ["word_end"]),
        helper.make_node("Concat", [part for pair in state for part in pair], ["next_state"], axis=1),
    ]
    state_size = sum(2 * module.hidden_size for module in network.modules() if isinstance(module, nn.LSTM))
    widths = zip(Step._fields, (network.config.vocabulary_size, 1, state_size), strict=True)
    inputs = [
        helper.make_tensor_value_info("tokens", TensorProto.INT64, ["batch"]),
        helper.make_tensor_value_info("state", TensorProto.FLOAT, ["batch", state_size]),
    ]
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", n]) for name, n in widths]
    return helper.make_graph(writer.nodes, "step", inputs, outputs, list(writer.constants.values()))


def stored_weight(arrays: dict[str, NDArray[Any]], name: str) -> NDArray[np.float32]:
    """The parameter `name` in fp32, from the graph's constants."""
    if name + SCALE_SUFFIX not in arrays:
        return arrays[name].copy()
    rows = arrays[name] if name in arrays else arrays[name + _TRANSPOSED_SUFFIX].T
    return np.ascontiguousarray(rows * arrays[name + SCALE_SUFFIX][:, None], np.float32)


class _OneStep(nn.Module):
    def __init__(self, network: ResidualLSTM) -> None:
        super().__init__()
        self.network = network

    def forward(self, tokens: Tensor, parts: Sequence[Tensor]) -> tuple[Tensor, Tensor, State]:
        state = [(parts[2 * block], parts[2 * block + 1]) for block in range(len(self.network.blocks))]
        features, state = self.network(tokens, state)
        return self.network.logits(features), self.network.word_end(features), state


class _Writer:
    """Collects nodes and constants. Values are the names of ONNX tensors, each [batch, width]."""

    def __init__(self, network: nn.Module) -> None:
        self.weights = {name: weight.float().numpy() for name, weight in network.state_dict().items()}
        self.nodes: list[NodeProto] = []
        self.constants: dict[str, TensorProto] = {}
        self.never_negative: set[str] = set()

    def node(self, operation: str, *inputs: str, **attributes: Any) -> str:
        output = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(operation, inputs, [output], **attributes))
        return output

    def split(self, value: str, count: int) -> list[str]:
        outputs = [f"v{len(self.nodes)}.{part}" for part in range(count)]
        self.nodes.append(helper.make_node("Split", [value], outputs, axis=1))
        return outputs

    def constant(self, name: str, value: Any) -> str:
        self.constants[name] = numpy_helper.from_array(np.asarray(value), name)
        return name

    def number(self, value: np.generic) -> str:
        return self.constant(f"{value.dtype}({value})", value)

    def exact(self, name: str) -> str:
        return self.constant(name, self.weights[name])

    def quantised(self, name: str, *, transposed: bool) -> tuple[str, str]:
        """A matrix as 8-bit integers, and one scale for each of its rows."""
        weight = self.weights[name]
        scale = np.maximum(np.abs(weight).max(axis=1), np.finfo(np.float16).tiny) / np.float32(127)
        rows = np.rint(weight / scale[:, None]).astype(np.int8)
        matrix = self.constant(name + _TRANSPOSED_SUFFIX, rows.T) if transposed else self.constant(name, rows)
        return matrix, self.constant(name + SCALE_SUFFIX, scale)

    def embedding(self, tokens: str, weight: str) -> str:
        matrix, scales = self.quantised(weight, transposed=False)
        rows, scale = self.node("Gather", matrix, tokens), self.node("Gather", scales, tokens)
        return self.node("DequantizeLinear", rows, scale, axis=0)

    def linear(self, x: str, weight: str, bias: str | None = None) -> str:
        if len(self.weights[weight]) == 1:  # a single output is not worth rounding
            return self.node("Gemm", x, self.exact(weight), *([self.exact(bias)] if bias else []), transB=1)
        # Each row of x gets its own scale, so that its result does not depend on its batch. It is
        # rounded to 7 bits: x86 without VNNI adds pairs of products in 16 bits, which 8 would overflow.
        levels, zero = (127, 0) if x in self.never_negative else (63, 64)
        peak = self.node("ReduceMax", x if x in self.never_negative else self.node("Abs", x), axes=[1])
        scale, zero_point = (self.node("Mul", peak, self.number(np.float32(1 / levels))), self.number(np.uint8(zero)))
        rounded = self.node("QuantizeLinear", self.node("Div", x, scale), self.number(np.float32(1)), zero_point)
        matrix, scales = self.quantised(weight, transposed=True)
        product = self.node("MatMulIntegerToFloat", rounded, matrix, scale, scales, zero_point, domain=_MICROSOFT)
        return self.node("Add", product, self.exact(bias)) if bias else product

    def lstm(self, x: str, h: str, c: str, name: str) -> tuple[str, str]:
        from_input = self.linear(x, f"{name}.weight_ih_l0", f"{name}.bias_ih_l0")
        from_state = self.linear(h, f"{name}.weight_hh_l0", f"{name}.bias_hh_l0")
        input_gate, forget_gate, cell_gate, output_gate = self.split(self.node("Add", from_input, from_state), 4)
        added = self.node("Mul", self.node("Sigmoid", input_gate), self.node("Tanh", cell_gate))
        c = self.node("Add", self.node("Mul", self.node("Sigmoid", forget_gate), c), added)
        return self.node("Mul", self.node("Sigmoid", output_gate), self.node("Tanh", c)), c


class _Translator(fx.Interpreter):
    """Runs the traced network on names in place of tensors."""

    def __init__(self, traced: fx.GraphModule, writer: _Writer) -> None:
        super().__init__(traced)
        self.writer = writer

    def get_attr(self, target: Any, args: Any, kwargs: Any) -> str:
        return str(target).removeprefix("network.")

    def call_module(self, target: Any, args: Any, kwargs: Any) -> Any:
        module, name, writer = self.fetch_attr(target), self.get_attr(target, (), {}), self.writer
        weight, bias = f"{name}.weight", f"{name}.bias"
        match module:
            case nn.Embedding():
                return writer.embedding(args[0], weight)
            case nn.LayerNorm():
                affine = writer.exact(weight), writer.exact(bias)
                return writer.node("LayerNormalization", args[0], *affine, epsilon=module.eps)
            case nn.Linear():
                return writer.linear(args[0], weight, bias if bias in writer.weights else None)
            case nn.LSTM():
                h, c = writer.lstm(args[0], args[1][0], args[1][1], name)
                return h, (h, c)
        raise NotImplementedError(f"no ONNX form for the layer {module}")

    def call_function(self, target: Any, args: Any, kwargs: Any) -> Any:
        writer = self.writer
        if target is operator.getitem:
            return args[0][args[1]]
        if target is F.linear:
            return writer.linear(*args)
        value = writer.node({operator.add: "Add", operator.mul: "Mul", torch.relu: "Relu"}[target], *args)
        if target is torch.relu or writer.never_negative.issuperset(args):
            writer.never_negative.add(value)
        return value
