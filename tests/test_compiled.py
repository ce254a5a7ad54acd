import subprocess
import sys
import textwrap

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
