"""How the shipped vocabulary sounds, where CMUdict does not say or says only the American way."""

import math

from tangora.lexicon.dictionary import cmudict
from tangora.lexicon.phones import Baseform, parse_baseform, possessive
from tangora.spelling.letter_to_sound import default_letter_to_sound

# A guess is kept if it is this likely beside the best.
_LEAST_LOG_RATIO = math.log(0.2)

# Differences of single words, which no rule of an accent gives; and words that are guessed badly.
_LISTED = """
    z Z EH1 D|h HH EY1 CH|nought N AO1 T|schedule SH EH1 JH UW0 L|scheduled SH EH1 JH UW0 L D
    |privacy P R IH1 V AH0 S IY0|mobile M OW1 B AY2 L|vitamin V IH1 T AH0 M IH0 N
    |vitamins V IH1 T AH0 M IH0 N Z|garage G AE1 R AA0 ZH|garage G AE1 R IH0 JH
    |lieutenant L EH0 F T EH1 N AH0 N T|clerk K L AA1 K|derby D AA1 B IY0|berkshire B AA1 K SH AH0
    |advertisement AH0 D V ER1 T IH0 S M AH0 N T|patent P EY1 T AH0 N T|vat V IY2 EY2 T IY1
    |missile M IH1 S AY2 L|fragile F R AE1 JH AY2 L|sterile S T EH1 R AY2 L|hostile HH AA1 S T AY2 L
    |laboratory L AH0 B AA1 R AH0 T R IY0|controversy K AH0 N T R AA1 V ER0 S IY0
    |inquiry IH0 N K W AY1 ER0 IY0|migraine M IY1 G R EY2 N|cervical S ER0 V AY1 K AH0 L
    |respiratory R IH0 S P IH1 R AH0 T R IY0|estrogen IY1 S T R AH0 JH AH0 N|been B IY1 N
    |process P R OW1 S EH2 S|progress P R OW1 G R EH2 S|yogurt Y AA1 G ER0 T|zebra Z EH1 B R AH0
    |mum M AH1 M|reading R EH1 D IH0 NG|loughborough L AH1 F B R AH0|bicester B IH1 S T ER0
    |norwich N AA1 R IH0 CH|warwick W AA1 R IH0 K|southwark S AH1 DH ER0 K|keighley K IY1 TH L IY0
    |edinburgh EH1 D IH0 N B R AH0|birmingham B ER1 M IH0 NG AH0 M|slough S L AW1
    |siobhan SH IH0 V AO1 N|niamh N IY1 V|aoife IY1 F AH0|saoirse S IH1 R SH AH0|oisin AH0 SH IY1 N
    |sinead SH IH0 N EY1 D|ciara K IH1 R AH0|crohn's K R OW1 N Z|linkedin L IH1 NG K T IH2 N
    |whatsapp W AH1 T S AE2 P|github G IH1 T HH AH2 B|onedrive W AH1 N D R AY2 V|wifi W AY1 F AY2
    |kubernetes K UW2 B ER0 N EH1 T IY0 Z|covid K OW1 V IH0 D|hipaa HH IH1 P AH0|jpeg JH EY1 P EH2 G
    |docx D AA1 K EH2 K S|xlsx EH2 K S EH2 L EH2 S EH1 K S|gmail JH IY1 M EY2 L|edu IY2 D IY2 Y UW1
    |paren P ER0 EH1 N|parens P ER0 EH1 N Z
    |ramipril R AE1 M IH0 P R IH2 L|amlodipine AE0 M L OW1 D IH0 P IY2 N
    |atorvastatin AH0 T AO2 R V AH0 S T AE1 T IH0 N|bisoprolol B IH0 S OW1 P R AH0 L AA2 L
    |levothyroxine L IY2 V OW0 TH AY0 R AA1 K S IY0 N|omeprazole OW0 M EH1 P R AH0 Z OW2 L
    |cholecystectomy K OW2 L IH0 S IH0 S T EH1 K T AH0 M IY0|lisinopril L AY0 S IH1 N AH0 P R IH2 L
"""


def listed_baseforms() -> dict[str, list[Baseform]]:
    listed: dict[str, list[Baseform]] = {}
    for entry in _LISTED.split("|"):
        word, phones = entry.split(maxsplit=1)
        listed.setdefault(word, []).append(parse_baseform(phones))
    return listed


def guess_baseforms(word: str, is_acronym: bool, most: int) -> tuple[Baseform, ...]:
    """The names of its letters if it may be said so, and up to `most` readings as a word."""
    stem = word.removesuffix("'s")
    if stem != word:
        forms = cmudict().get(stem) or guess_baseforms(stem, is_acronym, most)
        return tuple(map(possessive, forms))
    has_vowel = not set(word).isdisjoint("aeiouy")
    baseforms = []
    if not has_vowel or (is_acronym and len(word) <= 5):
        baseforms.append(b"".join(cmudict()[f"{letter}."][0] for letter in word))
    if has_vowel and not (is_acronym and len(word) <= 3):
        ranked = default_letter_to_sound().pronounce(word, most)
        baseforms += [form for form, score in ranked if score - ranked[0][1] > _LEAST_LOG_RATIO]
    return tuple(dict.fromkeys(baseforms))
