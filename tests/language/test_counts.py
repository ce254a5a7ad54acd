from collections import Counter

import pytest

from tangora.language.counting.counts import count_ngrams
from tangora.language.tokens import with_markers


def as_counter(counts):
    ngrams = [()]
    for parent, word in zip(counts.trie.parents[1:], counts.trie.words[1:], strict=True):
        ngrams.append((*ngrams[parent], counts.words[word]))
    return +Counter(dict(zip(ngrams, counts.counts.tolist(), strict=True)))


def ngrams_of(text, order):
    padded = [("<s>", *sentence, "</s>") for sentence in text]
    return Counter(
        tokens[start:stop]
        for tokens in padded
        for stop in range(2, len(tokens) + 1)
        for start in range(max(0, stop - order), stop)
    )


@pytest.mark.parametrize("order", [1, 2, 3, 5])
def test_counts_are_those_of_the_plain_text_plus_the_ngrams_with_punctuation(babble, order):
    text = [["<comma>" if word == "w2" else word for word in s] for s in babble(200, seed=0)]
    plain = [[word for word in sentence if word != "<comma>"] for sentence in text]
    marked = {ngram: n for ngram, n in ngrams_of(text, order).items() if "<comma>" in ngram}
    words = with_markers(word for sentence in text for word in sentence)
    assert as_counter(count_ngrams(text, words, order)) == ngrams_of(plain, order) + Counter(marked)


def test_strangers_count_as_unknown():
    assert as_counter(count_ngrams([["a", "b", "c"]], with_markers("a"), 2))["<unk>", "<unk>"] == 1
