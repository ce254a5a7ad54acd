"""numba's cache, made quick to load, never stale, and proof against damage and a full disk.

This leans on numba's internals, which is why pyproject.toml bounds its version.
"""

import hashlib
import pickle
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.dispatcher import Dispatcher
from numba.core.runtime import rtsys
from numba.core.types import BaseTuple

_MARK = b"crc32:"
_LIBRARIES = ("numba", "numpy", "math", "builtins")  # numba compiles its own versions of these


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """Damaged machine code may unpickle and then crash, so a checksum follows each pickle."""

    def _dump(self, content: object) -> bytes:
        pickled: bytes = super()._dump(content)
        return pickled + _MARK + zlib.crc32(pickled).to_bytes(4)

    def _load_data(self, name: str) -> Any:
        content = Path(self._data_path(name)).read_bytes()
        pickled, mark, crc = content[:-10], content[-10:-4], content[-4:]
        if mark == _MARK and zlib.crc32(pickled).to_bytes(4) != crc:
            raise ValueError("the checksum differs")
        return pickle.loads(content)


class KernelCache(FunctionCache):  # type: ignore[misc]
    """numba watches only a kernel's own file. This watches all that is compiled into it."""

    def __init__(self, kernel: Dispatcher) -> None:
        super().__init__(kernel.py_func)
        self._kernel, stamp = kernel, self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self._cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: object, context: object) -> Any:
        # numba would first set up its whole compiler, which takes longer than loading every kernel.
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # a damaged pickle may raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(Exception):  # the kernel works without being kept
            super().save_overload(signature, compiled)

    def _index_key(self, signature: Any, codegen: object) -> object:
        facts = [*_facts(self._kernel, (), set()), *_field_names(signature)]
        digest = hashlib.sha256(repr(facts).encode()).hexdigest()
        return super()._index_key(signature, codegen), digest


def _facts(value: Any, names: tuple[str, ...], seen: set[object]) -> Iterator[object]:
    """All that numba takes from a value, in code that uses these `names`, and from what it uses."""
    if isinstance(value, Dispatcher):
        yield {key: _sorted(option) for key, option in value.targetoptions.items()}
    value = getattr(value, "__wrapped__", value)  # a kernel's or an intrinsic's Python function
    if isinstance(value, FunctionType | ModuleType | type):
        yield value.__name__
        home = value.__name__ if isinstance(value, ModuleType) else value.__module__ or ""
        if home.partition(".")[0] in _LIBRARIES or (value, names) in seen:
            return
        seen.add((value, names))
    if isinstance(value, FunctionType):
        names = tuple(_names(value.__code__))
        used = [value.__globals__[name] for name in names if name in value.__globals__]
        parts = [value.__code__, value.__defaults__, *used]
    elif isinstance(value, CodeType):
        parts = [value.co_code, value.co_names, *value.co_consts]
    elif isinstance(value, ModuleType | type):
        parts = [vars(value)[name] for name in (*names, "_fields") if name in vars(value)]
    elif isinstance(value, tuple):
        yield len(value), getattr(value, "_fields", None)
        parts = [*value]
    else:
        parts = []
        yield (value.dtype, value.tolist()) if isinstance(value, np.ndarray) else _sorted(value)
    for part in parts:
        yield from _facts(part, names, seen)


def _names(code: CodeType) -> Iterator[str]:
    """The globals and attributes that it names, in the functions within it too."""
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


def _sorted(value: object) -> object:
    """A set's order differs from one process to the next."""
    return sorted(map(repr, value)) if isinstance(value, set | frozenset) else value


def _field_names(types: Any) -> Iterator[object]:
    """To numba, a named tuple is still the same when two fields of one type change places."""
    for each in types:
        if isinstance(each, BaseTuple):
            yield getattr(each, "fields", None)
            yield from _field_names(each)
