"""The language term of one word, for the searches' kernels and for Python alike."""

from tangora.compiled import lean_kernel
from tangora.language.cache import CacheTable, with_cache
from tangora.language.counting.table import NgramTable, lookup


@lean_kernel
def predict(
    ngrams: NgramTable,
    cache: CacheTable,
    history: int,
    before_last: int,
    last: int,
    word: int,
    entry: int,
    lift: float,
) -> tuple[float, int]:
    """The log probability of an entry, which the model knows as `word`; and the next history."""
    static, following = lookup(ngrams, history, word)
    return with_cache(cache, before_last, last, entry, static + lift), following
