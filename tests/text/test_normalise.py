import random
import unicodedata

import inflect
import pytest

from tangora.lexicon.dictionary import cmudict
from tangora.text import abbreviations, number_names
from tangora.text.commands import is_command
from tangora.text.normalise import cased_sentences, sentences, spoken_words

SAID = [
    ("0", "zero"),
    ("1,250", "one thousand two hundred fifty"),
    ("3.14", "three point one four"),
    ("about .5", "about point five"),
    ("007", "zero zero seven"),
    ("zip 90210", "zip nine zero two one zero"),
    ("40000", "forty thousand"),
    ("1966", "nineteen sixty six"),
    ("1905", "nineteen oh five"),
    ("1900", "nineteen hundred"),
    ("2001", "two thousand one"),
    ("2026", "twenty twenty six"),
    ("the 1960's", "the nineteen sixties"),
    ("the '80s", "the eighties"),
    ("21st and 2d", "twenty first and second"),
    ("March 8, 1966", "march eighth nineteen sixty six"),
    ("March 1966", "march nineteen sixty six"),
    ("Sept. 30", "september thirtieth"),
    ("we march 8 miles", "we march eight miles"),
    ("2024-03-01", "march first twenty twenty four"),
    ("$1", "one dollar"),
    ("$1.85", "one dollar and eighty five cents"),
    ("$0.01", "one cent"),
    ("$1950", "one thousand nine hundred fifty dollars"),
    ("$20.00", "twenty dollars"),
    ("$2.5 million", "two point five million dollars"),
    ("£3m", "three million pounds"),
    ("€40", "forty euros"),
    ("12.5%", "twelve point five percent"),
    ("10-15 percent", "ten to fifteen percent"),
    ("500-1000 men", "five hundred to one thousand men"),
    ("1½ or 3/4", "one and a half or three quarters"),
    ("10:05", "ten oh five"),
    ("9:00", "nine o'clock"),
    ("9:00 AM", "nine a.m."),
    ("3pm", "three p.m."),
    ("5 amps", "five amps"),
    ("(713) 555-0142", "seven one three five five five zero one four two"),
    ("Q3", "q three"),
    ("No. 5 and #6", "number five and number six"),
    ("ann_lee2@example.com", "ann underscore lee two at example dot com"),
    ("https://www.example.org/", "w w w dot example dot org"),
    ("Mr. and Mrs. J. Lee, Jr.", "mr and mrs j lee junior"),
    ("St. Louis and Main St.", "saint louis and main street"),
    ("the U.S. and the US told us", "the u.s. and the u.s. told us"),
    ("TELL US MORE", "tell us more"),
    ("the U.S.S.R.'s plan", "the ussr's plan"),
    ("World War II", "world war two"),
    ("e-mail a well-known co-operative", "email a well known cooperative"),
    ("R&D", "r and d"),
    ("OK", "okay"),
    ("“Zoë’s\u00a0café”", "zoe's cafe"),
    ("the ‘best’ of the states’ rights", "the best of the states' rights"),
    ("get 'em", "get 'em"),
    ("ofﬁce", "office"),
    ("", ""),
    ("*** --- ***", ""),
]


@pytest.mark.parametrize(("written", "said"), SAID)
def test_spoken_words(written, said):
    assert spoken_words(written) == said.split()
    assert spoken_words(said) == said.split()


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Dr. Lee left. Why?", "dr lee left <period> | why <question-mark>"),
        ("It is in the U.S. We are not.", "it is in the u.s. <period> | we are not <period>"),
        ("The U.S. Army came", "the u.s. army came"),
        ("At 5 p.m. Then go", "at five p.m. <period> | then go"),
        ('He said "go." I went', "he said <open-quote> go <period> <close-quote> | i went"),
        ("Dear Al:\r\n\r\nHi", "dear al <colon> <new-paragraph> | hi"),
        ("Yours,\nAnn", "yours <comma> <new-line> | ann"),
        ("A line that was\nwrapped.", "a line that was wrapped <period>"),
        ("one line\nanother line", "one line <new-line> | another line"),
        ("so—well... x-ray", "so <dash> well <ellipsis> x <hyphen> ray"),
        ("yes <comma> please", "yes <comma> please"),
    ],
)
def test_sentences_and_punctuation(written, expected):
    assert " | ".join(map(" ".join, sentences(written))) == expected


def test_capitals_are_kept_token_for_token():
    assert list(cased_sentences("McKay joined NATO in Jan. 1950")) == [
        ["McKay", "joined", "NATO", "in", "January", "nineteen", "fifty"]
    ]


def test_number_names_agree_with_inflect():
    engine, rng = inflect.engine(), random.Random(0)

    def words(number):
        return engine.number_to_words(number, andword="").replace("-", " ").replace(",", "").split()

    for number in [*range(130), *(rng.randrange(10 ** rng.randint(3, 15)) for _ in range(200))]:
        assert number_names.cardinal(number) == words(number)
        assert number_names.ordinal(number) == words(engine.ordinal(number))


def test_expansions_can_be_pronounced():
    tables = abbreviations.TITLES, abbreviations.SHORT_FORMS, abbreviations.INITIALISMS
    assert [w for table in tables for w in table.values() if w.lower() not in cmudict()] == []


def test_any_characters_give_clean_tokens():
    rng = random.Random(0)
    pieces = [*"aA1209 .,:'\"-/$%@()\n_<>é½²٣°", "St", "No", "pm", "U.S", "May ", "www.", "'s"]
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 12)))
        for sentence in sentences(text):
            assert sentence, text
            assert all(
                is_command(t) or t.replace("'", "").replace(".", "").isalpha() for t in sentence
            ), text


def made_up_prose(seed):
    rng = random.Random(seed)
    phrases = (
        "the|Dear|I|a|Mr. Lee|Dr. Núñez|U.S.|NATO|can't|O'Neill's|café|well-known|e-mail|etc.|"
        'No. 4|St. Paul|"so"|(yes)|ann@example.com|March 8, 1966|9:05 pm|3rd|1950s|1/2|5-10|&|OK|'
        f"{rng.randrange(10**7):,}|${rng.random() * 100:.2f}|{rng.randrange(200)}%"
    ).split("|")
    gaps = [" "] * 10 + [", ", ". ", "? ", ": ", " - ", "... ", ".\n", "\n", ".\n\n"]
    return "".join(rng.choice(phrases) + rng.choice(gaps) for _ in range(rng.randint(1, 25)))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace(" ", " \t").replace("\n", " \n"),
        lambda text: text.replace('"so"', "“so”").replace("'", "’").replace("...", "…"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: "\n\n" + text.replace("\n\n", "\n \n\n") + "\n\n",
    ],
    ids=["windows", "no-break", "spacing", "curly", "decomposed", "empty-lines"],
)
def test_how_a_text_was_saved_does_not_change_its_tokens(saved):
    for text in map(made_up_prose, range(300)):
        assert list(sentences(saved(text))) == list(sentences(text)), text


def test_normalising_twice_changes_nothing():
    for text in map(made_up_prose, range(500)):
        words = spoken_words(text)
        assert spoken_words(" ".join(words)) == words, text
        for sentence in sentences(text):
            assert list(sentences(" ".join(sentence))) == [sentence], text
