"""How hot loops are compiled: by Numba, on first use, once for an installation, and without the GIL.

Numba's own cache misses a change in another file, and raises if it can't be read or written.
Here a cache is only ever a saving: whatever is wrong with it, the kernel is compiled afresh.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from inspect import getmodule
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.extending import intrinsic, register_jitable

from suchas.regex.native import announce

Function = TypeVar("Function", bound=Callable[..., Any])

# Numba's annotations cover neither its private options nor its cache.
_njit: Any = numba.njit
_register_jitable: Any = register_jitable
_FunctionCache: Any = FunctionCache
_intrinsic: Any = intrinsic
_memcpy: Any = cgutils.raw_memcpy


def kernel(*, inline: bool = False, allocates: bool = False) -> Callable[[Function], Function]:
    """Unless it `allocates`, a kernel is spared counting references to its arrays: most of a call's cost."""

    def compile_lazily(function: Function) -> Function:
        compiled = _njit(
            nogil=True, _nrt=allocates, no_cfunc_wrapper=True, inline="always" if inline else "never"
        )(function)
        if not inline:
            compiled._cache = _Cache(function)
        return cast(Function, compiled)

    return compile_lazily


def subroutine(function: Function) -> Function:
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


class _Cache:
    """What Numba asks of a cache, over one of its own whose keys also cover the kernel's imports."""

    cache_path = None

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: object, context: object) -> object:
        try:
            loaded = self._open().load_overload(signature, context)
        except RuntimeError:
            announce("on every run: set NUMBA_CACHE_DIR to a folder that can be written")
            return None
        except Exception:  # A damaged pickle can raise anything.
            loaded = None
            with suppress(OSError):
                self._open().flush()
        if loaded is None:
            announce("only once for an installation")
        return loaded

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(Exception):
            self._open().save_overload(signature, compiled)

    def _open(self) -> Any:
        """Raises RuntimeError if no folder can be written."""
        files = _FunctionCache(self._function)
        own_key, sources = files._index_key, _fingerprint(self._function.__module__)
        files._index_key = lambda signature, machine: (own_key(signature, machine), sources)
        return files


@cache
def _fingerprint(name: str) -> str:
    """A digest of the module and all that it imports from its package: sources and numeric constants."""
    package = name.partition(".")[0]
    modules = [sys.modules[name]]
    digest = sha256()
    for module in modules:
        digest.update(Path(str(module.__file__)).read_bytes())
        for value in list(vars(module).values()):
            if isinstance(value, int | float):
                digest.update(repr(value).encode())
            elif (home := getmodule(value)) and _is_source_in(package, home) and home not in modules:
                modules.append(home)
    return digest.hexdigest()


def _is_source_in(package: str, module: ModuleType) -> bool:
    """Not a package itself, whose names depend on what else has been imported."""
    return module.__name__.partition(".")[0] == package and not hasattr(module, "__path__")
