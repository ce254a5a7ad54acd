import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
import soundfile

import tangora
from tangora.acoustic.tables import OutputTables
from tangora.best import HeadModel, shipped_head
from tangora.cli.listening import ready_recognizer
from tangora.errors import TangoraError
from tangora.frontend.quantizer import Quantizer
from tangora.frontend.windows import LONGEST_WINDOW_FRAMES, WindowCutter
from tangora.model import AcousticModel, starter_fingerprint, starter_model
from tangora.personal import heads
from tangora.profile.heads import head_file, lacks_head
from tangora.profile.store import Profile
from tangora.profile.voice import Voice
from tangora.scoring import score_texts
from tangora.whisper import download
from tangora.whisper.files import checked, has_best, whisper_folder

SECOND = 16_000


@pytest.fixture
def best(whisper):
    return tangora.Recognizer()


def spoken(words):
    return " ".join(word.spoken for word in words)


def errors(sample, words):
    said = sample.with_suffix(".txt").read_text()
    return score_texts({"letter": said}, {"letter": spoken(words)}).counts.n_errors


def test_until_it_is_downloaded_best_is_mentioned_once_and_refused(run, sample):
    assert tangora.Recognizer().quality == "fast"
    assert "tangora models download" in run("transcribe", sample).stderr
    assert "download" not in run("transcribe", sample).stderr
    assert "models download" in run("transcribe", sample, "--quality", "best", status=1).stderr
    assert "not here" in run("models").stdout
    with pytest.raises(TangoraError, match="there are fast and best"):
        tangora.Recognizer(quality="better")


@pytest.mark.parametrize("command", ["transcribe", "dictate", "serve", "align", "explain"])
def test_every_command_that_listens_takes_a_quality(run, sample, command, tmp_path):
    arguments = {
        "transcribe": [sample],
        "dictate": ["-"],
        "serve": ["--port", 0],
        "align": [sample, sample.with_suffix(".txt")],
        "explain": [sample, "-o", tmp_path / "why.html"],
    }
    refusal = run(command, *arguments[command], "--quality", "best", status=1).stderr
    assert "quality best needs Whisper" in refusal


def test_every_model_is_listed_with_its_purpose():
    assert all(model.purpose for model in tangora.list_models())


@pytest.fixture
def toy_download(monkeypatch, tmp_path):
    """A folder that `download_models` takes for Whisper's, and converts to a few bytes."""
    (tmp_path / "tokenizer.json").write_text("{}")
    safetensors.numpy.save_file({}, tmp_path / "model.safetensors")
    monkeypatch.setattr(download, "_checked", lambda path, _: path)
    monkeypatch.setattr(download, "embeddings", lambda _: np.ones(4))
    for graph in "encoder_graph", "decoder_graph", "logits_graph":
        monkeypatch.setattr(download, graph, lambda _: b"graph")
    return tmp_path


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"\0\xff")])
@pytest.mark.parametrize("name", ["embeddings.bin", "decoder.onnx", "tokenizer.json"])
def test_damage_to_whisper_is_noticed_and_downloading_mends_it(toy_download, name, damage):
    tangora.download_models(toy_download)
    recognizer = tangora.Recognizer(vocabulary=100)
    damage(whisper_folder() / name)
    with pytest.raises(TangoraError, match="a file is missing or damaged; run `tangora models"):
        recognizer.recognize(np.zeros(SECOND, np.float32))
    tangora.download_models(toy_download)
    assert checked(whisper_folder())


def store_starter_as(name, starter):
    profile = Profile.at(name)
    with profile.locked():
        profile.store_voice(starter_model(), Voice(starter=starter))
    return profile


@pytest.fixture
def quick_learning(monkeypatch):
    def learn(profile, **_):
        shipped_head().save(head_file(profile))

    monkeypatch.setattr(heads, "learn_head", learn)


def test_a_damaged_profile_does_not_hold_up_the_download(toy_download, quick_learning, caplog):
    anna, ben = (store_starter_as(name, starter_fingerprint()) for name in ("anna", "ben"))
    (anna.folder / "profile.json").write_text("{")
    tangora.download_models(toy_download)
    assert "profile.json" in caplog.text
    assert not lacks_head(ben)


def test_a_damaged_head_is_learned_again(toy_download, quick_learning):
    anna = store_starter_as("anna", starter_fingerprint())
    tangora.download_models(toy_download)
    head_file(anna).write_bytes(b"damaged")
    assert tangora.Recognizer("anna").listener.borrowed is shipped_head()
    tangora.renew_voice("anna")
    assert tangora.Recognizer("anna").listener.borrowed is not shipped_head()


def test_a_command_loads_the_speakers_head_once(toy_download, quick_learning, monkeypatch):
    tangora.download_models(toy_download)
    shipped_head().save(head_file(store_starter_as("anna", starter_fingerprint())))
    loads, load = [], HeadModel.load
    monkeypatch.setattr(HeadModel, "load", lambda path: loads.append(path) or load(path))
    assert ready_recognizer("anna").listener.borrowed is not shipped_head()
    assert len(loads) == 1


def test_a_voice_that_cannot_be_renewed_is_not_taught_best_at_every_run(toy_download, run):
    tangora.download_models(toy_download)
    run("speakers", "import", Path(__file__).parents[1] / "profile" / "formats-1" / "speaker.zip")
    assert not lacks_head(Profile.open("zoë"))
    assert tangora.Recognizer("zoë").quality == "fast"


def test_enrolment_outlasts_a_failure_to_learn_best(
    toy_download, short_script, monkeypatch, sample, caplog
):
    def fail(*_, **__):
        raise TangoraError("damaged")

    tangora.download_models(toy_download)
    monkeypatch.setattr(heads, "learn_head", fail)
    assert tangora.enroll("anna", sample, jobs=1).n_recordings == 1
    assert "best hears anna as a stranger" in caplog.text


def test_a_model_with_other_codebooks_stays_fast(toy_download):
    tangora.download_models(toy_download)
    model = starter_model()
    quantizer, tables = model.labeler.quantizer, model.tables
    quantizer = Quantizer(quantizer.projection, quantizer.prototypes[:, :200])
    tables = OutputTables(tables.codes[:, :200], tables.factors, tables.bias)
    model = replace(model, labeler=replace(model.labeler, quantizer=quantizer), tables=tables)
    assert tangora.Recognizer(model=model).quality == "fast"


class Smoothed:
    """A researcher's encoder, with steps of its own. Like most, it cannot take no frames."""

    frames_per_step, steps_before, steps_after = 6, 14, 4

    def __call__(self, features):
        vectors = starter_model().labeler.encoder(features)
        around = np.pad(vectors, ((1, 1), (0, 0)), "edge")
        return (around[:-2] + 6 * vectors + around[2:]) / 8


@pytest.mark.parametrize("quality", ["fast", "best"])
def test_an_encoder_of_ones_own_is_saved_loaded_and_heard(request, quality, sample_lines, tmp_path):
    if quality == "best":
        request.getfixturevalue("whisper")
    (text, samples), path, model = sample_lines[1], tmp_path / "own.safetensors", starter_model()
    replace(model, labeler=replace(model.labeler, encoder=Smoothed())).save(path)
    with pytest.raises(TangoraError, match="must be passed in"):
        tangora.Recognizer(model=path)
    recognizer = tangora.Recognizer(model=AcousticModel.load(path, Smoothed()))
    assert recognizer.quality == quality
    assert spoken(recognizer.recognize(samples)) == text
    stream = recognizer.stream()
    for chunk in np.array_split(samples, len(samples) // 320):
        stream.push(chunk)
    assert spoken(stream.finish().words) == text


def test_other_weights_are_refused_and_leave_nothing(run, tmp_path):
    assert (
        "tokenizer.json: no such" in run("models", "download", "--from", tmp_path, status=1).stderr
    )
    (tmp_path / "tokenizer.json").write_text("{}")
    assert "not the file of" in run("models", "download", "--from", tmp_path, status=1).stderr
    assert not has_best()


def test_a_download_that_is_not_the_pinned_one_is_not_kept(home, monkeypatch):
    monkeypatch.setattr(download, "_fetched", lambda file: [b"something else"])
    with pytest.raises(TangoraError, match="damaged"):
        tangora.download_models()
    assert not list((home / "models" / "whisper-base.en").iterdir())


@pytest.mark.parametrize("seed", range(5))
def test_windows_are_bounded_and_do_not_depend_on_chunks(seed):
    rng = np.random.default_rng(seed)
    pauses = np.repeat(np.arange(200) % 2 == 1, rng.geometric([0.004, 0.03], (100, 2)).ravel())
    whole, cutter = WindowCutter().push(pauses), WindowCutter()
    chunks = np.split(pauses, np.sort(rng.integers(len(pauses), size=50)))
    assert [cut for chunk in chunks for cut in cutter.push(chunk)] == whole
    lengths = np.diff([0, *whole, len(pauses) + 1])
    assert 0 < lengths.min() <= lengths.max() <= LONGEST_WINDOW_FRAMES


def test_best_is_the_default_once_downloaded_and_hears_better_in_noise(
    best, sample, sample_samples
):
    assert best.quality == "best"
    noise = np.random.default_rng(0).normal(0, 1.5 * sample_samples.std(), (2, len(sample_samples)))
    noisy, fast = (sample_samples + noise).astype(np.float32), tangora.Recognizer(quality="fast")
    assert errors(sample, best.recognize(sample)) <= 1
    by_best, by_fast = (sum(errors(sample, r.recognize(x)) for x in noisy) for r in (best, fast))
    assert by_best < by_fast


def test_live_words_are_the_files_and_settle_within_two_seconds(best, sample_samples):
    samples = np.pad(sample_samples, (0, 2 * SECOND))
    stream, words, n_tentative = best.stream(), [], 0
    for chunk in np.array_split(samples, 301):
        stream.push(chunk)
        words += stream.commit()
        n_tentative += len(stream.partial())
    assert not stream.finish().words
    assert words == best.recognize(samples) == best.decode(samples).words
    assert n_tentative > len(words)


@pytest.mark.parametrize("level", [0, 1e-5, 1e-3, 0.1])
@pytest.mark.parametrize("n_samples", [0, 100, 25 * SECOND])
def test_silence_and_noise_give_no_words(best, level, n_samples):
    noise = np.random.default_rng(0).normal(0, level, n_samples).astype(np.float32)
    assert best.recognize(noise) == []


def test_a_quieter_talker_is_not_written_down(best, sample, sample_samples):
    talker = 0.1 * np.roll(sample_samples, len(sample_samples) // 3 + 4000)
    assert errors(sample, best.recognize(sample_samples + talker)) <= 3


def test_the_second_pass_does_not_vote_down_an_own_spelling(best, sample):
    assert "Wilson" in best.transcribe(sample).text
    tangora.add_word("Wylsunn", phones="W IH1 L S AH0 N")
    by_quality = {
        quality: tangora.Recognizer(quality=quality).transcribe(sample, hints=["Wylsunn"]).text
        for quality in ("fast", "best")
    }
    assert by_quality["best"].count("Wylsunn") >= by_quality["fast"].count("Wylsunn") > 0


def test_a_worker_alignment_and_explanation_use_it_too(best, run, sample, tmp_path):
    sent = pickle.loads(pickle.dumps(best))
    assert sent.quality == "best"
    assert sent.recognize(sample) == best.recognize(sample)
    text, fast = sample.with_suffix(".txt").read_text(), tangora.Recognizer(quality="fast")
    starts = [
        [word.start_seconds for word in each.align(sample, text).words] for each in (best, fast)
    ]
    assert 0 < np.abs(np.subtract(*starts)).mean() < 0.05
    run("explain", sample, "-o", tmp_path / "why.html")
    assert "32 symbols" in (tmp_path / "why.html").read_text()


def test_a_voice_gains_best_from_its_stored_recordings(
    whisper, monkeypatch, run, tmp_path, sample, short_script
):
    for number, (text, samples) in enumerate(short_script):
        soundfile.write(tmp_path / f"{number}.wav", samples, SECOND)
        (tmp_path / f"{number}.txt").write_text(text)
    with monkeypatch.context() as before_download:
        before_download.delenv("TANGORA_MODELS")
        tangora.enroll("anna", tmp_path, jobs=1)
    assert not head_file(Profile.open("anna")).exists()
    assert "Thank you" in run("transcribe", sample, "--speaker", "anna").stdout
    own, shipped = (tangora.Recognizer(name).listener.borrowed for name in ("anna", None))
    assert not np.array_equal(own.tables.bias, shipped.tables.bias)
