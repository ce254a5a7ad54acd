"""Running the converted graphs."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from tangora.errors import TangoraError


@cache
def session(path: Path) -> Any:
    """It works on the caller's thread alone, and threads may share it."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import; it would report to Microsoft
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # no two windows have one shape
    try:
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    except Exception:  # its errors have no narrower class in common
        raise TangoraError(f"{path}: missing or damaged; run `tangora models download`") from None
