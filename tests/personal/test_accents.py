import tangora
from tangora.audio.finding import find_recordings
from tangora.lexicon.accent import Accent
from tangora.model import AcousticModel, starter_model
from tangora.personal.accents import RULES, Tally, accent_of, learn_accent
from tangora.personal.takes import check_take
from tangora.training.personal import AdaptationRecipe


def shares(accent):
    return {
        name: accent.rules[r.notation] for name, r in RULES.items() if r.notation in accent.rules
    }


def test_without_evidence_there_is_no_accent():
    assert not accent_of({}).rules
    assert not accent_of({"letter": Tally(1, 5), "lot": Tally(2, 6), "yod": Tally(1, 2)}).rules


def test_a_non_rhotic_speaker_leans_toward_britfone_until_heard_otherwise():
    found = shares(accent_of({"letter": Tally(18, 20), "dance": Tally(0, 30)}))
    assert found["bath"] == RULES["bath"].british
    assert "dance" not in found


def test_a_rhotic_speaker_may_have_one_feature_alone():
    assert [*shares(accent_of({"letter": Tally(0, 40), "yod": Tally(9, 10)}))] == ["yod"]


def test_a_models_file_carries_its_accent_in_order(tmp_path):
    rules = {"UW > Y UW / N _": 0.7, "AE > AA / _ S T": 0.25}
    starter_model().with_accent(Accent(rules)).save(tmp_path / "model")
    assert [*AcousticModel.load(tmp_path / "model").hmms.accent.rules.items()] == [*rules.items()]


def test_an_american_gets_no_rule(data):
    listener = tangora.Recognizer(quality="fast")
    recordings = find_recordings(data / "sentences-bdl" / "enroll.tsv", with_texts=True)[:60]
    passages = [passage for each in recordings for passage in check_take(each, listener).passages]
    assert not learn_accent(passages, starter_model()).rules


def test_an_australian_who_enrols_is_found_to_be_non_rhotic(david, monkeypatch):
    monkeypatch.setattr(AdaptationRecipe, "for_frames", lambda *_: AdaptationRecipe(n_steps=2))
    tangora.enroll("david", david("enroll")[:6])
    found = shares(tangora.Recognizer("david", quality="fast").model.hmms.accent)
    assert found["letter"] > 0.7
    assert found["start"] > 0.7
