"""A kernel that is run without importing Numba, which takes as long as reading 200 MB of a log does.

Numba compiles it once, and its machine code is kept in a file that llvmlite can load by itself. The kernel
takes contiguous arrays, integers and named tuples of those, and returns an integer. Numba's own cache would
miss a change in another file, and raises if it is damaged. Whatever is wrong with ours, it is made afresh.
"""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any, cast

from suchas.errors import SuchasError
from suchas.io.files import replacing

_ENTRY = "entry"
_HERE = Path(__file__)
# What any kernel may call, besides its own module.
_SHARED = (_HERE, *(_HERE.with_name(f"{name}.py") for name in ("jit", "matcher", "opcodes")))
_DIGEST_SIZE = 32
_LOADING = Lock()


@cache
def _announce(how_often: str) -> None:
    print(f"Compiling for this machine. This takes some seconds, {how_often}.", file=sys.stderr)


def has_compiled() -> bool:
    """Whether this installation has kept the search of `utf8`."""
    return any(any(folder.glob("search-*.o")) for folder in _folders(_HERE))


class Native:
    """The kernel `name` of `module`, which `calls` those files beside it. A call does not hold the GIL."""

    def __init__(self, module: str, name: str, calls: str = "") -> None:
        self._module, self._name, self._calls = module, name, calls
        self._loaded: dict[str, tuple[Any, object]] = {}

    def __call__(self, *arguments: Any) -> int:
        # Numba's calling convention: where to put the result and an exception, then each argument's members.
        result, exception = ctypes.c_int64(), ctypes.c_void_p()
        words, kinds = [ctypes.addressof(result), ctypes.addressof(exception)], ""
        for each in _members(arguments):
            if isinstance(each, int):
                words.append(each)
            else:
                assert each.flags.c_contiguous
                words += (0, 0, each.size, each.itemsize, each.ctypes.data, *each.shape, *each.strides)
                kinds += f"{each.dtype.str}x{each.ndim} "
        with _LOADING:
            if kinds not in self._loaded:
                engine = self._engine(kinds, arguments)
                prototype = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_ssize_t] * len(words))
                self._loaded[kinds] = prototype(engine.get_function_address(_ENTRY)), engine
        if self._loaded[kinds][0](*words):
            raise RuntimeError(f"The kernel {self._name} failed.")
        return result.value

    def _engine(self, kinds: str, arguments: tuple[Any, ...]) -> Any:
        llvm: Any = import_module("llvmlite.binding")
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        cpu, features = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
        target = llvm.Target.from_triple(llvm.get_process_triple())
        machine = target.create_target_machine(cpu, features, opt=3, codemodel="jitdefault", jit=True)
        source = Path(cast(Any, find_spec(self._module)).origin)
        called = sorted(source.parent.glob(self._calls)) if self._calls else []
        made_of = [path.read_bytes() for path in (source, *called, *_SHARED)]
        key = sha256(repr((kinds, target.triple, cpu, features, llvm.llvm_version_info)).encode())
        key.update(b"".join(made_of))
        files = [folder / f"{self._name}-{key.hexdigest()[:24]}.o" for folder in _folders(source)]
        code = next(filter(None, map(_read, files)), None)
        if code is None:
            _announce("only once for an installation")
            code = machine.emit_object(self._compiled(llvm, arguments))
            if not any(_saved(file, code) for file in files):
                _announce("on every run: set NUMBA_CACHE_DIR to a folder that can be written")
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        return engine

    def _compiled(self, llvm: Any, arguments: tuple[Any, ...]) -> Any:
        numba: Any = import_module("numba")
        function = getattr(import_module(self._module), self._name)
        types = [_type_of(numba, each) for each in arguments]
        options = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
        [compiled] = numba.njit(numba.int64(*types), **options)(function).overloads.values()
        module = llvm.parse_assembly(compiled.library.get_llvm_str())
        module.get_function(compiled.fndesc.mangled_name).name = _ENTRY
        return module


def _members(values: tuple[Any, ...]) -> Iterator[Any]:
    for value in values:
        yield from _members(value) if isinstance(value, tuple) else [value]


def _type_of(numba: Any, value: Any) -> Any:
    if isinstance(value, tuple):
        return numba.types.BaseTuple.from_types([_type_of(numba, each) for each in value], type(value))
    if isinstance(value, int):
        return numba.int64
    return numba.types.Array(numba.from_dtype(value.dtype), value.ndim, "C")


def _folders(source: Path) -> Iterator[Path]:
    """Where Numba would keep it."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen, "suchas")
    yield source.with_name("__pycache__")
    with suppress(RuntimeError):
        yield Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "numba", "suchas")


def _read(file: Path) -> bytes | None:
    with suppress(OSError):
        content = file.read_bytes()
        if content[:_DIGEST_SIZE] == sha256(code := content[_DIGEST_SIZE:]).digest():
            return code
    return None


def _saved(file: Path, code: bytes) -> bool:
    with suppress(OSError, SuchasError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file) as stream:
            stream.write(sha256(code).digest() + code)
        return True
    return False
