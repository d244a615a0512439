"""Merges image tokens that look alike and draw little attention, so later layers have less to do.

How many merge depends on the photo: sky and blur shrink to a few tokens, detail stays. A merged
token counts in later attention as often as the patches it stands for. A graph that merges takes
one image a run.
"""

import numpy as np
from onnx import TensorProto

from pictopic.encoders.onnx.graph import Graph, Operand, integers
from pictopic.encoders.siglip.checkpoint import TowerConfig

SCHEDULE = ((0.35, 0.05), (0.69, 0.008))
"""Each merge's depth, as a share of the layers, and the cost below which a token is given up."""
EPSILON = np.float32(1e-20)
HUGE = np.float32(1e6)


def merge_tolerances(blocks: list[str], strength: float) -> dict[str, float]:
    """The blocks that merge, and their tolerances. None does at strength 0."""
    return {
        blocks[int(depth * len(blocks))]: strength * tolerance
        for depth, tolerance in SCHEDULE
        if strength
    }


class TokenMerger:
    def __init__(self, graph: Graph, config: TowerConfig, patches: int) -> None:
        self._graph, self._op, self._config, self._patches = graph, graph.op, config, patches
        self._sizes: Operand = np.ones((1, patches), np.float32)
        self.log_sizes: str | None = None
        """(1, tokens), to be added to attention scores; None until the first merge."""

    def attention_bias(self) -> list[str]:
        """The operands that follow query, key and value in MultiHeadAttention."""
        if not self.log_sizes:
            return []
        count = self._op("Shape", self.log_sizes, start=1)
        shape = self._op("Concat", integers(1, 1), count, count, axis=0)
        return ["", "", self._op("Expand", self.log_sizes, shape)]

    def merge(self, x: str, query: str, key: str, tolerance: float) -> str:
        """Replaces each kept token by the weighted mean of the tokens nearest to it."""
        op = self._op
        distances, importance = self._distances(x), self._importance(query, key)
        kept = op("GreaterOrEqual", self._costs(distances, importance), np.float32(tolerance))
        to_kept = op("Compress", distances, kept, axis=1)
        membership = op("Hardmax", op("Neg", to_kept))
        # EPSILON: of two identical kept tokens, one gets no members.
        self._sizes = op("Max", op("MatMul", self._sizes, membership), EPSILON)
        self.log_sizes = op("Log", self._sizes)
        shares = op("Mul", op("Transpose", membership), importance)
        shares = op("Div", shares, op("Max", op("ReduceSum", shares, integers(1)), EPSILON))
        return op("MatMul", shares, x)

    def _costs(self, distances: str, importance: str) -> str:
        """A token's importance times its squared distance to the nearest more important one."""
        op = self._op
        lesser = op("LessOrEqual", importance, op("Transpose", importance))
        penalty = op("Mul", op("Cast", lesser, to=TensorProto.FLOAT), HUGE)
        gaps = op("ReduceMin", op("Add", distances, penalty), integers(1), keepdims=0)
        return self._graph.reshape(op("Mul", op("Mul", gaps, gaps), importance), -1)

    def _distances(self, x: str) -> str:
        """One minus the correlation of each pair of tokens, scaled to average 1."""
        op, width = self._op, self._config.hidden_size
        normed = op("LayerNormalization", x, np.ones(width, np.float32))
        distances = op("Sub", np.float32(1), op("Gemm", normed, normed, transB=1, alpha=1 / width))
        return op("Div", distances, op("Max", op("ReduceMean", distances), 1 / HUGE))

    def _importance(self, query: str, key: str) -> str:
        """(1, tokens): the attention each gets from the mean query; 1 is a patch's even share."""
        op, heads = self._op, self._config.num_attention_heads
        head_width = self._config.hidden_size // heads
        head_channels = np.eye(heads).repeat(head_width, axis=1) / head_width**0.5
        per_head = op("Mul", op("ReduceMean", query, integers(0)), head_channels)
        scores = self.add_log_sizes(op("Gemm", per_head, key, transB=1))
        shares = op("ReduceMean", op("Softmax", scores), integers(0))
        return op("Mul", shares, np.float32(self._patches))

    def add_log_sizes(self, scores: str) -> str:
        """Attention scores, with tokens on the last axis, that count every merged patch."""
        return self._op("Add", scores, self.log_sizes) if self.log_sizes else scores
