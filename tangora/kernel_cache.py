"""numba's cache, made so that damage or a full disk costs a compilation and nothing more."""

import pickle
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.dispatcher import Dispatcher

_MARK = b"crc32:"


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
    """numba watches only a kernel's own file, but those that it calls are compiled into it."""

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        own = self._impl.locator.get_source_stamp()
        self.stamps: set[Any] = {own}
        for value in list(function.__globals__.values()):
            if isinstance(value, Dispatcher) and isinstance(value._cache, KernelCache):
                self.stamps |= value._cache.stamps
        stamp = own if len(self.stamps) == 1 else sorted(self.stamps)
        self._cache_file = _CheckedFiles(self._cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: object, context: object) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a damaged pickle may raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(Exception):  # the kernel works without being kept
            super().save_overload(signature, compiled)
