"""The command, on small copies in each corpus's own layout. Nothing is downloaded."""

import json
import zipfile
from itertools import chain

import numpy as np
import pytest
import scipy.signal
import soundfile
from click.testing import CliRunner

from corpora import wider_text
from corpora.prepare import dictation, frus, text
from corpora.prepare.__main__ import main
from corpora.prepare.sets import SETS
from corpora.reserved import Reserved
from corpora.speech import librispeech
from corpora.splicing import splice
from corpora.text import read_documents
from tangora.audio.finding import find_recordings
from tangora.textfiles import read_text


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, "utf-8")
    return folder


def prepare(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_a_set_that_needs_a_login_says_where_and_the_others_are_built_once(tmp_path):
    prompts = '( arctic_a0001 "Yes, sir." )\n( arctic_b0001 "No." )\n'
    sounds = {f"cmu/wav/arctic_{part}0001.wav": part for part in "ab"}
    copy = write(tmp_path / "copy", {"cmu/etc/txt.done.data": prompts, **sounds})
    data, source = tmp_path / "data", f"cmu_us_bdl_arctic={copy}"
    first = prepare(data, "common-voice/13", "sentences-bdl", "--source", source)
    assert first.exit_code == 1
    assert "log in" in first.stderr
    assert "--source common-voice-13=PATH" in first.stderr
    assert first.stdout.index("MB. Free for any use") < first.stdout.index("sentences-bdl: built")
    [said] = find_recordings(data / "sentences-bdl" / "enroll.tsv")
    assert (said.text, said.speaker, said.path.read_text()) == ("Yes, sir.", "bdl", "a")
    assert prepare(data, "sentences-bdl").stdout == f"Already in {data}: sentences-bdl.\n"


def test_a_set_that_fails_leaves_nothing_and_another_release_is_refused(tmp_path):
    table = "client_id\tpath\tsentence\nabc\tcommon_voice_en_37100000.mp3\tHello.\n"
    files = {"en/validated.tsv": table, "en/clips/common_voice_en_37100000.mp3": ""}
    source = f"common-voice-13={write(tmp_path / 'copy', files)}"
    result = prepare(tmp_path / "data", "common-voice/13", "--source", source)
    assert "`strangers` differs" in result.stderr
    assert [path.name for path in (tmp_path / "data").iterdir()] == ["downloads"]


def test_corpora_that_are_kept_as_they_lie_are_where_the_recipes_look(tmp_path):
    chapter = "LibriSpeech/dev-clean/7/12"
    files = {
        f"{chapter}/7-12.trans.txt": "7-12-0000 GOOD DAY\n",
        f"{chapter}/7-12-0000.flac": "",
        "mini/yes/0a_nohash_0.wav": "",
        "__MACOSX/mini/yes/._0a_nohash_0.wav": "",
        "maildir/ann/inbox/1.": "Subject: x\n\nCall me.\n",
    }
    copy, data = write(tmp_path / "copy", files), tmp_path / "data"
    sources = (f"--source={n}={copy}" for n in ("dev-clean", "mini_speech_commands", "enron_mail"))
    assert not prepare(
        data, "librispeech/dev-clean", "speech-commands", "maildir", *sources
    ).exit_code
    assert [(r.text, r.speaker) for r in librispeech(data / "librispeech")] == [("good day", "7")]
    assert [path.name for path in data.glob("speech-commands/*/*")] == ["0a_nohash_0.wav"]
    assert [*wider_text.mailboxes(data / "maildir", "inbox", {"call", "me"}, ())] == ["Call me."]
    assert all((copy / name).exists() for name in files)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["dictating"], "is not one of dictation"),
        (["--source", "nobody=."], "help_pronounce"),
        (["--source", "help_pronounce"], "NAME=PATH"),
        (["--source", "help_pronounce=nowhere"], "no such file"),
    ],
)
def test_a_mistake_is_named_before_anything_is_done(tmp_path, arguments, message):
    assert message in prepare(tmp_path / "data", "--dry-run", *arguments).stderr
    assert not (tmp_path / "data").exists()


def test_the_manual_names_every_set_and_source(request):
    page = (request.config.rootpath / "docs" / "data.md").read_text("utf-8")
    sources = (source.name for each in SETS.values() for source in each.sources)
    assert [name for name in chain(SETS, sources) if f"`{name}`" not in page] == []


def test_a_letter_is_read_without_its_notes_and_put_in_its_part(tmp_path):
    body = "We agree. " * 20
    volume = f"""<TEI xmlns="http://www.tei-c.org/ns/1.0">
        <div type="document" xml:id="d23">
        <head>23. Letter From the Counselor (<persName type="from">Lee</persName>) to Me</head>
        <opener><salute>Dear Ted:</salute></opener>
        <p>It<note>Source: a file.</note> is <hi>so</hi>.</p><p>{body}</p></div>
        <div type="document" xml:id="d24"><head>24. Editorial Note</head><p>{body}</p></div>
        </TEI>"""
    frus.build(tmp_path, write(tmp_path / "source", {"frus1955-57v01.xml": volume}))
    [letter] = read_documents(tmp_path, "letters", "test")
    assert (letter.author, letter.text) == ("Lee", f"Dear Ted:\n\nIt is so.\n\n{body.strip()}")
    assert not read_documents(tmp_path, "memos", "train")


def test_the_letters_are_split_as_they_were_for_the_shipped_models(data):
    for part in "dev", "test":
        lines = read_text(data / "text" / f"letters.{part}.jsonl.xz").splitlines()
        assert {frus.part_of(json.loads(line)["id"]) for line in lines} == {part}


SENTENCE = "we will send the new report to you"
OTHERS = "apple banana cherry damson elder forest garden harbor island".split()


@pytest.fixture
def sources(tmp_path, monkeypatch):
    """A voice whose words are tones of different lengths, and a treebank of one fit sentence."""
    monkeypatch.setattr(dictation, "N_TEST_WORDS", 3)
    words = [*SENTENCE.split(), *OTHERS]
    index = "".join(f"[snd_{n}.wav]\r\nSWAC_TEXT={word}\r\n" for n, word in enumerate(words))
    voice = write(tmp_path / "voice", {"index.tags.txt": index})
    for n, word in enumerate(words):
        tone = 0.1 * np.sin(np.arange(1_600 * len(word)) * 0.3)
        soundfile.write(voice / f"snd_{n}.mp3", np.pad(tone, 3_000), 16_000)
    sentences = [
        ("email-1", "We will send the new report, to you."),
        ("email-2", "We will send the new report to Zanzibar."),
        ("email-3", "We will send the 2 new report to you."),
        ("email-4", "We will send the report."),
        ("weblog-1", "You will send the new report to we."),
    ]
    lines = "".join(
        f"# sent_id = {name}\n# newpar\n# text = {s}\n1\tx\n\n" for name, s in sentences
    )
    return voice, write(tmp_path / "treebank", {"en_ewt-ud-train.conllu": lines})


def test_the_benchmark_is_the_same_on_every_run_and_its_parts_share_no_word(tmp_path, sources):
    runs = []
    for data in tmp_path / "first", tmp_path / "second":
        dictation.build(data, *sources)
        runs.append({path.relative_to(data): path.read_bytes() for path in data.rglob("*.*")})
    assert runs[0] == runs[1]
    enrolment, letters, words = (
        (data / "dictation" / "david" / part / "000.txt").read_text().split()
        for part in ("enroll", "letters", "words")
    )
    assert letters == SENTENCE.split()
    assert (len(words), sorted(enrolment + words)) == (3, OTHERS)
    vocabulary = (data / "dictation" / "vocabulary-20000.txt").read_text().split()
    assert len({*vocabulary, *words, "the"}) == len(vocabulary) == 20_000
    times = np.loadtxt(data / "dictation" / "david" / "letters" / "000.times", usecols=(0, 1))
    np.testing.assert_allclose(np.diff(times)[:, 0], [len(w) / 10 for w in letters], atol=0.07)


def test_the_benchmark_is_reserved_and_is_not_in_the_mail_that_tunes(tmp_path, sources):
    reserved = Reserved(text for _, text in dictation.treebank_sentences(sources[1]))
    assert SENTENCE.split() in reserved
    text.held_out_mail(tmp_path, *sources)
    mail = [
        each.text for part in ("dev", "test") for each in read_documents(tmp_path, "mail", part)
    ]
    assert [line.split()[-1] for line in mail] == ["Zanzibar.", "report."]


def test_splicing_has_the_pauses_levels_and_noise_that_the_manual_states():
    word = np.sin(np.arange(4_000, dtype=np.float32))
    samples, spans = splice([["a"] * 9] * 12, lambda _: word, np.random.default_rng(0))
    edges = (np.array(spans) * 16_000).round().astype(int)
    pauses = np.append((edges[1:, 0] - edges[:-1, 1]) / 16_000, 1).reshape(12, 9)
    assert 0.12 <= pauses[:, :-1].min() < pauses[:, :-1].max() <= 0.35 < 0.7 <= pauses[:, -1].min()
    levels = [20 * np.log10(samples[start:end].std() / word.std()) for start, end in edges]
    assert (min(levels), max(levels)) == pytest.approx((-3, 3), abs=0.3)
    noise = np.concatenate([samples[a:b] for a, b in zip(edges[:, 1], edges[1:, 0], strict=False)])
    assert 20 * np.log10(noise.std() / word.std()) == pytest.approx(-35, abs=1)
    _, power = scipy.signal.welch(noise, nperseg=512)
    assert power[16:32].sum() == pytest.approx(power[64:128].sum(), rel=0.15)


def test_a_copy_with_several_parts_gives_the_one_that_was_asked_for(tmp_path):
    parts = {f"{part}/7/12/7-12.trans.txt": part for part in ("dev-clean", "test-clean")}
    data, copy = tmp_path / "data", write(tmp_path / "LibriSpeech", parts)
    prepare(data, "librispeech/test-clean", "--source", f"test-clean={copy}")
    assert (data / "librispeech/test-clean/7/12/7-12.trans.txt").read_text() == "test-clean"
    other = prepare(data, "librispeech-other", "--source", f"test-other={copy}")
    assert "could be any of dev-clean, test-clean" in other.stderr
    assert not (data / "librispeech-other").exists()


def test_a_damaged_archive_is_named(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "rooms.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("hall.mat", "echo " * 1000)
    content = path.read_bytes()
    path.write_bytes(content[:38] + b"\xff" * 8 + content[46:])
    result = prepare(tmp_path / "data", "rooms", "--source", f"air_database={path}")
    assert "rooms.zip: damaged" in result.stderr
