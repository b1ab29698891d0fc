"""What Numba compiles into the kernels that `native` runs. None counts references to arrays, or allocates."""

from collections.abc import Callable
from typing import Any, cast

import numba
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable

# Numba's annotations do not cover its private options.
_njit: Any = numba.njit
_register_jitable: Any = register_jitable
_intrinsic: Any = intrinsic
_memcpy: Any = cgutils.raw_memcpy


def kernel[Function: Callable[..., Any]](*, inline: bool = False) -> Callable[[Function], Function]:
    """A function that is compiled by itself, or else that Numba writes out where it is called."""
    decorator = _njit(_nrt=False, no_cfunc_wrapper=True, inline="always" if inline else "never")
    return cast(Callable[[Function], Function], decorator)


def subroutine[Function: Callable[..., Any]](function: Function) -> Function:
    """A part of a kernel, which Python never calls. LLVM inlines it, far sooner than Numba would."""
    return cast(Function, _register_jitable(_nrt=False, forceinline=True, no_cfunc_wrapper=True)(function))


def _copy_bytes(_: object, *types: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        target, source = (
            builder.gep(context.make_array(types[n])(context, builder, values[n]).data, [values[n + 1]])
            for n in (0, 2)
        )
        _memcpy(builder, target, source, values[4], 1)

    return numba.void(types[0], numba.int64, types[2], numba.int64, numba.int64), generate


copy_bytes = _intrinsic(lambda _, target, to, source, at, size: _copy_bytes(_, target, to, source, at, size))
"""C's `memcpy` for kernels: `size` bytes of `source` from `at`, into `target` from `to`."""
