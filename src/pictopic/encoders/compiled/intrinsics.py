# mypy: allow-untyped-defs, allow-untyped-calls, allow-untyped-decorators
"""What the kernels need of the processor and cannot say in plain Numba."""

from typing import Any

from llvmlite import ir
from numba import extending, njit, types
from numba.core import cgutils, codegen, config

ROWS, COLUMNS = 6, 64
"""The shape of a tile, whose sums stay in 24 of the 32 vector registers."""
PREFETCH_BYTES = 16
LARGEST_SUM = 2**31 - 2**24
"""What an int32 holds, less room for rounding."""

_LANES = 16
_INT, _INDEX = ir.IntType(32), ir.IntType(64)
_INTEGERS, _FLOATS = ir.VectorType(_INT, _LANES), ir.VectorType(ir.FloatType(), _LANES)
_DOT_PRODUCTS = {
    types.uint8: "llvm.x86.avx512.vpdpbusd.512",
    types.int16: "llvm.x86.avx512.vpdpwssd.512",
}

intrinsic: Any = extending.intrinsic  # its stubs count the typing context as an argument
entry = njit(fastmath=True, error_model="numpy", cache=True, nogil=True)
"""For a function that Python calls. Its cache goes stale if only a kernel's file is edited."""
kernel = njit(fastmath=True, error_model="numpy")
inlined = njit(fastmath=True, error_model="numpy", forceinline=True)


def suits_processor() -> bool:
    """One with AMX is left to ONNX Runtime, which uses that."""
    settings: Any = config  # its values are read from the environment, unknown to type checkers
    features = settings.CPU_FEATURES
    if features is None:
        features = codegen.get_host_cpu_features()
    return "+avx512vnni" in features and "+amx-int8" not in features and not settings.DISABLE_JIT


def _extreme(name):
    def build(context, builder, signature, args):
        extreme = _call(builder, name, ir.FloatType(), *args)
        extreme.fastmath.add("fast")
        return extreme

    return intrinsic(lambda _, a, b: (types.float32(types.float32, types.float32), build))


# Numba's own `min` and `max` keep a loop from being vectorised.
smaller, larger = _extreme("llvm.minnum.f32"), _extreme("llvm.maxnum.f32")


@intrinsic
def multiply_tile(_, left, right, out, row, upcoming):
    """`out[row:][:ROWS, :COLUMNS] = left[row:][:ROWS] @ right[:, :COLUMNS]`, in integers.

    `left` holds uint8 or int16, and `out` float32. An int32 of `right` holds the int8 of four rows
    or the int16 of two. For each row of `right`, `PREFETCH_BYTES` are fetched into the cache, from
    the address `upcoming` on. Nothing checks bounds.
    """
    instruction = _DOT_PRODUCTS[left.dtype]

    def build(context, builder, signature, args):
        lefts, rights, outs = (
            context.make_array(kind)(context, builder, array)
            for kind, array in zip(signature.args[:3], args, strict=False)
        )
        first_row, upcoming = args[3:]
        rows = [builder.add(first_row, _INDEX(i)) for i in range(ROWS)]
        columns = [_INDEX(j) for j in range(0, COLUMNS, _LANES)]
        sums = [
            [cgutils.alloca_once_value(builder, _INTEGERS(None)) for _ in columns] for _ in rows
        ]

        with cgutils.for_range(builder, builder.extract_value(rights.shape, 0)) as loop:
            _prefetch(
                builder, builder.add(upcoming, builder.mul(loop.index, _INDEX(PREFETCH_BYTES)))
            )
            weights = [
                builder.load(_address(builder, rights, loop.index, column, _INTEGERS), align=4)
                for column in columns
            ]
            for row, totals in zip(rows, sums, strict=True):
                values = _spread(builder, _address(builder, lefts, row, loop.index, _INT))
                for weight, total in zip(weights, totals, strict=True):
                    operands = builder.load(total), values, weight
                    builder.store(_call(builder, instruction, _INTEGERS, *operands), total)

        for row, totals in zip(rows, sums, strict=True):
            for column, total in zip(columns, map(builder.load, totals), strict=True):
                floats = builder.sitofp(total, _FLOATS)
                builder.store(floats, _address(builder, outs, row, column, _FLOATS), align=4)

    return types.void(left, right, out, types.intp, types.intp), build


def _address(builder, matrix, row, column, kind):
    """A column is four bytes wide."""
    row_start = builder.mul(row, builder.extract_value(matrix.strides, 0))
    offset = builder.add(row_start, builder.mul(column, _INDEX(4)))
    start = builder.bitcast(matrix.data, cgutils.voidptr_t)
    return builder.bitcast(builder.gep(start, [offset]), kind.as_pointer())


def _call(builder, name, result, *operands):
    kind = ir.FunctionType(result, [operand.type for operand in operands])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), operands)


def _prefetch(builder, address):
    reading, second_level, data = _INT(0), _INT(2), _INT(1)
    pointer = builder.inttoptr(address, cgutils.voidptr_t)
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, reading, second_level, data)


def _spread(builder, pointer):
    first = builder.insert_element(_INTEGERS(None), builder.load(pointer), _INT(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))
