from collections import Counter

from tangora.lexicon.dictionary import cmudict
from tangora.lexicon.phones import base_phone
from tangora.shipped import ENROLMENT_SCRIPT
from tangora.storage import read_text


def test_every_word_is_in_cmudict_and_every_phone_is_said_often():
    words = read_text(ENROLMENT_SCRIPT).lower().split()
    phones = Counter(base_phone(phone) for word in words for phone in cmudict()[word][0])
    assert len(phones) == 39
    assert min(phones.values()) >= 7
