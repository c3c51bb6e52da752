"""Arithmetic on whole rows of weights, as LLVM vectors.

Numba widens every integer to 64 bits, so a plain loop would fill only part of each register. LLVM cuts these
vectors to the registers that the machine has, and the results for integers are the same on all.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from halma.kernel.jit import Array

UNITS = 512

_LANES = 64  # in one piece of a row: few enough that a piece's sums stay in registers
_PIECE, _WIDE_PIECE, _SUMS = (ir.VectorType(ir.IntType(bits), lanes) for bits, lanes in ((16, 64), (32, 64), (32, 32)))


def _on_rows(result: Any, emit: Callable[..., Any]) -> Any:
    """An intrinsic of four arrays. `emit` gets the builder and, for each piece, a pointer into each array."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        arrays = (context.make_array(k)(context, builder, a) for k, a in zip(signature.args, arguments, strict=True))
        rows = [builder.bitcast(array.data, _PIECE.as_pointer()) for array in arrays]
        pieces = [[cgutils.gep(builder, row, index) for row in rows] for index in range(UNITS // _LANES)]
        return emit(builder, pieces)

    def typed(context: Any, first: Any, second: Any, third: Any, fourth: Any) -> Any:
        return result(first, second, third, fourth), lower

    return intrinsic(typed)


def _exchanged(builder: Any, *pointers: Any) -> Any:
    units, removed, added = (builder.load(pointer, align=2) for pointer in pointers)
    return builder.add(builder.sub(units, removed), added)


def _emit_exchange(builder: Any, pieces: Any) -> None:
    for *inputs, out in pieces:
        builder.store(_exchanged(builder, *inputs), out, align=2)


def _emit_relu_dot(builder: Any, pieces: Any) -> Any:
    total, zero = ir.Constant(_SUMS, None), ir.Constant(_PIECE, None)
    for *inputs, outputs in pieces:
        sums = _exchanged(builder, *inputs)
        active = builder.select(builder.icmp_signed(">", sums, zero), sums, zero)
        products = builder.mul(*(builder.sext(each, _WIDE_PIECE) for each in (active, builder.load(outputs, align=2))))
        # Neighbouring products are added first, which most processors do in one instruction with the multiplying.
        even, odd = (builder.shuffle_vector(products, products, _SUMS(list(range(at, _LANES, 2)))) for at in (0, 1))
        total = builder.add(total, builder.add(even, odd))
    signature = ir.FunctionType(_SUMS.element, [_SUMS])
    reduce = cgutils.get_or_insert_function(builder.module, signature, f"llvm.vector.reduce.add.v{_SUMS.count}i32")
    return builder.sext(builder.call(reduce, [total]), ir.IntType(64))


# (units, removed, added, out): writes units - removed + added
exchange = cast(Callable[[Array, Array, Array, Array], None], _on_rows(types.none, _emit_exchange))
# (units, removed, added, outputs): the sum of max(units - removed + added, 0) * outputs
relu_dot = cast(Callable[[Array, Array, Array, Array], int], _on_rows(types.int64, _emit_relu_dot))
