"""Words given letter by letter: acronyms, initials, short forms, and whatever follows "spell"."""

import re
from collections.abc import Iterator

from tangora.document.cardinals import DIGITS
from tangora.document.figures.readings import LONGEST_RUN, Reading, Speech
from tangora.document.slots import Slot
from tangora.document.wordlists import ALPHABET, LETTERS, NATO, ends_phrase
from tangora.text.marks import BREAKS

GRADES = {"plus": "+", "minus": "-", "star": "*"}

_SHORTEST_NAME = 4
_PLURAL_WORDS = ("as", "is", "us")
_KNOWN_LOG_PROB, _LETTER_LOG_PROB = -6.0, -3.2
_BEFORE_INITIAL = {"", "mr", "mister", "mrs", "missus", "ms", "miss", "dr", "doctor", *BREAKS}

# Their stops, hyphens and capitals follow no rule. A "*" is a stop that Britain leaves out.
_SHORT_FORMS = {
    Slot.LETTERS: """
        u s=U*S*, p s=P*S*, p h d=PhD, p o box=PO Box, q and a=Q&A, r and d=R&D, p and l=P&L,
        m and a=M&A, a and e=A&E, b and b=B&B, t and cs=T&Cs, i d=ID, i t=IT, o k=OK, c c=cc,
        b c c=bcc, c c'd=cc'd, e g f r=eGFR, b s c=BSc, m s c=MSc, p h=pH, x ray=X-ray,
        x rays=X-rays, t shirt=T-shirt, t shirts=T-shirts, c section=C-section, e mail=email,
        a level=A level, a levels=A levels, t score=T-score, u turn=U-turn, p l c=plc,
        l t d=Ltd*, b i d=b.i.d., t i d=t.i.d., q i d=q.i.d., p r n=p.r.n., u s c=U.S.C.,
        c f r=C.F.R., b d=BD, o d=OD, t d s=TDS, q d s=QDS, q h s=q.h.s., u and e=U&E,
        u and es=U&Es, u and e's=U&Es, t and c's=T&Cs, h b=Hb, i v=IV, v neck=V-neck
    """,
    Slot.WORD: "e g=e.g., i e=i.e., wi fi=Wi-Fi, wifi=Wi-Fi",
    Slot.MIXED: """
        q one=Q1, q two=Q2, q three=Q3, q four=Q4,
        b two b=B2B, w two=W-2, w twos=W-2s, w four=W-4, w nine=W-9, i nine=I-9, k one=K-1,
        three d=3D, five g=5G, four oh one k=401(k), four o one k=401(k), four oh three b=403(b),
        five oh one c three=501(c)(3), h b a one c=HbA1c, a one c=A1c, s p o two=SpO2,
        h one b=H-1B, covid nineteen=COVID-19, one to one=one-to-one, one on one=one-on-one,
        world war one=World War I, world war two=World War II, title seven=Title VII,
        five oh four plan=504 plan,
        title nine=Title IX, d three=D3, o two=O2, c o two=CO2,
        f e v one=FEV1, b r c a one=BRCA1, b r c a two=BRCA2, p h q nine=PHQ-9,
        gad seven=GAD-7, g a d seven=GAD-7, i c d ten=ICD-10, q four h=q4h, q six h=q6h,
        q eight h=q8h, q twelve h=q12h, ten ninety nines=1099s, k through twelve=K-12
    """,
    Slot.NUMBER: "twenty four seven=24/7, fifty fifty=50-50",
    Slot.CODE: "ten ninety nine=1099",
}
SHORT_FORMS: dict[str, list[tuple[str, str, Slot]]] = {}
for _slot, _listing in _SHORT_FORMS.items():
    for _said, _form in (entry.strip().split("=") for entry in _listing.split(",")):
        SHORT_FORMS.setdefault(_said.split()[0], []).append((_said, _form, _slot))


def read_short_forms(speech: Speech, start: int) -> Iterator[Reading]:
    for said, form, slot in SHORT_FORMS[speech.tokens[start]]:
        if end := speech.after(start, said):
            text = form.replace("*", speech.locale.stop)
            log_prob = -8.0 if slot is Slot.WORD else -6.0 if slot is Slot.CODE else -4.0
            claims, is_safe = tuple(re.findall(r"\d+", text)), slot is not Slot.NUMBER
            keeps_case = not text.islower() or speech.tokens[end] == "<colon>"  # "cc:"
            yield Reading(end, text, slot, log_prob, claims, is_safe, keeps_case)
            if said.startswith(("c c", "b c c", "x ray", "e mail")):  # verbs too
                yield Reading(end, text, Slot.WORD, -6.0, (), True)


def read_grades(speech: Speech, start: int) -> Iterator[Reading]:
    """After its article: "a B+" and "an A*", but not "vitamin D plus calcium"."""
    before, letter, after = (speech.tokens[start + side] for side in (-1, 0, 1))
    if after in GRADES and before == ("an" if letter == "a" else "a"):
        yield Reading(start + 2, letter.upper() + GRADES[after], Slot.LETTERS, -2.0, (), True)


def read_acronyms(speech: Speech, start: int) -> Iterator[Reading]:
    tokens = speech.tokens
    letters = ""
    for end in range(start + 1, start + LONGEST_RUN):
        if tokens[end - 1] not in LETTERS or tokens[end - 1] in NATO:
            return
        letters += tokens[end - 1][0]
        if end > start + 8 and tokens[end] in ALPHABET and end + 1 < start + LONGEST_RUN:
            continue
        if len(letters) == 1:
            yield from _lone(speech, start)
        elif form := _known(speech, letters):
            log_prob = min(max(speech.context.follows("", letters) + 5, -7.5), -4.0)
            yield Reading(end, form, Slot.LETTERS, log_prob, (), True, True)
        elif letters[-1] == "s" and len(letters) > 3 and (form := _known(speech, letters[:-1])):
            yield Reading(end, f"{form}s", Slot.LETTERS, _KNOWN_LOG_PROB - 2, (), True, True)
        else:
            n_words = (letters[0] in "ai") + (letters[-1] in "ai")
            log_prob = _LETTER_LOG_PROB * len(letters) - 1.5 * n_words
            yield Reading(end, letters.upper(), Slot.LETTERS, log_prob, (), True)
        yield from _with_ending(speech, letters, end)


def _known(speech: Speech, letters: str) -> str:
    form = speech.casing.look_up(letters)[0]
    return form if sum(map(str.isupper, form)) > 1 else ""


def _lone(speech: Speech, start: int) -> Iterator[Reading]:
    before, word, after = (speech.tokens[start + side] for side in (-1, 0, 1))
    letter, casing = word[0].upper(), speech.casing
    if after == "<close-parenthesis>" and before in ("<open-parenthesis>", *BREAKS):
        yield Reading(start + 1, word[0], Slot.LETTERS, 0.0, (), True, True)
    elif word != "i" and (word != "a" or ends_phrase(after) or before == "an"):
        is_initial = casing.is_name(after) and (before in _BEFORE_INITIAL or casing.is_name(before))
        if word == "v" and casing.may_be_name(before) and casing.may_be_name(after):
            letter, is_initial = word, True  # "Smith v. Jones"
        text = letter + speech.locale.stop * is_initial
        log_prob = -1.5 if word in "abc" else _LETTER_LOG_PROB - 0.5
        if after in ("to", "through", "and", "or") and speech.tokens[start + 2] in ALPHABET:
            log_prob += 5.0  # "exhibits A through D"
        if any(speech.after(start, said) for said, _, _ in SHORT_FORMS.get(word, ())):
            log_prob -= 4.0
        if before == "a" and word > "f" and not ends_phrase(after):
            log_prob -= 3.0  # "a B student", but "AP biology"
        yield Reading(start + 1, text, Slot.LETTERS, log_prob, (), True)


def _with_ending(speech: Speech, letters: str, end: int) -> Iterator[Reading]:
    """The last word is more than a letter: "p d fs", "c e o's", "n saids"."""
    word = speech.tokens[end]
    whole = letters + word.removesuffix("s").removesuffix("'")
    known = _known(speech, whole) if len(whole) > max(len(letters), 2) else ""
    is_letter = len(whole) == len(letters) + 1 and word.endswith("s")
    if is_letter and (known or (word not in _PLURAL_WORDS and letters not in "ai")):
        is_possessive = "'" in word and not ends_phrase(speech.tokens[end + 1])
        text = (known or whole.upper()) + ("'s" if is_possessive else "s")
        log_prob = _KNOWN_LOG_PROB - 2 if known else _LETTER_LOG_PROB * len(whole) - 1
        # "Her INR is" has a word that may be swallowed, so to swallow it is a claim.
        claims = (word,) if word in _PLURAL_WORDS else ()
        is_whole = letters in ("id", "it") or (len(letters) > 2 and _known(speech, letters))
        log_prob -= 8.0 * bool(claims and is_whole)
        yield Reading(end + 1, text, Slot.LETTERS, log_prob, claims, True, True)
    elif known and len(word) > 3 and letters not in "ai":
        text = known + "s" * word.endswith("s")
        yield Reading(end + 1, text, Slot.LETTERS, _KNOWN_LOG_PROB - 4, (), True, True)


def read_spelled(speech: Speech, start: int) -> Iterator[Reading]:
    """After "spell"; or three words of the NATO alphabet, which can be nothing else."""
    tokens = speech.tokens
    if tokens[start] != "<spell>" and not all(tokens[start + n] in NATO for n in range(3)):
        return
    word, end = "", start + (tokens[start] == "<spell>")
    while True:
        if tokens[end] in LETTERS:
            word += LETTERS[tokens[end]]
        elif tokens[end] == "<cap>" and tokens[end + 1] in LETTERS:
            end += 1
            word += LETTERS[tokens[end]].upper()
        elif tokens[end] == "double" and tokens[end + 1] in LETTERS:
            word += LETTERS[tokens[end + 1]]
        elif tokens[end] in DIGITS and word:
            word += DIGITS[tokens[end]]
        else:
            break
        end += 1
    has_capitals = not word.islower()
    # People spell out names and codes; what cannot be pronounced is a code.
    if word.isalpha() and len(word) >= _SHORTEST_NAME and set(word) & set("aeiouy"):
        word = word if has_capitals else speech.casing.as_name(word)
    elif not has_capitals:
        word = word.upper()
    if word:
        yield Reading(end, word, Slot.WORD, 0.0, (), True, has_capitals)
