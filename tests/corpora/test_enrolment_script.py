import re
from collections import Counter

from tangora.shipped import ENROLMENT_SCRIPT, MODELS
from tangora.storage import read_text


def test_every_word_is_in_cmudict_and_every_phone_is_said_often():
    entries = re.findall(r"^(\S+) ([^#\n]+)", read_text(MODELS / "lexicon/cmudict.dict.gz"), re.M)
    lexicon = dict(entries)
    words = read_text(ENROLMENT_SCRIPT).lower().split()
    phones = Counter(phone for word in words for phone in re.findall("[A-Z]+", lexicon[word]))
    assert len(phones) == 39
    assert min(phones.values()) >= 7
