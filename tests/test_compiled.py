from tangora.compiled import kernel


def test_a_kernel_runs_where_no_cache_can_be_kept():
    """As on a read-only install: numba finds no folder for code that has no file."""
    assert kernel(eval("lambda x: x + 1"))(1) == 2
