"""Machine instructions that Python has no operator for.

Every word in the kernel is an `int64`, since mixing signed and unsigned words gives floats. Numba
takes signed overflow to be impossible, so use these in place of `word & (word - 1)` and the like.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from halma.kernel.jit import Array, inlined


def _unary(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def typed(context: Any, word: Any) -> Any:
        return types.int64(types.int64), lambda _, builder, __, args: emit(builder, *args)

    return cast(Callable[[int], int], intrinsic(typed))


def _binary(emit: Callable[[Any, Any, Any], Any]) -> Callable[[int, int], int]:
    def typed(context: Any, left: Any, right: Any) -> Any:
        return types.int64(types.int64, types.int64), lambda _, builder, __, args: emit(builder, *args)

    return cast(Callable[[int, int], int], intrinsic(typed))


_ZERO_IS_FINE = ir.Constant(ir.IntType(1), 0)

popcount = _unary(lambda builder, word: builder.ctpop(word))
lowest = _unary(lambda builder, word: builder.cttz(word, _ZERO_IS_FINE))
drop_lowest = _unary(lambda builder, word: builder.and_(word, builder.sub(word, word.type(1))))
shift_down = _binary(lambda builder, word, count: builder.lshr(word, count))
wrapping_add = _binary(lambda builder, left, right: builder.add(left, right))
wrapping_mul = _binary(lambda builder, left, right: builder.mul(left, right))


def stack_array(length: int) -> Callable[[], Array]:
    """A function that gives room for `length` words on its caller's stack, like a local array in C."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.alloca_once(builder, ir.IntType(64), size=length)

    return cast(Callable[[], Array], intrinsic(lambda context: (types.CPointer(types.int64)(), lower)))


@inlined
def scramble(word: int) -> int:
    """A bijection that spreads each bit over the whole word, for hashing and for random numbers."""
    word = wrapping_mul(word ^ shift_down(word, 32), 0x5851F42D4C957F2D)
    word = wrapping_mul(word ^ shift_down(word, 29), 0x2545F4914F6CDD1D)
    return word ^ shift_down(word, 32)
