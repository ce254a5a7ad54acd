"""British spelling, for words that the search knows in their American form."""

from collections.abc import Container, Sequence

from tangora.document.casing import Casing
from tangora.document.drafts import Draft
from tangora.text.british import in_british

_SURNAMES = {"Gray", "Story", "Honor", "Armor"}


def respell(drafts: Sequence[Draft], casing: Casing, own_words: Container[str]) -> list[Draft]:
    """A user's own spelling stays, and so does that of "Mr Gray"."""
    written = list(drafts)
    for place, text in enumerate(in_british([draft.text for draft in drafts])):
        draft = drafts[place]
        if text != draft.text:
            is_own = draft.words[0].written is not None or draft.token in own_words
            is_surname = (
                draft.text in _SURNAMES and place > 0 and _is_person(drafts[place - 1], casing)
            )
            if not is_own and not is_surname:
                written[place] = draft._replace(text=text)
    return written


def _is_person(draft: Draft, casing: Casing) -> bool:
    """Whether a surname may follow."""
    return draft.text in ("Mr", "Mrs", "Ms", "Miss", "Dr") or casing.is_name(draft.token)
