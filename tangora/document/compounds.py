"""The hyphens that people leave unsaid, where a compound can hardly be anything else."""

from collections.abc import Sequence

from tangora.document.fragments import SETTLED, Fragment, padded, words_of
from tangora.document.wordlists import ARTICLES, ends_phrase


def _phrases(listing: str) -> set[tuple[str, ...]]:
    return {tuple(phrase.split()) for phrase in listing.split(",")}


_PREFIXES = {"non", "self", "pre", "anti", "mid"}
_ALWAYS = _phrases("""
    left handed, right handed, left sided, right sided, one sided, double sided, mother in law,
    father in law, brother in law, sister in law, son in law, daughter in law
""")
_BEFORE_NOUN = _phrases("""
    long term, short term, part time, full time, long standing, third party, up to date, well known,
    face to face, day to day, out of pocket, over the counter, above referenced, above mentioned
""")
# These are verbs too: "a follow-up visit", but "we will follow up tomorrow".
_AFTER_ARTICLE = _phrases("follow up, check up, check in, sign up, drop off, pick up")


def join_compounds(fragments: Sequence[Fragment]) -> list[Fragment]:
    tokens, joined = padded(fragment.token for fragment in fragments), []
    start = 0
    while start < len(fragments):
        parts = fragments[start : start + _length(tokens, start)]
        text = "-".join(part.text for part in parts)
        joined.append(Fragment(SETTLED, text, words_of(parts)) if len(parts) > 1 else parts[0])
        start += len(parts)
    return joined


def _length(tokens: Sequence[str], start: int) -> int:
    """Of the compound that begins at `start`, or 1."""
    for end in start + 3, start + 2:
        words, has_noun = tuple(tokens[start:end]), not ends_phrase(tokens[end])
        is_noun = words in _AFTER_ARTICLE and tokens[start - 1] in ARTICLES and has_noun
        if words in _ALWAYS or is_noun or (words in _BEFORE_NOUN and has_noun):
            return end - start
    stem = tokens[start + 1]
    return 2 if tokens[start] in _PREFIXES and stem.isalpha() and not ends_phrase(stem) else 1
