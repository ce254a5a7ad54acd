import json
from io import FileIO

import numpy as np
import pytest

import tangora
from tangora.editing.history import Selection
from tangora.live.track import Track
from tangora.profile import drafts
from tangora.profile.store import Profile


@pytest.fixture(scope="module")
def recognizer():
    return tangora.Recognizer()


def dictate(draft, recognizer, samples):
    with tangora.dictate_into(draft, recognizer) as writer:
        for chunk in np.array_split(samples, 20):
            writer.push(chunk)


@pytest.mark.parametrize("line", [1, 2])
def test_a_draft_goes_on_in_the_middle_of_a_sentence(recognizer, sample_lines, line):
    draft, (_, samples) = tangora.Draft.new(), sample_lines[line]
    whole = recognizer.transcribe(samples)
    cut = round(16_000 * (whole.words[3].end_seconds + 0.1))
    dictate(draft, recognizer, samples[:cut])
    dictate(tangora.Draft.open(draft.id), recognizer, samples[cut:])
    assert tangora.Draft.open(draft.id).letter.text == whole.text


def test_the_places_of_changes_keep_a_copy_up_to_date(recognizer, sample_samples):
    draft, copy = tangora.Draft.new(), []
    with tangora.dictate_into(draft, recognizer) as writer:
        for chunk in np.array_split(sample_samples, 150):
            if (first := writer.push(chunk)) is not None:
                copy[first:] = draft.pieces[first:]
            assert copy == draft.pieces
    assert draft.letter.text == recognizer.transcribe(sample_samples).text


def test_an_interruption_loses_nothing(recognizer, sample_lines):
    draft, (_, samples) = tangora.Draft.new(), sample_lines[1]

    def interrupted():
        with tangora.dictate_into(draft, recognizer) as writer:
            writer.push(samples)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    saved = tangora.Draft.open(draft.id)
    assert saved.letter.text == recognizer.transcribe(samples).text
    np.testing.assert_allclose(saved.samples(0, 60), samples, atol=1e-4)
    assert not any(file.stat().st_mode & 0o077 for file in draft.folder.iterdir())


def test_two_writers_are_kept_apart(recognizer, monkeypatch):
    monkeypatch.setattr(drafts, "_LOCK_SECONDS", 0)
    draft = tangora.Draft.new()
    with (
        tangora.dictate_into(draft, recognizer),
        pytest.raises(tangora.TangoraError, match="elsewhere"),
    ):
        tangora.Draft.open(draft.id).remove()


@pytest.mark.parametrize(
    ("content", "cause"), [(json.dumps({"version": 3}), "newer release"), ("{", "damaged")]
)
def test_a_draft_that_cannot_be_read_is_left_as_it_is(recognizer, content, cause):
    draft = tangora.Draft.new()
    (draft.folder / "draft.json").write_text(content)
    with pytest.raises(tangora.TangoraError, match=cause):
        dictate(draft, recognizer, np.zeros(100, np.float32))
    assert (draft.folder / "draft.json").read_text() == content


def test_an_id_cannot_name_another_folder():
    with pytest.raises(tangora.TangoraError, match="no draft"):
        tangora.Draft("..", None).remove()


def test_dictation_goes_over_the_choice_and_is_one_step_to_undo(recognizer, said):
    draft = tangora.Draft.new()
    with draft.editing():
        draft.editor.type("We got your note today. It was kind.")
        draft.save()
    with tangora.dictate_into(draft, recognizer, at=Selection(12, 16)) as writer:
        writer.push(said("letter"))
    editor = tangora.Draft.open(draft.id).editor
    assert editor.text == "We got your letter today. It was kind."
    editor.undo()
    assert editor.text == "We got your note today. It was kind."


def test_a_recording_does_not_run_on_from_a_signature(recognizer, sample_lines):
    draft = tangora.Draft.new()
    for number in -1, 0, 1:  # the second ends with "new paragraph", for the third to follow
        dictate(draft, recognizer, sample_lines[number][1])
    assert "Johnson\n\nDear Mr. Wilson,\n\nThank you" in draft.letter.text


def test_what_is_final_is_already_stored(recognizer, sample_lines):
    draft = tangora.Draft.new()
    with tangora.dictate_into(draft, recognizer) as writer:
        for chunk in np.array_split(sample_lines[2][1], 40):
            writer.push(chunk)
            n_final = writer.tentative.start
            assert tangora.Draft.open(draft.id).pieces[:n_final] == draft.pieces[:n_final]
    assert n_final > 8


@pytest.mark.parametrize("share", [0.03, 0.3, 0.55, 0.8])
def test_a_recording_that_broke_off_in_any_word_is_taken_up(recognizer, sample_lines, share):
    draft, (_, samples) = tangora.Draft.new(), sample_lines[2]
    with tangora.dictate_into(draft, recognizer, recording="a") as writer:
        for chunk in np.array_split(samples[: round(share * len(samples))], 10):
            writer.push(chunk)
    with tangora.dictate_into(draft, recognizer, recording="a") as writer:
        writer.push(samples[round(16_000 * draft.receipt.settled_length) :])
    assert draft.letter.text == recognizer.transcribe(samples).text
    np.testing.assert_allclose(draft.samples(0, 60), samples, atol=1e-4)


def test_sound_is_not_stored_asleep(tmp_path):
    sound = np.linspace(0.1, 0.5, 160_000, dtype=np.float32)
    with FileIO(path := tmp_path / "sound", "a") as file:
        track = Track(file, path, 0, is_asleep=False)
        track.append(sound[:48_000])
        track.sleep(2)
        track.append(sound[48_000:112_000])
        assert not np.fromfile(path, "<i2")[32_000:].any()
        track.wake(6)
        track.append(sound[112_000:])
    sound[32_000:96_000] = 0
    assert np.allclose(np.fromfile(path, "<i2") / 32_768, sound, atol=1e-4)


def test_a_draft_that_sleeps_keeps_neither_words_nor_sound(spoken_edits):
    (path := Profile.at(None).commands).parent.mkdir(parents=True)
    path.write_text('go-to-sleep = "what can i say"\nwake-up = "copy that"')
    said = ["what can i say", "we will write on monday period", "copy that", "thank you period"]
    with tangora.dictate_into(draft := tangora.Draft.new()) as writer:
        for block in np.array_split(np.concatenate([spoken_edits[each] for each in said]), 60):
            writer.push(block)
    ends = np.cumsum([len(spoken_edits[each]) for each in said]) / 16_000
    assert draft.letter.text == "Thank you."
    assert not draft.samples(ends[0], ends[1]).any()
    assert np.allclose(draft.samples(ends[2], ends[3]), spoken_edits[said[-1]], atol=1e-4)
