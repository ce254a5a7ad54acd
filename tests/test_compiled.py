import runpy
import subprocess
import sys
import textwrap

import pytest

from tangora.compiled import kernel


def test_a_kernel_runs_where_no_cache_can_be_kept():
    """As on a read-only install: numba finds no folder for code that has no file."""
    assert kernel(eval("lambda x: x + 1"))(1) == 2


def test_scipy_is_neither_loaded_by_a_kernel_nor_kept_from_loading():
    program = """
        import sys, numpy as np
        from tangora.compiled import kernel
        assert kernel(lambda x: np.convolve(x, x))(np.ones(2)).tolist() == [1, 2, 1]
        assert "scipy.linalg" not in sys.modules
        assert kernel(lambda x: x @ x)(np.ones(2)) == 2
    """
    subprocess.run([sys.executable, "-c", textwrap.dedent(program)], check=True)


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


def test_a_kernel_follows_an_upgrade_of_one_that_it_calls(tmp_path):
    write_kernel(tmp_path / "outer.py", "inner(x)", "from inner import inner")
    for expression, result in ("x + 1", 2), ("x + 10", 11):
        write_kernel(tmp_path / "inner.py", expression)
        program = f"from outer import outer; assert outer(1) == {result}"
        subprocess.run([sys.executable, "-c", program], check=True, cwd=tmp_path)
