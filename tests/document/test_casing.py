import pytest

from tangora.document.casing import Casing, default_casing, written_forms
from tangora.document.formatter import Formatter
from tangora.language.files import default_language_model

LETTER = "We moved the Lapwing project to KubeFlow. Ask Bill if Lapwing is late. See the Annex."


def test_the_weights_of_a_word_and_its_neighbours_add_up(tmp_path):
    weights = {"may": -1.0, "may<in": 2.0, "S>9": 1.5}
    Casing(["London", "May", "McKay"], "NSN", weights).save(tmp_path / "casing")
    casing = Casing.load(tmp_path / "casing")
    words = "mckay may be in london's parks in may or on may tenth".split()
    assert " ".join(casing.apply(words)) == "McKay may be in London's parks in May or on May tenth"


def test_the_shipped_forms_are_in_the_order_that_bisection_needs():
    words = [form.lower() for form in default_casing().forms]
    assert words == sorted(set(words))


@pytest.mark.parametrize(
    "written",
    [
        "she wrote on LinkedIn that the HMRC call is on Zoom",
        "her brother has Crohn's disease and takes apixaban",
        "we sat in the cafe and tried to zoom in",
    ],
)
def test_todays_names_have_their_capitals_and_ordinary_words_have_none(written):
    assert " ".join(default_casing().apply(written.lower().split())) == written


def test_spellings_are_learned_from_a_users_letters(say):
    learned = default_casing().learn_spellings([LETTER])
    assert learned == ["KubeFlow", "Lapwing"]
    formatter = Formatter(default_language_model(), casing=default_casing().with_spellings(learned))
    letter = formatter.format(say("the bill for lapwing and kubeflow is in the annex"))
    assert letter.text == "The bill for Lapwing and KubeFlow is in the annex."


def test_each_occurrence_is_counted_with_its_own_accents():
    forms = written_forms(
        ["Zoë will resume her résumé. Café life suits Zoe\u0308 and Søren’s son."]
    )
    assert forms["zoe"] == {"Zoë": 2}
    assert forms["resume"] == {"resume": 1, "résumé": 1}
    assert forms["cafe"] == {"café": 1}
    assert forms["soren's"] == {"Søren's": 1}


def test_accents_are_learned_from_a_users_letters(say):
    learned = default_casing().learn_spellings(["Björk sang. We took Renée to the café."])
    formatter = Formatter(default_language_model(), casing=default_casing().with_spellings(learned))
    letter = formatter.format(say("ask bjork about renee's cafe"))
    assert letter.text == "Ask Björk about Renée's café."


def test_an_accent_is_kept_wherever_the_name_stands(say):
    learned = default_casing().learn_spellings(["Dear José,\n\nZoe\u0308 is well."])
    assert learned == ["José", "Zoë"]
    formatter = Formatter(default_language_model(), casing=default_casing().with_spellings(learned))
    letter = formatter.format(say("zoe asked doctor jose about jose's fee"))
    assert letter.text == "Zoë asked Dr. José about José's fee."
