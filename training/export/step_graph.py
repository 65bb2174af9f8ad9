"""A torch network as an ONNX graph with 8-bit weights.

The network's own `forward` is traced, and each layer that it calls is written as ONNX nodes. Only an
LSTM's recurrent half loops over time; every other product takes all the tokens at once.
"""

import operator
from collections.abc import Sequence
from itertools import count, islice
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from onnx import GraphProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper
from torch import Tensor, fx, nn

from training.models.network import ResidualLSTM, State

SCALE_SUFFIX = ".scale"
_TRANSPOSED_SUFFIX = ".transposed"
_MICROSOFT = "com.microsoft"
OPSETS = (helper.make_opsetid("", 17), helper.make_opsetid(_MICROSOFT, 1))


def step_graph(network: ResidualLSTM) -> GraphProto:
    """The inputs and outputs are those of `Model.run`."""
    writer = _Writer(network)
    parts = writer.split("state", 2 * len(network.blocks))
    traced = fx.symbolic_trace(_Outputs(network))
    logits, word_end, states = _Translator(traced, writer).run("tokens", parts, "scored_from")
    writer.nodes += [
        helper.make_node("LogSoftmax", [logits], ["log_probs"]),
        helper.make_node("Sigmoid", [word_end], ["word_end"]),
        helper.make_node("Concat", [part for pair in states for part in pair], ["next_state"], axis=-1),
    ]
    state_size = sum(2 * module.hidden_size for module in network.modules() if isinstance(module, nn.LSTM))
    inputs = [
        helper.make_tensor_value_info("tokens", TensorProto.INT64, ["time", "batch"]),
        _floats("state", ["batch", state_size]),
        helper.make_tensor_value_info("scored_from", TensorProto.INT64, [1]),
    ]
    outputs = [
        _floats("log_probs", ["scored", "batch", network.config.vocabulary_size]),
        _floats("word_end", ["scored", "batch", 1]),
        _floats("next_state", ["time", "batch", state_size]),
    ]
    return helper.make_graph(writer.nodes, "steps", inputs, outputs, list(writer.constants.values()))


def stored_weight(arrays: dict[str, NDArray[Any]], name: str) -> NDArray[np.float32]:
    """The parameter `name` in fp32, from the graph's constants."""
    if name + SCALE_SUFFIX not in arrays:
        return arrays[name].copy()
    rows = arrays[name] if name in arrays else arrays[name + _TRANSPOSED_SUFFIX].T
    return np.ascontiguousarray(rows * arrays[name + SCALE_SUFFIX][:, None], np.float32)


def _floats(name: str, shape: Sequence[str | int] | None = None) -> ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)


class _Outputs(nn.Module):
    def __init__(self, network: ResidualLSTM) -> None:
        super().__init__()
        self.network = network

    def forward(self, tokens: Tensor, parts: Sequence[Tensor], scored_from: int) -> tuple[Tensor, Tensor, State]:
        state = [(parts[2 * block], parts[2 * block + 1]) for block in range(len(self.network.blocks))]
        features, state = self.network(tokens, state)
        features = features[scored_from:]
        return self.network.logits(features), self.network.word_end(features), state


class _Writer:
    """Collects nodes and constants. Values are the names of ONNX tensors, each [time, batch, width]."""

    def __init__(self, network: nn.Module) -> None:
        self.weights = {name: weight.float().numpy() for name, weight in network.state_dict().items()}
        self.nodes: list[NodeProto] = []
        self.constants: dict[str, TensorProto] = {}
        self.never_negative: set[str] = set()
        self._names = (f"v{number}" for number in count())

    def node(self, operation: str, *inputs: str, **attributes: Any) -> str:
        return self.node_with_outputs(1, operation, *inputs, **attributes)[0]

    def node_with_outputs(self, number: int, operation: str, *inputs: str, **attributes: Any) -> list[str]:
        outputs = list(islice(self._names, number))
        self.nodes.append(helper.make_node(operation, inputs, outputs, **attributes))
        return outputs

    def split(self, value: str, parts: int) -> list[str]:
        return self.node_with_outputs(parts, "Split", value, axis=-1)

    def from_time(self, value: str, first: str) -> str:
        return self.node("Slice", value, first, self.constant("end of time", np.array([np.iinfo(np.int64).max])))

    def constant(self, name: str, value: Any) -> str:
        self.constants[name] = numpy_helper.from_array(np.asarray(value), name)
        return name

    def number(self, value: np.generic) -> str:
        return self.constant(f"{value.dtype}({value})", value)

    def last_axis(self) -> str:
        return self.constant("last axis", np.array([-1], np.int64))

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
        rows = self.node("Cast", self.node("Gather", matrix, tokens), to=TensorProto.FLOAT)
        return self.node("Mul", rows, self.node("Unsqueeze", self.node("Gather", scales, tokens), self.last_axis()))

    def linear(self, x: str, weight: str, bias: str | None = None) -> str:
        product = self.dot(x, weight) if len(self.weights[weight]) == 1 else self.rounded_product(x, weight)
        return self.node("Add", product, self.exact(bias)) if bias else product

    def dot(self, x: str, weight: str) -> str:
        """A single output is not worth rounding."""
        return self.node("ReduceSum", self.node("Mul", x, self.exact(weight)), self.last_axis())

    def rounded_product(self, x: str, weight: str) -> str:
        # Each row of x gets its own scale, so that its result does not depend on its batch. It is
        # rounded to 7 bits: x86 without VNNI adds pairs of products in 16 bits, which 8 would overflow.
        levels, zero = (127, 0) if x in self.never_negative else (63, 64)
        peak = self.node("ReduceMax", x if x in self.never_negative else self.node("Abs", x), axes=[-1])
        scale, zero_point = (self.node("Mul", peak, self.number(np.float32(1 / levels))), self.number(np.uint8(zero)))
        rounded = self.node("QuantizeLinear", self.node("Div", x, scale), self.number(np.float32(1)), zero_point)
        matrix, scales = self.quantised(weight, transposed=True)
        return self.node("MatMulIntegerToFloat", rounded, matrix, scale, scales, zero_point, domain=_MICROSOFT)

    def lstm(self, x: str, h: str, c: str, name: str) -> tuple[str, str]:
        """`h` and `c` after every token."""
        from_input = self.linear(x, f"{name}.weight_ih_l0", f"{name}.bias_ih_l0")
        outer, self.nodes = self.nodes, []
        before = list(islice(self._names, 3))
        after = self.lstm_cell(before[0], before[1], before[2], name)
        outputs = [*after, *(self.node("Identity", part) for part in after)]  # carried on, and collected
        body = helper.make_graph(self.nodes, name, list(map(_floats, before)), list(map(_floats, outputs)))
        self.nodes = outer
        _, _, every_h, every_c = self.node_with_outputs(4, "Scan", h, c, from_input, body=body, num_scan_inputs=1)
        return every_h, every_c

    def lstm_cell(self, h: str, c: str, from_input: str, name: str) -> tuple[str, str]:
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
            return writer.from_time(args[0], args[1].start) if isinstance(args[1], slice) else args[0][args[1]]
        if target is F.linear:
            return writer.linear(*args)
        value = writer.node({operator.add: "Add", operator.mul: "Mul", torch.relu: "Relu"}[target], *args)
        if target is torch.relu or writer.never_negative.issuperset(args):
            writer.never_negative.add(value)
        return value
