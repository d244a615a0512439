"""Merges tokens that look alike and draw little attention, so later layers have less to do.

How many merge depends on the input: sky and blur shrink to a few tokens, detail stays. A text's
padding cannot be dropped, since the model computes in it, but the first block makes many of its
tokens alike. A merged token counts in later attention as often as those it stands for. A graph
that merges takes one item a run.
"""

from collections.abc import Sequence

import numpy as np
from onnx import TensorProto

from pictopic.encoders.onnx.graph import Graph, Operand, integers
from pictopic.encoders.siglip.checkpoint import TowerConfig

Schedule = Sequence[tuple[float, float]]
"""Each merge's depth, as a share of the layers, and the cost below which a token is given up."""

IMAGE_SCHEDULE = ((0.35, 0.05), (0.69, 0.008))
TEXT_SCHEDULE = ((0.09, 0.001),)
MERGE_STRENGTHS = (1, 0.5, 0)
"""Strongest first. The first suits the default model; another model may need a gentler one."""
EPSILON = np.float32(1e-20)
HUGE = np.float32(1e6)


def merge_tolerances(schedule: Schedule, blocks: int, strength: float) -> list[float]:
    """One a block; 0 where nothing merges."""
    tolerances = {int(depth * blocks): strength * tolerance for depth, tolerance in schedule}
    return [tolerances.get(block, 0) for block in range(blocks)]


class TokenMerger:
    def __init__(self, graph: Graph, config: TowerConfig, tokens: int, pools_last: bool) -> None:
        """A tower that pools its last token needs that one to stay as it is."""
        self._graph, self._op, self._config, self._tokens = graph, graph.op, config, tokens
        self._pools_last = pools_last
        self._sizes: Operand = np.ones((1, tokens), np.float32)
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
        """(1, tokens): the attention each gets from the mean query; 1 is an even share."""
        op, heads = self._op, self._config.num_attention_heads
        head_width = self._config.hidden_size // heads
        head_channels = np.eye(heads).repeat(head_width, axis=1) / head_width**0.5
        per_head = op("Mul", op("ReduceMean", query, integers(0)), head_channels)
        scores = self.add_log_sizes(op("Gemm", per_head, key, transB=1))
        shares = op("ReduceMean", op("Softmax", scores), integers(0))
        importance = op("Mul", shares, np.float32(self._tokens))
        if self._pools_last:
            others = op("Slice", importance, integers(0), integers(-1), integers(1))
            return op("Concat", others, np.full((1, 1), HUGE), axis=1)
        return importance

    def add_log_sizes(self, scores: str) -> str:
        """Attention scores, with tokens on the last axis, that count every merged token."""
        return self._op("Add", scores, self.log_sizes) if self.log_sizes else scores
