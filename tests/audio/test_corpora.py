import gzip
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile

import tangora
from tangora.audio.finding import find_recordings
from tangora.audio.reading import read_samples
from tangora.errors import TangoraError
from tangora.training import recipe

BY_LHOTSE = Path(__file__).parent / "lhotse"
RAMP = np.arange(48_000, dtype=np.float32) / 48_000


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


@pytest.fixture
def sounds(tmp_path):
    soundfile.write(tmp_path / "mono.wav", RAMP, 16_000, "FLOAT")
    soundfile.write(tmp_path / "stereo.wav", np.stack([RAMP, RAMP / 2], axis=1), 16_000, "FLOAT")
    return tmp_path


@pytest.fixture
def lhotse(sounds):
    return Path(shutil.copytree(BY_LHOTSE, sounds / "data" / "manifests"))


KALDI = {
    "wav.scp": "m mono.wav\ns\tstereo.wav\n",
    "segments": "a-1 m 0.25 1.25\na-2 m 1.5 2.5\nb-1 s 0.5 1.5 1\nb-2 s 1.5 2.5\n",
    "text": "a-1 [noise] one <UNK>\na-2 zwei größe\nb-1 three\nb-2  four\n",
    "utt2spk": "a-1 a\na-2 a\nb-1 b\nb-2 b\n",
}


def assert_the_four_utterances(recordings):
    assert [(each.name, each.text, each.speaker) for each in recordings] == [
        ("a-1", "one", "a"),
        ("a-2", "zwei größe", "a"),
        ("b-1", "three", "b"),
        ("b-2", "four", "b"),
    ]
    starts_and_gains = (4_000, 1), (24_000, 1), (8_000, 0.5), (24_000, 0.75)
    for recording, (start, gain) in zip(recordings, starts_and_gains, strict=True):
        np.testing.assert_allclose(read_samples(recording), gain * RAMP[start:][:16_000], 1e-6)


@pytest.mark.parametrize(
    "names",
    [
        "x_supervisions_dev.jsonl.gz",
        "x_recordings_dev.jsonl.gz",
        "x_recordings_dev.jsonl.gz x_supervisions_dev.jsonl.gz",
        "supervisions.json",
        "cuts.jsonl",
        "trimmed.jsonl",
        "windows.jsonl",
    ],
)
def test_lhotses_own_manifests(lhotse, names):
    assert_the_four_utterances(find_recordings(lhotse / name for name in names.split()))


def test_a_folder_of_lhotses_gives_each_utterance_once(lhotse):
    (lhotse / "supervisions.json").unlink()
    assert_the_four_utterances(find_recordings(lhotse))


def test_manifests_whose_names_do_not_pair(lhotse):
    said = (lhotse / "supervisions.json").rename(lhotse / "said.json")
    assert_the_four_utterances(find_recordings([said, lhotse / "recordings.json"]))
    assert [each.name for each in find_recordings(lhotse / "recordings.json")] == ["mono", "stereo"]
    with pytest.raises(TangoraError, match="entry 1: its recording is not listed"):
        find_recordings(said)
    assert tangora.score(said, said).counts.n_words == 5


def test_unsupervised_recordings_are_heard_or_named(lhotse, caplog):
    (lhotse / "supervisions.json").unlink()
    listed = json.loads((lhotse / "recordings.json").read_text())
    extra = [each | {"id": f"bare-{each['id']}"} for each in listed]
    write(lhotse, {"recordings_test.json": json.dumps(extra)})
    assert {"a-1", "bare-mono", "bare-stereo"} < {each.name for each in find_recordings(lhotse)}
    assert not caplog.text
    said = {"id": "a", "recording_id": "bare-mono", "start": 0, "duration": 1}
    write(lhotse, {"supervisions_test.json": json.dumps([said])})
    assert [each.name for each in find_recordings(lhotse / "recordings_test.json")] == ["a"]
    assert "no supervision: bare-stereo" in caplog.text


def test_a_cut_that_lhotse_would_alter_is_left_out(lhotse, caplog):
    assert [each.name for each in find_recordings(lhotse / "altered.jsonl")] == ["a-1"]
    assert "alter their sound: a0050563-c5b8-4a57-aa0c-71c435b9b239, a-1_sp1.1" in caplog.text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"file"', '"url"', "line 1: a source of type 'url' is never fetched"),
        ("mono.wav", "s3://bucket/mono.wav", "line 1: this is a URL"),
        ('"duration": 1,', "", "line 1: the field 'duration' is missing"),
        ('"start": 0.25', '"start": "soon"', "line 1: a field is not as Lhotse writes it"),
        ('"start": 0.25', '"start": NaN', "line 1: 'nan' is not a time"),
        ('"channel": 1', '"channel": 2', "line 2: its recording has no such channel"),
        ('"MultiCut"}', '"Mul', "line 2: not JSON"),
    ],
)
def test_a_bad_lhotse_manifest_is_refused_by_line(lhotse, old, new, message):
    text = (lhotse / "cuts.jsonl").read_text("utf-8").replace(old, new)
    with pytest.raises(TangoraError, match=message):
        find_recordings(write(lhotse, {"cuts.jsonl": text}) / "cuts.jsonl")


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", " \r\n\r\n")])
def test_a_kaldi_directory(sounds, saved):
    folder = write(sounds / "data" / "dev", {name: saved(text) for name, text in KALDI.items()})
    assert_the_four_utterances(find_recordings(folder))
    assert_the_four_utterances(find_recordings(folder / "wav.scp"))


def test_a_kaldi_segment_may_last_to_the_end(sounds):
    (recording,) = find_recordings(write(sounds, {"wav.scp": "m mono.wav", "segments": "a m 2 -1"}))
    np.testing.assert_array_equal(read_samples(recording), RAMP[32_000:])


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("wav.scp", "mono.wav", "wav.ark:24", "line 1: Kaldi's archives are not read"),
        ("wav.scp", " mono.wav", "", "line 1: no audio file is named"),
        ("segments", "a-2 m", "a-2 x", "line 2: wav.scp has no recording 'x'"),
        ("segments", " 1.25", "", "line 1: it must have an id"),
        ("segments", "1.25", "0.25", "line 1: the end, 0.25 s, is not after"),
        ("text", "b-1", "a-1", "line 3: 'a-1' is listed twice"),
    ],
)
def test_a_bad_kaldi_directory_is_refused_by_line(sounds, name, old, new, message):
    with pytest.raises(TangoraError, match=f"{name}, {message}"):
        find_recordings(write(sounds, KALDI | {name: KALDI[name].replace(old, new)}))


@pytest.mark.parametrize("command", ["touch {}", "flac -c -d -s a.flac; touch {}", "sox a.wav {}"])
def test_a_command_is_never_run(lhotse, tmp_path, command):
    command = command.format(ran := tmp_path / "ran")
    kaldi = write(tmp_path / "kaldi", {"wav.scp": f"a {command} |", "text": "a one two"})
    source = {"type": "command", "channels": [0], "source": command}
    write(lhotse, {"a.jsonl": json.dumps({"id": "a", "sources": [source], "duration": 1})})
    for corpus in kaldi, lhotse / "a.jsonl":
        with pytest.raises(TangoraError, match="line 1: this is a command, and tangora never runs"):
            find_recordings(corpus)
    assert tangora.score(kaldi, write(tmp_path / "heard", {"a.txt": "one"})).counts.rate == 0.5
    assert not ran.exists()


def test_the_file_that_a_plain_decoder_names_is_read_in_its_stead(sounds):
    scp = "a flac -c -d -s mono.wav |\nb /opt/sph2pipe -f wav -p -c 2 stereo.wav|"
    whole, second_side = map(read_samples, find_recordings(write(sounds, {"wav.scp": scp})))
    np.testing.assert_array_equal(whole, RAMP)
    np.testing.assert_array_equal(second_side, RAMP / 2)


def test_a_channel_that_the_file_lacks_is_named(sounds):
    with pytest.raises(TangoraError, match="it has no channel 1"):
        read_samples(tangora.Recording(sounds / "mono.wav", channel=1))


def test_an_id_cannot_lead_an_output_out_of_its_folder(sounds, run):
    corpus = write(sounds / "dev", {"wav.scp": "../a mono.wav", "text": "../a one"})
    run("transcribe", corpus, "--lm", "uniform", "--vocabulary", 9, "--output-dir", sounds / "out")
    assert [path.name for path in sounds.rglob("*.txt")] == ["_._a.txt"]
    assert tangora.score(corpus, sounds / "out").missing == ()


def test_common_voice_keeps_quotes_and_stands_for_the_clips_at_hand(tmp_path, caplog):
    rows = 'ann\ta.mp3\t"Dollar shops" sell it.\t2\nann\tb.mp3\t"Gone\t2\nbo\tc\tOr "not"\t3\n'
    table = write(tmp_path, {"dev.tsv": "client_id\tpath\tsentence\tup_votes\n" + rows}) / "dev.tsv"
    with pytest.raises(TangoraError, match="none of its clips is there"):
        find_recordings(table)
    assert tangora.score(table, table).counts.n_words == 7
    write(tmp_path, {"clips/a.mp3": "", "clips/c.mp3": ""})
    assert [(each.path.name, each.text, each.speaker) for each in find_recordings(table)] == [
        ("a.mp3", '"Dollar shops" sell it.', "ann"),
        ("c.mp3", 'Or "not"', "bo"),
    ]
    assert "left out 1 of 3 rows" in caplog.text


def test_the_first_release_of_common_voice(tmp_path):
    write(tmp_path, {"dev.csv": "filename,text,up_votes\ndev/a.mp3,hello,1", "dev/a.mp3": ""})
    expected = tangora.Recording(tmp_path / "dev/a.mp3", text="hello")
    assert find_recordings(tmp_path / "dev.csv") == [expected]


@pytest.fixture(params=["librispeech", "common voice", "kaldi", "lhotse"])
def corpus(request, tmp_path, sample_lines):
    """The sample letter's lines by speaker 7, and its first line again by speaker 8."""
    layout, root = request.param, tmp_path / "corpus"
    said = {f"7-1-{n}": line for n, line in enumerate(sample_lines)} | {"8-1-0": sample_lines[0]}
    files = {"README.TXT": "Not a transcript."}

    def add(name, line, header=""):
        files[name] = files.get(name, header) + line + "\n"

    for number, (id, (text, samples)) in enumerate(said.items()):
        who = id[0]
        if layout == "librispeech":
            audio = f"dev/{who}/1/{id}.flac"
            add(f"dev/{who}/1/{who}-1.trans.txt", f"{id} {text.upper()}")
        elif layout == "common voice":
            audio = f"clips/{id}.mp3"
            add("validated.tsv", f"{who}\t{id}.mp3\t{text}", "client_id\tpath\tsentence\n")
        elif layout == "kaldi":
            audio = f"sound/{number}.wav"
            for name, value in ("wav.scp", audio), ("text", text), ("utt2spk", who):
                add(name, f"{id} {value}")
        else:
            audio = f"sound/{number}.wav"
            whole = {"start": 0, "duration": len(samples) / 16_000}
            cut = {"id": f"cut{number}", **whole}
            cut["supervisions"] = [{"id": id, **whole, "text": text, "speaker": who}]
            cut["recording"] = {"sources": [{"type": "file", "channels": [0], "source": audio}]}
            add("cuts.jsonl", json.dumps(cut))
        (root / audio).parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(root / audio, samples, 16_000)
    if cuts := files.pop("cuts.jsonl", None):
        (root / "cuts.jsonl.gz").write_bytes(gzip.compress(cuts.encode()))
    return write(root, files)


def test_a_corpus_is_transcribed_and_scored_by_its_own_ids(corpus, tmp_path, run, sample_lines):
    heard = tmp_path / "heard"
    run("transcribe", corpus, "--format", "words", "--output-dir", heard)
    run("score", corpus, heard)
    report = tangora.score(corpus, heard)
    assert list(report.alignments) == [*(f"7-1-{n}" for n in range(len(sample_lines))), "8-1-0"]
    assert (report.missing, report.unscored, list(report.by_speaker())) == ((), (), ["7", "8"])
    assert report.counts.rate < 0.1


def test_a_corpus_is_enrolled_and_trained_on(corpus, tmp_path, run, short_script, monkeypatch):
    assert "name one with --speaker (7, 8)" in run("enroll", "ann", corpus, status=1).output
    run("enroll", "ann", corpus, "--speaker", "7")
    texts = [each.text.lower() for each in tangora.list_recordings("ann")]
    assert texts == [text.lower() for text, _ in short_script]

    def stop(utterances, *_, **__):
        raise TangoraError(" ".join(f"{each.speaker}:{len(each.text)}" for each in utterances))

    monkeypatch.setattr(recipe, "StarterTraining", stop)
    given = run("train", corpus, "-o", tmp_path / "model", status=1).output
    assert " ".join(f"7:{len(text.split())}" for text in texts) + " 8:" in given
