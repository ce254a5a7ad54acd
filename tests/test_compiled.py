import runpy
import subprocess
import sys
import textwrap

import pytest

from tangora.compiled import kernel


def test_a_kernel_runs_where_no_cache_can_be_kept():
    """As on a read-only install: numba finds no folder for code that has no file."""
    assert kernel(eval("lambda x: x + 1"))(1) == 2


def write_kernel(path, expression, imports=""):
    source = f"from tangora.compiled import kernel\n{imports}\n@kernel\ndef {path.stem}(x):\n"
    path.write_text(f"{source}    return {expression}\n")


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_cache_is_made_again(tmp_path, suffix):
    def run_afresh():
        double = runpy.run_path(str(tmp_path / "double.py"), run_name=__name__)["double"]
        assert double(21) == 42
        return bool(double.stats.cache_hits)

    write_kernel(tmp_path / "double.py", "2 * x")
    assert [run_afresh(), run_afresh()] == [False, True]
    (file,) = tmp_path.rglob(f"*.{suffix}")
    good = file.read_bytes()
    for content in b"", good[: len(good) // 2], good[:40] + bytes(300) + good[340:]:
        file.write_bytes(content)
        assert [run_afresh(), run_afresh()] == [False, True]


def run(folder, program):
    # Python's own cache cannot tell two versions of a file that are written in one second.
    subprocess.run([sys.executable, "-B", "-c", textwrap.dedent(program)], check=True, cwd=folder)


def test_a_cached_kernel_runs_without_the_compiler_or_scipy(tmp_path):
    write_kernel(
        tmp_path / "sized.py", "len({x: np.ones(2), 'b': np.ones(3)})", "import numpy as np"
    )
    program = "import sys; from sized import sized; assert sized('a') == 2"
    run(tmp_path, program)
    run(tmp_path, program + "; assert not {'scipy.linalg', 'numba.np.linalg'} & {*sys.modules}")


PARTS = """
from collections import namedtuple
import numpy as np
from tangora.compiled import kernel
from deeper import DEEP

NUMBER = {0}
TABLE = np.where(np.arange(5000) == 2500, {0}, 0)
Pair = namedtuple("Pair", ["a b", "b a"][{0}])
deep = kernel(lambda: DEEP)
helper = kernel(lambda: {0})
"""
USERS = """
import parts
from parts import NUMBER, TABLE, Pair, deep, helper
from tangora.compiled import kernel

kernels = [
    kernel(lambda pair: NUMBER),
    kernel(lambda pair: parts.NUMBER),
    kernel(lambda pair: TABLE[2500]),
    kernel(lambda pair: helper()),
    kernel(lambda pair: deep()),
    kernel(lambda pair: Pair(0, 1).a),
    kernel(lambda pair: pair.a),
]
"""


def test_a_kernel_follows_all_that_other_files_give_it(tmp_path):
    (tmp_path / "users.py").write_text(USERS)
    for value, is_cached in (0, False), (1, False), (1, True):
        (tmp_path / "parts.py").write_text(PARTS.format(value))
        (tmp_path / "deeper.py").write_text(f"DEEP = {value}")
        program = f"""
            from users import Pair, kernels
            assert (got := [each(Pair(0, 1)) for each in kernels]) == [{value}] * 7, got
            assert [bool(each.stats.cache_hits) for each in kernels] == [{is_cached}] * 7
        """
        run(tmp_path, program)
