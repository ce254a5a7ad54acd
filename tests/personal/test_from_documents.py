import pytest

import tangora
from tangora.cli.listening import ready_recognizer
from tangora.language.files import load_language_model
from tangora.personal import from_documents
from tangora.profile import lessons
from tangora.profile.store import Profile
from tangora.recognition.preferences import Preferences
from tangora.workstation.recognizers import Recognizers


def test_learning_brings_words_and_can_be_undone(run, tmp_path, sample):
    before = run("transcribe", sample).stdout
    for number, topic in enumerate(["rent", "the roof", "parking", "our lease", "the lift"]):
        letter = f"I am writing about {topic}. Please call me.\n\nBest regards,\nMary Jonsson"
        (tmp_path / f"{number}.txt").write_text(letter)
    assert "perplexity went from" in run("learn", *tmp_path.glob("*.txt")).stderr
    assert "Mary Jonsson" in run("transcribe", sample).stdout
    assert "nothing new" in run("learn", tmp_path / "0.txt", status=1).stderr

    run("learn", "--undo")
    assert run("transcribe", sample).stdout == before
    assert "nothing has been learned" in run("learn", "--undo", status=1).stderr


@pytest.fixture
def teach(tmp_path, monkeypatch):
    """Learns a letter about a word. The shipped trigram is a small one, which a test may change."""
    ship(monkeypatch, tmp_path / "first", "dear")

    def learn(word, speaker=None):
        (tmp_path / "letter.txt").write_text(f"We sent the {word}. The {word} is here.")
        tangora.learn(tmp_path / "letter.txt", speaker=speaker)

    return learn


def ship(monkeypatch, path, word):
    model = tangora.train_language_model([f"{word} we sent the letter it is here".split()] * 2)
    model.save(path)
    monkeypatch.setattr(lessons, "DEFAULT_PATH", path)
    monkeypatch.setattr(from_documents, "default_language_model", lambda: model)


def known(speaker):
    words = load_language_model(Preferences.of(speaker).language_model).words
    return {"dear", "hello", "zorb", "quux", "blick"}.intersection(words)


def test_a_speaker_has_the_shared_learning_as_well_as_their_own(teach, anna):
    teach("zorb")
    teach("quux", anna)
    assert (known(anna), known(None)) == ({"dear", "zorb", "quux"}, {"dear", "zorb"})
    teach("blick")
    assert known(anna) == {"dear", "zorb", "quux", "blick"}
    tangora.unlearn()
    assert known(anna) == {"dear", "zorb", "quux"}
    tangora.unlearn()
    assert known(anna) == {"dear", "quux"}
    assert [path.name for path in Profile.at(anna).lessons.iterdir()] == ["0001"]


def test_an_export_holds_nothing_of_the_shared_learning(teach, anna, tmp_path, monkeypatch):
    teach("zorb")
    teach("quux", anna)
    tangora.export_speaker(anna, tmp_path / "anna.zip")
    assert b"zorb" not in (tmp_path / "anna.zip").read_bytes()
    monkeypatch.setenv("TANGORA_HOME", str(tmp_path / "elsewhere"))
    assert known(tangora.import_speaker(tmp_path / "anna.zip")) == {"dear", "quux"}


@pytest.mark.parametrize("taught", [[None], ["anna"], [None, "anna"]])
def test_learning_is_made_again_once_on_a_new_trigram(teach, anna, tmp_path, monkeypatch, taught):
    words = dict(zip(["zorb", "quux"], taught, strict=False))
    for word, speaker in words.items():
        teach(word, speaker)
    ship(monkeypatch, tmp_path / "second", "hello")
    ready_recognizer(anna)
    assert known(anna) == {"hello", *words}
    monkeypatch.delattr(from_documents, "_sum_up")
    ready_recognizer(anna)


def test_the_workstation_makes_learning_again_too(teach, tmp_path, monkeypatch):
    teach("zorb")
    ship(monkeypatch, tmp_path / "second", "hello")
    Recognizers().of(None)
    assert known(None) == {"hello", "zorb"}


def test_learning_that_cannot_be_made_again_stays_in_use(teach, tmp_path, monkeypatch, caplog):
    teach("zorb")
    ship(monkeypatch, tmp_path / "second", "hello")
    lessons.lessons(Profile.at(None))[0].documents.write_text("{")
    tangora.renew_learning()
    assert "documents.json: damaged" in caplog.text
    assert known(None) == {"dear", "zorb"}
