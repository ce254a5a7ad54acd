"""What a decision tree may ask about a phone: whether it is in a set of phones that sound alike."""

import numpy as np
from scipy.cluster.hierarchy import linkage

from tangora.acoustic.hmm import CONTEXT_SHAPE, N_PHONES, STATES_PER_PHONE
from tangora.arrays import Flags
from tangora.lexicon.phones import PHONES, VOWELS, base_phone
from tangora.training.gaussians import Moments, mean_and_variance, sum_rows

_CLASSES = (
    " ".join(VOWELS), "IY IH EY EH AE", "UW UH OW AO AA", "IY IH Y", "IY EY AY OY Y", "UW UH W",
    "UW OW AW W", "AA AE AW AY", "AA AO AH AW AY", "AO OW OY", "AE EH", "AH IH", "EH EY",
    "ER R", "L W", "L R W Y", "L OW W AO", "M N NG", "P T K B D G", "P T K", "B D G",
    "F TH S SH HH", "V DH Z ZH", "F V TH DH", "S Z", "SH ZH CH JH", "S Z SH ZH CH JH",
    "P B M", "P B M F V W", "F V", "TH DH", "T D N", "T D", "T D N S Z", "T D N S Z L TH DH",
    "K G", "K G NG", "P T K F TH S SH CH HH", "P T K F TH S SH CH HH SIL", "HH SIL",
)  # fmt: skip


def english_questions() -> Flags:
    """Sets of phones, of shape (questions, phones): classes, single phones and stresses."""
    bases = [base_phone(phone) for phone in range(N_PHONES)]
    sets = [names.split() for names in (*_CLASSES, *dict.fromkeys(bases))]
    stresses = [[name.endswith(digits) for name in PHONES] for digits in ("0", "1", ("1", "2"))]
    return np.array([[base in names for base in bases] for names in sets] + stresses)


def learned_questions(moments: Moments) -> Flags:
    """For phones of which nothing is known: each alone, and their clusters by mean sound.

    A phone's end colours the next phone and its start the one before, so each third is clustered.
    """
    alone = np.eye(N_PHONES, dtype=np.bool_)
    questions = list(alone)
    _, phones, _, positions = np.unravel_index(moments.contexts, CONTEXT_SHAPE)
    for position in range(STATES_PER_PHONE):
        rows = sum_rows(
            moments.rows[positions == position], phones[positions == position], N_PHONES
        )
        heard = np.flatnonzero(rows[:, 0])
        if len(heard) < 2:
            continue
        clusters = list(alone[heard])
        for one, other, *_ in linkage(mean_and_variance(rows[heard])[0], "ward").astype(int):
            clusters.append(clusters[one] | clusters[other])
        questions += clusters[len(heard) :]
    return np.array(questions)
