"""British spelling, for words that the search knows in their American form."""

from collections.abc import Container, Sequence

from tangora.document.casing import Casing
from tangora.document.fragments import Fragment
from tangora.text.british import in_british

_SURNAMES = {"Gray", "Story", "Honor", "Armor"}


def respell(
    fragments: Sequence[Fragment], casing: Casing, own_words: Container[str]
) -> list[Fragment]:
    """A user's own spelling stays, and so does that of "Mr Gray"."""
    written = list(fragments)
    for place, text in enumerate(in_british([fragment.text for fragment in fragments])):
        fragment = fragments[place]
        if text != fragment.text:
            is_own = fragment.words[0].written is not None or fragment.token in own_words
            is_surname = (
                fragment.text in _SURNAMES
                and place > 0
                and _is_person(fragments[place - 1], casing)
            )
            if not is_own and not is_surname:
                written[place] = fragment._replace(text=text)
    return written


def _is_person(fragment: Fragment, casing: Casing) -> bool:
    """Whether a surname may follow."""
    return fragment.text in ("Mr", "Mrs", "Ms", "Miss", "Dr") or casing.is_name(fragment.token)
