"""Loading the solver's kernels quickly."""

from typing import Any

from numba.core.runtime import rtsys

from halma.kernel import jit


def kernel(function: jit.Function) -> jit.Function:
    """Like `jit.kernel`, but spared Numba's readying its whole compiler before it reads its cache.

    That imports SciPy among much else, and takes longer than most proofs. Cached code needs only
    the runtime, and a real compilation readies the compiler for itself.
    """
    compiled = jit.kernel(function)
    cache: Any = getattr(compiled, "_cache", None)
    if hasattr(cache, "_load_overload"):

        def load(signature: Any, context: Any) -> Any:
            rtsys.initialize(context)
            with cache._guard_against_spurious_io_errors():
                return cache._load_overload(signature, context)

        cache.load_overload = load
    return compiled
