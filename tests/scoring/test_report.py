import gzip
from itertools import product

import pytest

from tangora.errors import TangoraError
from tangora.scoring import ErrorCounts, score, score_texts
from tangora.scoring.report import as_spoken


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())
        return path

    return write


def test_two_files_are_compared_as_spoken_whatever_their_names(write):
    reference = write("letter.txt", "\ufeffDear Zoë,\r\nI can’t pay $25.\r\n")
    hypothesis = write("out.txt", "dear zoe i can't pay twenty five dollars\n")
    assert score(reference, hypothesis).counts == ErrorCounts(n_correct=8)


def test_folders_pair_by_stem_and_name_what_has_no_partner(write, tmp_path):
    write("ref/a.txt", "one two three")
    write("ref/a.times", "0.1 0.4 one")
    write("ref/a.opus", "OggS")
    write("ref/b.txt", "four five")
    write("hyp/a.txt", "one too three")
    write("hyp/c.txt", "six")
    report = score(tmp_path / "ref", tmp_path / "hyp")
    assert report.counts == ErrorCounts(n_correct=2, n_substituted=1, n_deleted=2)
    assert (report.missing, report.unscored) == (("b",), ("c",))


def test_manifest_rows_pair_with_the_files_that_transcribe_writes(write, tmp_path):
    rows = [
        "audio\tstart\tend\ttext",
        "x.wav\t0\t1\tYes.",
        "x.wav\t1\t2\tNo, sir.",
        "y.wav\t0\t1\t",
    ]
    manifest = write("test.tsv", "\n".join(rows))
    write("hyp/x-0001.txt", "yes")
    write("hyp/x-0002.txt", "no sir")
    write("hyp/y.txt", "um")
    assert score(manifest, tmp_path / "hyp").counts == ErrorCounts(n_correct=3, n_inserted=1)
    assert score(manifest, manifest).counts == ErrorCounts(n_correct=3)


def test_trn_words_stand_as_written_only_against_trn(write):
    reference = write("ref.trn.gz", ";; a comment\nPay @ 25 (ann-1)\n\n(bob_1)\n")
    report = score(reference, write("hyp.trn", "um (bob_1)\npay twenty five (ann-1)"))
    assert report.counts == ErrorCounts(n_correct=1, n_substituted=1, n_inserted=2)
    assert score(reference, write("ann-1.txt", "pay twenty five")).counts.n_errors == 0


def test_speakers_come_from_names_columns_or_subfolders(write, tmp_path):
    write("folder/ann/deep/ann-1.txt", "yes")
    write("folder/x.txt", "no")
    manifest = write("a.csv", "audio,speaker,text\nann-1.wav,ann,yes\nx.wav,,no")
    for source in tmp_path / "folder", manifest, write("a.trn", "yes (ann-1)\nno (x)"):
        speakers = score(source, source).by_speaker()
        assert {name: [*own.alignments] for name, own in speakers.items()} == {
            "ann": ["ann-1"],
            "": ["x"],
        }


def test_compressed_transcripts_and_manifests_keep_their_names(write, tmp_path):
    manifest = write("test.tsv.gz", "audio\ttext\nx.wav\tYes, sir.")
    for hypothesis in write("hyp/x.txt.gz", "yes sir"), tmp_path / "hyp":
        assert score(manifest, hypothesis).counts == ErrorCounts(n_correct=2)


@pytest.mark.parametrize(
    ("files", "hypothesis", "cause"),
    [
        ({}, "absent.txt", "No such file"),
        ({"hyp/a.json": "{}"}, "hyp", "no .txt files"),
        ({"a.json": "{}"}, "a.json", "only plain text"),
        ({"a.srt.gz": "1"}, "a.srt.gz", "only plain text"),
        ({"a.srt": "1"}, "a.srt", "only plain text"),
        ({"b.txt": "[00:00.000 --> 00:02.000] Yes"}, "b.txt", "only plain text"),
        ({"b.txt": '{"text": "Yes"}'}, "b.txt", "only plain text"),
        ({"hyp/b.txt": "yes"}, "hyp", "no transcript has the name"),
        ({"hyp/1/a.txt": "yes", "hyp/2/a.txt": "no"}, "hyp", "two transcripts are named 'a'"),
        ({"hyp.trn": "yes (a)\nno"}, "hyp.trn", "line 2: it must end with a name"),
        ({"hyp.trn": "{ yes / no } (a)"}, "hyp.trn", "line 1: alternatives"),
        ({"hyp.trn": ";; nothing"}, "hyp.trn", "no transcripts"),
        ({"hyp.tsv": "audio\na.wav"}, "hyp.tsv", "no column is named 'text'"),
    ],
)
def test_bad_input_is_refused_by_name(write, tmp_path, files, hypothesis, cause):
    for name, text in files.items():
        write(name, text)
    with pytest.raises(TangoraError, match=f"{hypothesis}[:,] .*{cause}"):
        score(write("a.txt", "yes"), tmp_path / hypothesis)


def test_a_long_text_is_scored_however_it_differs():
    counts = score_texts({"book": "a b c " * 7000}, {"book": "a b c " * 6999 + "a b d"}).counts
    assert (counts.n_words, counts.n_errors) == (21_000, 1)
    counts = score_texts({"book": "one " * 20_001}, {"book": "other " * 20_002}).counts
    assert counts == ErrorCounts(n_substituted=20_001, n_inserted=1)


LAYOUTS = {
    "trn": "they left (ann-2)\nwe paid (ann-1)\n",
    "sphinx": "<s> we paid </s> (ann-1 -4021)\n<s> they left </s> (ann-2 -977)\n",
    "kaldi": "ann-2 they left\nann-1\twe paid\n",
    "ctm": ";; x\nann-1 1 0.50 0.2 paid 0.9\nann-1 1 0.10 0.2 we\n"
    "ann-2 A 0.1 1 they\nann-2 A 2.0 1 left",
    "stm": "ann-1 1 ann 0 1.5 <o,f0> we paid\nann-2 1 ann 0.0 1.0 they\nann-2 1 ann 1.0 2.0 left",
    "manifest": "audio\ttext\nann-1.wav\tWe paid.\nann-2.wav\tThey left.\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_names_and_times_are_not_words_whatever_the_suffix(write, layout):
    reference = write("ref.txt", LAYOUTS[layout])
    hypothesis = write("out.hyp", "ann-1 we paid\nann-2 they lift\n")
    assert score(reference, hypothesis).counts == ErrorCounts(n_correct=3, n_substituted=1)
    with pytest.raises(TangoraError, match="plain text has the name of one in"):
        score(reference, write("prose.txt", "we paid they left"))


@pytest.mark.parametrize(
    "text",
    [
        "B12 is low",
        "1999 was good\n2001 was not",
        "1st May\n10am sharp",
        "We paid (at last)",
        "Paid (twice)",
    ],
)
def test_prose_is_not_taken_for_names(write, text):
    assert score(write("a.txt", text), write("b.txt", "")).counts.n_words == len(as_spoken(text))


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("-5", "minus five"),
        ("−$5", "minus five dollars"),
        ("<5", "less than five"),
        ("C#", "c sharp"),
    ],
)
def test_a_sign_that_changes_the_sense_counts(written, said):
    def n_errors(heard):
        return score_texts({"a": f"It was {written}."}, {"a": f"it was {heard}"}).counts.n_errors

    assert n_errors(said) == 0
    assert n_errors(written.strip("-−<#")) > 0


@pytest.mark.parametrize("frame", ["{} 5", "{}5", "Age ({} 5)", "p{}.05", "It is {}-5", "a\n{} $5"])
def test_no_comparison_is_taken_for_another(frame):
    said = {"<": "less than", ">": "greater than", "": ""}
    said |= {"≤": "less than or equal to", ">=": "greater than or equal to"}
    for sign, (other, words) in product(said, said.items()):
        report = score_texts({"a": frame.format(sign or " ")}, {"a": frame.format(f" {words} ")})
        assert (report.counts.n_errors == 0) == (sign == other)


def test_a_title_may_be_spelled_out():
    assert score_texts({"a": "Dear Mr. Wilson"}, {"a": "dear mister wilson"}).counts.n_errors == 0
    assert score_texts({"a": "Dr. Lee, 5 pm"}, {"a": "doctor lee five p m"}).counts.n_errors == 0
