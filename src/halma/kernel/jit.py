"""How kernels are compiled and cached."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import platformdirs
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])

# One element of a NumPy structured array. Compiled code gets it as a pointer, like a C struct.
Struct: TypeAlias = Any
Array: TypeAlias = NDArray[Any]

# Kernels allocate nothing, so Numba's reference counting (`_nrt`) would only cost time.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


@cache
def _cache_folder(package: Path) -> Path | None:
    """A writable folder for these very sources, since Numba notices no change in a function's callees.

    A subpackage calls only into itself and the files beside this one.
    """
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for source in sorted({*Path(__file__).parent.glob("*.py"), *package.glob("*.py")}):
        digest.update(source.read_bytes())
    root = os.environ.get("HALMA_CACHE_DIR") or platformdirs.user_cache_dir("halma")
    folder = Path(root) / f"kernel-{digest.hexdigest()[:16]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk, and releases the GIL."""
    folder, usual = _cache_folder(Path(function.__code__.co_filename).parent), numba.config.CACHE_DIR
    # Numba reads this setting as it decorates. Other users of Numba in the process keep their own.
    numba.config.CACHE_DIR = str(folder)
    try:
        return cast(Function, numba.njit(cache=folder is not None, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = usual


def helper(function: Function) -> Function:
    """Compile a function that only kernels call. Calling it from Python crashes."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A helper that is always compiled into its callers."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))
