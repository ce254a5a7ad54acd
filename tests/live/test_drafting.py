import json

import numpy as np
import pytest

import tangora
from tangora.profile import drafts


@pytest.fixture(scope="module")
def recognizer():
    return tangora.Recognizer()


def dictate(draft, recognizer, samples):
    with tangora.dictate_into(draft, recognizer) as writer:
        for chunk in np.array_split(samples, 20):
            writer.push(chunk)


def test_a_draft_goes_on_in_the_middle_of_a_sentence(recognizer, sample_lines):
    draft, (_, samples) = tangora.Draft.new(), sample_lines[2]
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
    ("content", "cause"), [(json.dumps({"version": 2}), "newer release"), ("{", "damaged")]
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
