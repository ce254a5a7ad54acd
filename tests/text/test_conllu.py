import gzip
import lzma

import pytest

from tangora.errors import TangoraError
from tangora.language.units import Units
from tangora.text.conllu import Tree, read_trees


def rows(*lines):
    """From "ID FORM UPOS XPOS HEAD"; any other line stays as it is."""

    def full(name, form, universal, own, head):
        return "\t".join([name, form, "_", universal, own, "_", head, "_", "_", "_"])

    return "".join(
        (full(*line.split()) if len(line.split()) == 5 and line[0] != "#" else line) + "\n"
        for line in lines
    )


SAMPLE = rows(
    "# text = Mr. Lee doesn't owe 25.",
    "1 Mr. PROPN NNP 5",
    "2 Lee PROPN NNP 1",
    "3-4 doesn't _ _ _",
    "3 does AUX VBZ 5",
    "4 n't PART RB 5",
    "5 owe VERB VB 0",
    "5.1 us PRON PRP _",
    "6 25 NUM CD 5",
    "7 . PUNCT . 5",
    "",
    '1 " PUNCT `` 3',
    "2 $ SYM $ 0",
    "3 5 NUM CD 2",
    "4 \" PUNCT '' 2",
    "",
)
SPOKEN = [
    Tree(
        "mr lee doesn't owe twenty five <period>".split(),
        "NNP NNP VBZ+RB VB CD CD .".split(),
        [3, 0, 3, -1, 5, 3, 3],
    ),
    Tree(["<open-quote>", "five", "<close-quote>"], ["``", "CD", "''"], [1, -1, -1]),
]


def saved(tmp_path, content, name="a.conllu"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return tmp_path / name


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (SAMPLE, "a.conllu"),
        ("\ufeff" + SAMPLE.replace("\n", "\r\n"), "a.conllu"),
        (SAMPLE.rstrip(), "a.conllu"),
        (SAMPLE.replace("\n\n", "\n \n\n\ufeff# newdoc\n"), "a.conllu"),
        (SAMPLE.replace("\n", "\t\n"), "a.conllu"),
        (gzip.compress(SAMPLE.encode(), mtime=0), "a.conllu.gz"),
        (lzma.compress(SAMPLE.encode()), "a.CONLLU.xz"),
    ],
    ids=["plain", "windows", "no end", "joined", "padded", "gzip", "xz"],
)
def test_a_treebank_is_read_as_spoken(tmp_path, content, name):
    path = saved(tmp_path, content, name)
    assert read_trees(path) == SPOKEN
    assert list(Units.SPOKEN.read(path)) == [tree.words for tree in SPOKEN]


def test_its_own_words_can_be_kept(tmp_path):
    first, _ = read_trees(saved(tmp_path, SAMPLE), tokenised=True)
    assert first.words == "Mr. Lee does n't owe 25 .".split()
    assert first.heads == [4, 0, 4, 4, -1, 4, 4]


def test_universal_tags_serve_where_it_has_no_others(tmp_path):
    (tree,) = read_trees(saved(tmp_path, rows("1 dogs NOUN _ 2", "2 bark VERB _ 0")))
    assert tree.tags == ["NOUN", "VERB"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (rows("1 a X X 0", "2 b"), "line 2: CoNLL-U has 10 columns"),
        (rows("1 a X X 0", "one b X X 1"), "line 2: 'one' is not a word's number"),
        (rows("1 a X X 0", "1 b X X 0"), "line 2: expected word 2, not 1; a blank line"),
        (rows("1 a X X 0", "3 b X X 1"), "line 2: expected word 2, not 3"),
        (rows("# raw", "1 a X X _"), "line 2: the head is '_'"),
        (rows("1 a X X 0", "2 b X X 7"), "line 2: the head is word 7"),
        (rows("1 a X X 0", "2 b X X 3", "3 c X X 2"), "line 2: the word depends on itself"),
        (rows("1-3 abc _ _ _", "1 a X X 0", "2 b X X 1"), "line 3: the sentence ends inside"),
        (rows("1 a X X 0", "2-1 ab _ _ _"), "line 2: the range 2-1"),
        (rows("# nothing"), "no sentence"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, content, cause):
    with pytest.raises(TangoraError, match=f"a.conllu(, |: ){cause}"):
        read_trees(saved(tmp_path, content))
