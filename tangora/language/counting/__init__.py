"""Models that count n-grams of words, or of classes of words.

`table` is the trie that the search reads, and `model` the language model round it. A text becomes
`counts` in a `trie`, and `smoothing` makes probabilities of them; `estimation` takes those steps
in one call. `pruning`, `mixing` and `arpa` shrink, merge and exchange the finished models.
`clustering` finds the classes that `classes` predicts.
"""
