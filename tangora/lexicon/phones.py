"""The phone set: CMUdict's ARPAbet, with stress, and one phone for silence."""

VOWELS = (
    "AA", "AE", "AH", "AO", "AW", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "OY", "UH", "UW",
)  # fmt: skip
CONSONANTS = (
    "B", "CH", "D", "DH", "F", "G", "HH", "JH", "K", "L", "M", "N",
    "NG", "P", "R", "S", "SH", "T", "TH", "V", "W", "Y", "Z", "ZH",
)  # fmt: skip

# Silence stands between the words of a phrase, and is the neighbour of a word's outer phones.
SILENCE = 0
PHONES = ("SIL", *CONSONANTS, *(vowel + stress for vowel in VOWELS for stress in "012"))

# A pronunciation, one index into PHONES a byte.
Baseform = bytes

# A vowel with no digit is taken as stressed: that is its plain, unreduced sound.
_INDEX = {phone: index for index, phone in enumerate(PHONES)}
_INDEX |= {vowel: _INDEX[vowel + "1"] for vowel in VOWELS}


def parse_baseform(phones: str) -> Baseform:
    """Turn "HH AH0 L OW1" into a baseform. Raises `KeyError` with an unknown phone."""
    return bytes(map(_INDEX.__getitem__, phones.upper().split()))


def format_baseform(baseform: Baseform) -> str:
    return " ".join(PHONES[phone] for phone in baseform)


def base_phone(phone: int) -> str:
    """The phone's name without its stress digit."""
    return PHONES[phone].rstrip("012")


def possessive(baseform: Baseform) -> Baseform:
    """The sound of the word with "'s" after it."""
    last = PHONES[baseform[-1]]
    if last in ("S", "Z", "SH", "ZH", "CH", "JH"):
        return baseform + parse_baseform("IH0 Z")
    return baseform + parse_baseform("S" if last in ("P", "T", "K", "F", "TH") else "Z")
