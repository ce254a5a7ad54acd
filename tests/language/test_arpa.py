import numpy as np
import pytest

from tangora.errors import TangoraError
from tangora.language.arpa import read_arpa, write_arpa
from tangora.language.counts import encode
from tangora.language.estimation import LanguageConfig, train_language_model
from tangora.language.perplexity import score_stream

# Pruning has taken "b a", the prefix of the trigram; and there is no "<unk>".
FOREIGN = r"""
Made by another toolkit.

\data\
ngram  1=     4
ngram  2=     2
ngram  3=     1

\1-grams:
-0.5 b -0.25
-99 <s> -0.1
-0.4 a -0.2
-0.6 </s>

\2-grams:
-0.3 a b
-0.2 <s> a -0.05

\3-grams:
-0.01 b a b
\end\
"""


@pytest.mark.parametrize(
    "config",
    [
        LanguageConfig(2),
        LanguageConfig(3, "jelinek-mercer"),
        LanguageConfig(5, max_words=50),
        LanguageConfig(3, max_ngrams=900),
    ],
)
def test_kenlm_scores_our_files_as_we_do(tmp_path, babble, config):
    kenlm = pytest.importorskip(
        "kenlm", reason="it needs a C++ compiler: install the extra `kenlm`"
    )
    model = train_language_model(babble(500, seed=0), config)
    write_arpa(model, tmp_path / "model.arpa")
    reference = kenlm.Model(str(tmp_path / "model.arpa"))
    for sentence in babble(100, seed=1, n_words=200):
        expected = [score * np.log(10) for score, _, _ in reference.full_scores(" ".join(sentence))]
        assert score_stream(model, encode([sentence], model.ids))[1:] == pytest.approx(
            expected, 1e-4
        )


@pytest.mark.parametrize(
    ("ngram", "log10"),
    [("<s> a", -0.2), ("<s> a b", -0.35), ("b a", -0.65), ("b a b", -0.01), ("<s> a a", -0.65)],
)
def test_a_foreign_file_by_hand(tmp_path, probability, ngram, log10):
    (tmp_path / "model").write_text(FOREIGN, newline="\r\n")
    assert probability(read_arpa(tmp_path / "model"), ngram) == pytest.approx(10**log10, 1e-5)


def test_word_frequencies_are_recovered_from_the_bigrams(tmp_path):
    text = [["san", "francisco"]] * 30 + [[word, "to"] for word in "abcdefgh"]
    write_arpa(train_language_model(text, LanguageConfig(2)), tmp_path / "model")
    assert set(read_arpa(tmp_path / "model").commonest(2)) == {"san", "francisco"}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("\\data\\", "", "no ARPA"),
        ("\\end\\", "", "cut off"),
        ("-0.3 a b\n", "", "declares 2 2-grams but holds 1"),
        ("-0.3 a b", "-0.3 a z", "line 16: 'z' is not among"),
        ("-0.3 a b", "often a b", "line 16: not an ARPA 2-gram"),
    ],
)
def test_bad_files_are_named(tmp_path, old, new, cause):
    (tmp_path / "bad.arpa").write_text(FOREIGN.replace(old, new))
    with pytest.raises(TangoraError, match=f"bad.arpa.*{cause}"):
        read_arpa(tmp_path / "bad.arpa")
