import pytest
import soxr

import tangora
from tangora.personal.from_corrections import Teacher
from tangora.personal.script_reading import count_waiting_takes


@pytest.fixture
def draft(anna, sample_lines):
    """It ends with the name "Mary Johnson"."""
    draft = tangora.Draft.new(anna)
    with tangora.dictate_into(draft) as writer:
        writer.push(sample_lines[-1][1])
    assert "Mary Johnson" in draft.letter.text
    return draft


def place_of(draft, text):
    return [piece.text for piece in draft.pieces].index(text)


def retype(draft, old, new, **options):
    return tangora.correct(draft, place_of(draft, old), place_of(draft, old), new, **options)


def own_words():
    return [word.written for word in tangora.list_words("anna")]


# The first sounds like a commoner name. The second is not said as it is spelled.
@pytest.mark.parametrize("name", ["Jonsson", "Dzhanssen"])
def test_a_corrected_name_is_right_the_next_time(draft, sample_lines, name):
    slower = soxr.resample(sample_lines[-1][1], 16_000, 16_800) / 2
    assert name not in tangora.Recognizer("anna").transcribe(slower).text
    assert retype(draft, "Johnson", name).new_words == (name,)
    assert f"Mary {name}" in tangora.Draft.open(draft.id, "anna").letter.text
    assert f"Mary {name}" in tangora.Recognizer("anna").transcribe(slower).text
    assert name not in tangora.Recognizer().transcribe(slower).text


def test_the_sound_of_a_correction_reaches_the_next_adaptation(draft, sample, short_script):
    assert retype(draft, "Johnson", "Jonsson").for_voice
    assert count_waiting_takes("anna") == 1
    assert tangora.adapt_voice("anna", [sample]).n_recordings == 2
    assert count_waiting_takes("anna") == 0


@pytest.mark.parametrize("slip", ["Jonnsson", "JOnsson", "jonsson"])
def test_correcting_a_slip_takes_back_what_it_taught(draft, slip):
    retype(draft, "Johnson", slip)
    retype(draft, slip, "Jonsson")
    assert own_words() == ["Jonsson"]
    assert count_waiting_takes("anna") == 1


def test_a_removed_name_is_no_longer_expected(draft, sample_lines):
    retype(draft, "Johnson", "Jonsson")
    tangora.remove_word("Jonsson", speaker="anna")
    assert "Johnson" in tangora.Recognizer("anna").transcribe(sample_lines[-1][1]).text


def test_a_change_of_mind_teaches_nothing(draft):
    retype(draft, "Johnson", "Okafor", learn=False)
    assert "Mary Okafor" in draft.letter.text
    assert (own_words(), count_waiting_takes("anna")) == ([], 0)


def test_what_was_replaced_is_the_first_alternative(draft):
    place = place_of(draft, "Johnson")
    retype(draft, "Johnson", "Okafor", learn=False)
    assert tangora.list_choices(draft, place, place)[0] == "Johnson"


def test_a_words_sound_is_that_word(draft):
    place = place_of(draft, "Johnson")
    words = tangora.Recognizer().recognize(tangora.sound_of(draft, place, place))
    assert [word.spoken for word in words] == ["johnson"]


def test_deleted_words_stay_deleted_when_dictation_goes_on(draft, sample_lines):
    tangora.correct(draft, place_of(draft, "Mary"), len(draft.pieces) - 1, "")
    with tangora.dictate_into(draft) as writer:
        writer.push(sample_lines[1][1])
    assert draft.letter.text.lower().split()[:4] == ["best", "regards,", "thank", "you"]


def test_bad_corrections_change_nothing(draft):
    outdated = tangora.Draft.open(draft.id, "anna")
    retype(draft, "Mary", "Marie", learn=False)
    for target, first, text, cause in [
        (outdated, 0, "x", "changed elsewhere"),
        (draft, 99, "x", "choose from"),
        (draft, 0, "\x1b[2J", "printable"),
    ]:
        with pytest.raises(tangora.TangoraError, match=cause):
            tangora.correct(target, first, first, text)
    assert tangora.Draft.open(draft.id, "anna").revision == draft.revision


def edit(draft, action, *arguments):
    draft = tangora.Draft.open(draft.id, draft.speaker)
    with draft.editing():
        teacher = Teacher(draft)
        getattr(draft.editor, action)(*arguments)
        draft.save()
    return teacher.catch_up()


def learned():
    return own_words(), count_waiting_takes("anna")


def test_undoing_takes_back_what_was_learned_and_redoing_learns_it_again(draft):
    retype(draft, "Johnson", "Jonnsson")
    retype(draft, "Jonnsson", "Jonsson")
    assert edit(draft, "undo").dropped_words == ("Jonsson",)
    assert learned() == (["Jonnsson"], 1)
    edit(draft, "undo")
    assert learned() == ([], 0)
    assert edit(draft, "redo").new_words == ("Jonnsson",)


@pytest.mark.parametrize("way", ["unticked", "typed", "deleted", "dictated"])
def test_a_typo_leaves_the_users_words_however_it_is_mended(draft, way, said):
    retype(draft, "Johnson", "Jonnsson")
    if way == "unticked":
        retype(draft, "Jonnsson", "Johnson", learn=False)
    elif way == "dictated":
        with tangora.dictate_into(draft, at=draft.editor.selection) as writer:
            writer.push(said("wilson"))
    else:
        edit(draft, "type", "Jonsson" if way == "typed" else "")
    assert learned() == ([], 0)


def test_a_name_outlasts_the_passage_that_taught_it(draft):
    retype(draft, "Johnson", "Jonsson")
    tangora.correct(draft, 0, len(draft.pieces) - 1, "")
    edit(draft, "undo")
    assert learned() == (["Jonsson"], 1)


def test_a_guests_correction_serves_only_guests(anna, sample_lines):
    draft, (_, samples) = tangora.Draft.new(), sample_lines[-1]
    with tangora.dictate_into(draft) as writer:
        writer.push(samples)
    retype(draft, "Johnson", "Jonsson")
    assert tangora.list_words() == []
    assert "Johnson" in tangora.Recognizer(anna).transcribe(samples).text
    assert "Jonsson" in tangora.Recognizer().transcribe(samples).text
