import gzip
import lzma
import math
import random

import numpy as np
import pytest

from tangora.errors import TangoraError
from tangora.language.counting.arpa import read_arpa, write_arpa
from tangora.language.counting.estimation import LanguageConfig, train_language_model
from tangora.language.counting.model import NgramModel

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
        LanguageConfig(4, "katz"),
        LanguageConfig(3, "add-one"),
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
        assert model.score_text([sentence])[1:] == pytest.approx(expected, 1e-4)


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
        ("-0.3 a b", "-0,3 a b", "line 16: not an ARPA 2-gram"),
        ("-0.3 a b", "0.3 a b", "line 16: not the logarithm"),
        ("-0.3 a b", "nan a b", "line 16: not the logarithm"),
        ("a -0.05", "a inf", "line 17: not the logarithm"),
        ("-0.2 <s> a", "-0.2 a b", "line 16: this n-gram is listed twice"),
        ("-0.6 </s>", "-0.6 b", "line 10: this n-gram is listed twice"),
    ],
)
def test_bad_files_are_named(tmp_path, old, new, cause):
    (tmp_path / "bad.arpa").write_text(FOREIGN.replace(old, new))
    with pytest.raises(TangoraError, match=f"bad.arpa.*{cause}"):
        read_arpa(tmp_path / "bad.arpa")


def scores(model, sentences):
    return model.score_text(sentences)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bom", FOREIGN[FOREIGN.index("\\") :].encode("utf-8-sig")),
        ("tabs", FOREIGN.replace(" ", "\t").encode()),
        ("no-break-spaces", FOREIGN.replace(" ", "\xa0").replace("\n", "\xa0\n").encode()),
        ("empty-lines", FOREIGN.replace("\n", "\n \n").encode()),
        ("no-empty-lines", FOREIGN.replace("\n\n", "\n").strip().encode()),
        ("preamble", b"ngram 1=9 before pruning" + FOREIGN.encode()),
        ("a.GZ", gzip.compress(FOREIGN.encode())),
        ("a.xz", lzma.compress(FOREIGN.encode())),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_however_it_was_saved(tmp_path, name, content):
    (tmp_path / "clean").write_text(FOREIGN)
    (tmp_path / name).write_bytes(content)
    clean, saved = read_arpa(tmp_path / "clean"), read_arpa(tmp_path / name)
    assert saved.words == clean.words
    np.testing.assert_equal(saved.table, clean.table)


def test_an_unknown_word_in_capitals_is_the_unknown_word(tmp_path, probability):
    (tmp_path / "a").write_text(FOREIGN.replace("-0.6 </s>", "-2 <UNK>"))
    assert probability(read_arpa(tmp_path / "a"), "<unk>") == pytest.approx(0.01)


def test_an_empty_last_section_shortens_the_model(tmp_path, probability):
    (tmp_path / "a").write_text(FOREIGN.replace("3=     1", "3=0").replace("-0.01 b a b", ""))
    model = read_arpa(tmp_path / "a")
    assert (model.order, probability(model, "a b")) == (2, pytest.approx(10**-0.3))


def test_a_phrase_in_the_vocabulary_is_written_as_its_words(tmp_path):
    write_arpa(train_language_model([["new", "york"]], vocabulary=["new york"]), tmp_path / "a")
    assert read_arpa(tmp_path / "a").words[3:] == ["new", "york"]


@pytest.mark.parametrize("seed", range(30))
def test_any_model_survives_writing_and_shuffling(tmp_path, babble, seed):
    rng = random.Random(seed)
    config = LanguageConfig(
        rng.randint(1, 5),
        rng.choice(["kneser-ney", "jelinek-mercer"]),
        max_words=rng.choice([None, 1, 10]),
        max_ngrams=rng.choice([None, 200]),
    )
    prefix = rng.choice(["w", "", "é'", "-0.", "\\"])  # words may look like numbers or headings
    model = train_language_model(babble(rng.choice([1, 5, 100]), seed, prefix=prefix), config)
    write_arpa(model, tmp_path / "a")
    sections = [part.split("\n") for part in (tmp_path / "a").read_text("utf-8").split("\n\n")]
    for lines in sections[1:-1]:
        lines[1:] = rng.sample(lines[1:], len(lines) - 1)
    (tmp_path / "a").write_text("\n\n".join(map("\n".join, sections)), "utf-8")
    text = babble(30, seed + 1, prefix=prefix)
    assert scores(read_arpa(tmp_path / "a"), text) == pytest.approx(scores(model, text), abs=1e-4)


def test_a_file_cut_anywhere_is_refused(tmp_path):
    for length in range(len(FOREIGN.rstrip())):
        (tmp_path / "cut.arpa").write_text(FOREIGN[:length])
        with pytest.raises(TangoraError, match=r"cut\.arpa.*(no ARPA|cut off)"):
            read_arpa(tmp_path / "cut.arpa")


@pytest.mark.filterwarnings("error")
def test_a_garbled_file_is_refused_or_gives_scores(tmp_path):
    rng, path, refusals = random.Random(0), tmp_path / "garbled.arpa", []
    strays = [*"ab0 \n\0", "<s>", "</s>", "-99", "-inf", "nan", "1e400", "29", "-60", "\\2-grams:"]
    for _ in range(1500):
        fields = FOREIGN.replace("\n", " \n ").split(" ")
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(fields))
            fields[place : place + rng.randint(0, 1)] = rng.choices(strays, k=rng.randint(0, 1))
        path.write_text(" ".join(fields))
        try:
            model = read_arpa(path)
        except TangoraError as error:
            refusals.append(str(error))
        else:
            assert (scores(model, [rng.choices("abz", k=8)]) < np.inf).all(), fields
            assert (model.unigram_log_probs < np.inf).all(), fields
    assert 100 < len(refusals) < 1400
    assert all(each.startswith(str(path)) and "\n" not in each for each in refusals)


def test_a_preamble_may_show_the_formats_own_marks(tmp_path):
    preamble = "Data begin: \\data\\\nngram 1=nr\n\n\\1-grams:\np_1 wd_1\n\n\\end\\\n"
    (tmp_path / "a").write_text(preamble + FOREIGN)
    assert {"a", "b"} < set(read_arpa(tmp_path / "a").words)
    (tmp_path / "a").write_text(preamble + FOREIGN.replace("-0.5 b", "x b"))
    with pytest.raises(TangoraError, match="line 17: not an ARPA 1-gram"):
        read_arpa(tmp_path / "a")


@pytest.mark.parametrize("word", ["10\xa0000", "a\u3000b", "a\u2028b"])
def test_an_unusual_space_is_part_of_a_word(tmp_path, word):
    (tmp_path / "a").write_text(FOREIGN.replace(" b", f" {word}"), "utf-8")
    write_arpa(read_arpa(tmp_path / "a"), tmp_path / "b.bz2")
    assert (tmp_path / "b.bz2").read_bytes().startswith(b"BZh")
    assert word in read_arpa(tmp_path / "b.bz2").words


def test_numbers_are_printed_as_c_prints_them(tmp_path):
    rng = np.random.default_rng(0)
    powers = (10.0 ** np.arange(-44, 2) * np.log(10)).astype(np.float32)
    around = [(powers.view(np.int32) + step).view(np.float32) for step in range(-6, 7)]
    ties = np.arange(1, 2000) / 2**10 * np.log(10)
    sizes = np.concatenate([*around, ties, np.exp(rng.uniform(-20, 5, 60_000)), [0, 300, np.inf]])
    logs = np.concatenate([-sizes, sizes[sizes < 60]]).astype(np.float32)
    model = NgramModel.uniform(f"é{n}" for n in range(len(logs) - 3))
    model.table.log_probs[1:] = logs
    write_arpa(model, tmp_path / "model.arpa")  # over a megabyte, so of several pages
    expected = zip((logs / math.log(10)).clip(-99).tolist(), model.words, strict=True)
    lines = (tmp_path / "model.arpa").read_text("utf-8").splitlines()[4:-2]
    assert lines == [f"{log:.7g}\t{word}" for log, word in expected]


def test_a_word_may_be_longer_than_a_page(tmp_path):
    word = "a" * 1_500_000
    write_arpa(train_language_model([[word, word, word]]), tmp_path / "model.arpa")
    assert f"\t{word} {word} {word}\n" in (tmp_path / "model.arpa").read_text()


def test_what_is_not_a_number_is_not_written(tmp_path):
    model = NgramModel.uniform(["a"])
    model.table.log_probs[-1] = np.nan
    with pytest.raises(TangoraError, match="not numbers"):
        write_arpa(model, tmp_path / "model.arpa")
