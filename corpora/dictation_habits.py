"""Real sentences with the commands put in that are dictated, but that no text shows.

Nobody writes "cap" or "um". The rates here are guesses, far above life's; the model trained on
them gets a small weight.
"""

import random
import string
from collections.abc import Iterable, Iterator

from corpora.spoken_figures import Figures
from tangora.text.commands import COMMANDS, is_command
from tangora.text.number_names import cardinal

_NATO_ALPHABET = [
    *"""
    alpha bravo charlie delta echo foxtrot golf hotel india juliet kilo lima mike november oscar
    papa quebec romeo sierra tango uniform victor whiskey yankee zulu
    """.split(),
    "x ray",
]
_MARKS_SAID_AS_WORDS = "period comma colon dash slash cap spell hyphen numeral quote bullet".split()
_BEFORE_NUMBER = "dollar pound euro section section paragraph minus equals number plus".split()
_AFTER_NUMBER = "cent degree percent".split()
_PAIRS = [
    *2 * [("<caps-on>", "<caps-off>"), ("<all-caps-on>", "<all-caps-off>")],
    ("<no-caps-on>", "<no-caps-off>"),
    ("<open-single-quote>", "<close-single-quote>"),
    ("<open-quote>", "<close-quote>"),
    ("<open-parenthesis>", "<close-parenthesis>"),
]
_AFTER_WORD = [*3 * ["<cap-that>"], "<all-caps-that>", "<no-caps-that>", "<trademark-sign>"]
_OPENINGS = 3 * ["<bullet>"] + ["<numbered-item>", "<tab>", "number one", "number two"]
_ENDINGS = ["<new-line>", "<new-paragraph>", "<scratch-that>", "<new-line> <bullet>"]
_EDITS = """
    select {0}|select {0}|select {0}|select {0} through {1}|correct {0}|correct {0}|correct that
    |choose {n}|choose {n}|spell that|spell that {letters}|replace {0} with {1}|replace {0} with {1}
    |insert before {0}|insert after {0}|go to end|go to start|delete that|delete last word
    |delete last {n} words|delete last sentence|delete {0}|delete {0}|undo that|redo that
    |go to sleep|wake up|new draft|copy that|what can i say|<scratch-that>|<cap-that>
    |<all-caps-that>|<no-caps-that>|insert my signature|insert my address
""".split("|")


def with_commands(lines: Iterable[str], seed: int) -> Iterator[str]:
    """Each cased sentence with commands and hesitations put in."""
    rng = random.Random(seed)
    for line in lines:
        said = [rng.choice(_OPENINGS)] if rng.random() < 0.15 else []
        closing, closes_at = "", -1
        for position, token in enumerate(line.split()):
            if position and token.istitle() and len(token) > 2 and rng.random() < 0.3:
                said.append("<cap>")
            elif token.isupper() and len(token) > 2:
                said.append("<all-caps>")
            elif token.isalpha() and len(token) > 4 and rng.random() < 0.07:
                said.append(rng.choice(["<cap>", "<cap>", "<all-caps>", "<no-caps>", "<no-space>"]))
            elif rng.random() < 0.07:
                said.append(_interruption(rng))
            elif position > closes_at and rng.random() < (0.02 if position else 0.1):
                opening, closing = rng.choice(_PAIRS)
                said.append(opening)
                closes_at = position + rng.randint(0, 4)
            said.append(token)
            if position == closes_at:
                said.append(closing)
            elif token.isalpha() and len(token) > 4 and rng.random() < 0.03:
                said.append(rng.choice(_AFTER_WORD))
        yield " ".join([*said, rng.choice(_ENDINGS)] if rng.random() < 0.5 else said)


def edits(lines: Iterable[str], seed: int) -> Iterator[str]:
    """For each sentence an editing command, which is said alone and may quote from it."""
    rng = random.Random(seed)
    for line in lines:
        if words := [token for token in line.split() if not is_command(token)]:
            starts = rng.randrange(len(words)), rng.randrange(len(words))
            quoted = (" ".join(words[start:][: rng.choice([1, 1, 2, 3])]) for start in starts)
            (n,), letters = cardinal(rng.randint(1, 9)), " ".join(filter(str.isalpha, words[-1]))
            yield rng.choice(_EDITS).strip().format(*quoted, n=n, letters=letters)


def _interruption(rng: random.Random) -> str:
    length, number = rng.randint(2, 7), Figures(rng).number()
    return rng.choice(
        [
            "um",
            "uh",
            "<scratch-that>",
            "<new-line>",
            rng.choice(["<new-line>", "<new-paragraph>", "<colon> <new-line>"]),
            f"<new-line> {rng.choice(_OPENINGS)}",
            rng.choice(list(COMMANDS)),
            rng.choice(list(COMMANDS)),
            f"<literal> {rng.choice(_MARKS_SAID_AS_WORDS)}",
            " ".join(["<numeral>", *cardinal(rng.randint(1, 12))]),
            " ".join(["<spell>", *rng.choices(string.ascii_lowercase, k=length)]),
            " ".join(["<spell>", *rng.choices(_NATO_ALPHABET, k=length)]),
            f"<{rng.choice(_BEFORE_NUMBER)}-sign> {number}",
            rng.choice([f"{number} <{rng.choice(_AFTER_NUMBER)}-sign>", number]),
        ]
    )
