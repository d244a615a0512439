# mypy: allow-untyped-defs, allow-untyped-calls, allow-untyped-decorators
"""Sixteen float32 values that Numba kernels treat as one, with +, -, * and /.

The loops over topics are too short for the compiler's own vectoriser, which also cannot keep
running sums. LLVM maps this type to whatever registers the processor has. Rows that the kernels
read are padded with zeros to a multiple of `LANES`; nothing here checks bounds.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, njit, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

LANES = 16
_CACHE_LINE = 64
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INDEX = ir.IntType(32)

intrinsic: Any = extending.intrinsic  # its stubs count the typing context as an argument
kernel = njit(cache=True, nogil=True, error_model="numpy")


def padded_width(n_topics: int) -> int:
    return -(-n_topics // LANES) * LANES


def padded_zeros(n_rows: int, n_topics: int, dtype: type = np.float32) -> np.ndarray:
    """Aligned, since a load that straddles two cache lines costs double."""
    size = n_rows * padded_width(n_topics) * np.dtype(dtype).itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(n_rows, padded_width(n_topics))


def padded(rows: np.ndarray) -> np.ndarray:
    """A float32 copy of a vector or matrix whose last axis runs over topics."""
    matrix = np.atleast_2d(rows)
    copy = padded_zeros(*matrix.shape)
    copy[:, : matrix.shape[1]] = matrix
    return copy if rows.ndim == 2 else copy[0]


class _Lanes(types.Type):
    def __init__(self):
        super().__init__("Lanes")


_lanes = _Lanes()


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager, numba_type):
        super().__init__(manager, numba_type, _FLOATS)


def _address(context, builder, array_type, array, offset):
    data = context.make_array(array_type)(context, builder, array).data
    vector = ir.VectorType(context.get_data_type(array_type.dtype), LANES)
    return builder.bitcast(builder.gep(data, [offset]), vector.as_pointer())


def _shuffle(builder, values, sources):
    """Source number `LANES` stands for zero."""
    mask = ir.Constant(ir.VectorType(_INDEX, LANES), list(sources))
    return builder.shuffle_vector(values, ir.Constant(values.type, None), mask)


def _broadcast(builder, value):
    zeros = ir.Constant(ir.VectorType(value.type, LANES), None)
    return _shuffle(builder, builder.insert_element(zeros, value, _INDEX(0)), [0] * LANES)


@intrinsic
def load(_, array, offset):
    """The values from a flat offset into a C-ordered array of float32, int32 or uint16."""

    def build(context, builder, signature, args):
        values = builder.load(_address(context, builder, array, *args), align=1)
        if array.dtype == types.float32:
            return values
        return (builder.sitofp if array.dtype.signed else builder.uitofp)(values, _FLOATS)

    return _lanes(array, types.intp), build


@intrinsic
def store(_, array, offset, values):
    def build(context, builder, signature, args):
        builder.store(args[2], _address(context, builder, array, *args[:2]), align=1)

    return types.void(array, types.intp, _lanes), build


@intrinsic
def put(_, array, offset, value):
    """Write one element by rewriting its sixteen.

    A `load` soon after a narrower or masked store stalls until that store has retired. The mask
    comes from a table so that LLVM cannot turn this back into a masked store.
    """

    def build(context, builder, signature, args):
        element = ir.IntType(array.dtype.bitwidth)
        bits = ir.VectorType(element, LANES)
        masks = [ir.Constant(bits, row) for row in (-np.eye(LANES, dtype=int)).tolist()]
        table = cgutils.global_constant(builder, "masks", ir.Constant.literal_array(masks))
        lane = builder.and_(args[1], args[1].type(LANES - 1))
        mask = builder.load(builder.gep(table, [_INDEX(0), lane]))
        block = _address(context, builder, array, args[0], builder.sub(args[1], lane))
        block = builder.bitcast(block, bits.as_pointer())
        old, new = (
            builder.load(block, align=1),
            _broadcast(builder, builder.bitcast(args[2], element)),
        )
        builder.store(builder.xor(old, builder.and_(builder.xor(old, new), mask)), block, align=1)

    return types.void(array, types.intp, array.dtype), build


@intrinsic
def spread(_, value):
    """One value in every lane."""

    def build(context, builder, signature, args):
        return _broadcast(builder, args[0])

    return _lanes(types.float32), build


@intrinsic
def at_least_zero(_, values):
    def build(context, builder, signature, args):
        zeros = ir.Constant(_FLOATS, None)
        return builder.select(builder.fcmp_ordered(">", args[0], zeros), args[0], zeros)

    return _lanes(_lanes), build


@intrinsic
def total(_, values):
    def build(context, builder, signature, args):
        sums = args[0]
        for step in 8, 4, 2, 1:
            sums = builder.fadd(sums, _shuffle(builder, sums, (i ^ step for i in range(LANES))))
        return builder.extract_element(sums, _INDEX(0))

    return types.float32(_lanes), build


@intrinsic
def sums_before(_, values):
    """For each lane, the sum of the lanes before it."""

    def build(context, builder, signature, args):
        def shifted(vector, by):
            return _shuffle(builder, vector, (i - by if i >= by else LANES for i in range(LANES)))

        sums = shifted(args[0], 1)
        for step in 1, 2, 4, 8:
            sums = builder.fadd(sums, shifted(sums, step))
        return sums

    return _lanes(_lanes), build


@intrinsic
def count_below(_, values, limits):
    def build(context, builder, signature, args):
        bits = builder.bitcast(builder.fcmp_ordered("<", *args), ir.IntType(LANES))
        return builder.ctpop(builder.zext(bits, context.get_value_type(types.intp)))

    return types.intp(_lanes, _lanes), build


def _define(operation, instruction):
    @intrinsic
    def apply(_, left, right):
        def build(context, builder, signature, args):
            return getattr(builder, instruction)(*args, flags=["contract"])

        return _lanes(_lanes, _lanes), build

    @overload(operation)
    def _(left, right):
        return (lambda left, right: apply(left, right)) if left == right == _lanes else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
