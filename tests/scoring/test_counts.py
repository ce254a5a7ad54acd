import math

import pytest

from tangora.scoring import ErrorCounts, WordPair, align_words, count_errors


def test_alignment_shows_each_kind_of_error():
    pairs = align_words(["dear", "sir", "thank", "you"], ["sir", "think", "you"])
    assert pairs == [
        WordPair("dear", None, False),
        WordPair("sir", "sir", True),
        WordPair("thank", "think", False),
        WordPair("you", "you", True),
    ]
    assert align_words(["yes"], ["yes", "sir"])[1] == WordPair(None, "sir", False)


def test_counts_pool_by_words_not_by_recordings():
    total = count_errors(["a"], ["b"]) + count_errors(list("abcd"), list("abcd"))
    assert (total.n_errors, total.n_words, total.rate) == (1, 5, 0.2)


def test_an_empty_reference_scores_its_insertions():
    counts = count_errors([], ["um", "er"])
    assert (counts, counts.rate) == (ErrorCounts(n_inserted=2), math.inf)
    assert count_errors([], []).rate == 0
    assert count_errors(["yes"], []) == ErrorCounts(n_deleted=1)


@pytest.mark.parametrize(
    ("said", "heard", "n_errors"),
    [
        ("their two knights", "there too nights", 0),
        ("insight", "incite", 0),  # they differ in stress alone
        ("read read", "red reed", 0),
        ("red read", "reed read", 1),  # both sound like "read", but not like each other
        ("two cats", "to", 1),  # homophones steer the alignment
        ("cats two", "to", 1),
        ("zzyzxq", "zzyzxq", 0),
        ("zzyzxq", "qxzyzz", 1),  # having no pronunciation is not sharing one
    ],
)
def test_homophones_count_as_right(said, heard, n_errors):
    assert count_errors(said.split(), heard.split(), homophones=True).n_errors == n_errors


def test_homophones_are_errors_by_default():
    assert count_errors(["their"], ["there"]).n_substituted == 1
