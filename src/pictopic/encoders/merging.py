"""Merges image tokens that look alike and draw little attention, so later layers have less to do.

The number merged depends on the photo: sky and blur shrink to a few tokens, detail stays. A merged
token counts in later attention as often as the patches it stands for. It takes one image a run.
"""

import numpy as np
from onnx import TensorProto

from pictopic.encoders.graph import Graph, Operand, integers

DEPTHS = (0.27, 0.52, 0.69, 0.85)
"""How far up the tower each merge happens. Before the first, tokens say too little to judge."""
POWER = 2
P = 1


class TokenMerger:
    def __init__(self, graph: Graph, tokens: int, width: int, heads: int, tolerance: float) -> None:
        self._graph, self._tokens, self._width, self._heads = graph, tokens, width, heads
        self._tolerance = tolerance
        self._sizes: Operand = np.ones((1, tokens), np.float32)
        self.log_sizes: str | None = None
        """(1, tokens), to be added to attention scores; None until the first merge."""

    def attention_bias(self) -> str:
        op = self._graph.op
        count = op("Shape", self.log_sizes, start=1)
        return op("Expand", self.log_sizes, op("Concat", integers(1, 1), count, count, axis=0))

    def merge(self, x: str, query: str, key: str) -> str:
        """Keeps a token unless a more important one is so near that little is lost."""
        op = self._graph.op
        distances = self._distances(x)
        importance = self._importance(query, key)
        own = op("Transpose", importance)
        not_above = op("Cast", op("LessOrEqual", importance, own), to=TensorProto.FLOAT)
        gap = op(
            "ReduceMin", op("Add", distances, op("Mul", not_above, np.float32(1e6))), integers(1)
        )
        cost = op("Mul", op("Pow", gap, np.float32(POWER)), op("Pow", own, np.float32(P)))
        worth_keeping = op(
            "GreaterOrEqual", self._graph.reshape(cost, -1), np.float32(self._tolerance)
        )
        to_kept = op("Compress", distances, worth_keeping, axis=0)
        nearest = op("Hardmax", op("Neg", op("Transpose", to_kept)))
        members = op("Transpose", nearest)
        shares = op("Mul", members, importance)
        shares = op(
            "Div", shares, op("Max", op("ReduceSum", shares, integers(1)), np.float32(1e-20))
        )
        self._sizes = op("Max", op("MatMul", self._sizes, nearest), np.float32(1e-20))
        self.log_sizes = op("Log", self._sizes)
        return op("MatMul", shares, x)

    def _distances(self, x: str) -> str:
        """Squared distances between the normalised tokens, scaled to average 1."""
        op = self._graph.op
        normed = op("LayerNormalization", x, np.ones(self._width, np.float32))
        cosines = op("Gemm", normed, normed, transB=1, alpha=1 / self._width)
        distances = op("Sub", np.float32(1), cosines)
        return op("Div", distances, op("Max", op("ReduceMean", distances), np.float32(1e-6)))

    def _importance(self, query: str, key: str) -> str:
        """(1, tokens): the attention each gets from the mean query; 1 is a patch's even share."""
        op = self._graph.op
        head_width = self._width // self._heads
        head_channels = np.eye(self._heads).repeat(head_width, axis=1) / head_width**0.5
        per_head = op("Mul", op("ReduceMean", query, integers(0)), head_channels)
        scores = op("Gemm", per_head, key, *filter(None, [self.log_sizes]), transB=1)
        shares = op("ReduceMean", op("Softmax", scores), integers(0))
        return op("Mul", shares, np.float32(self._tokens))
