"""How often British English follows each accent rule, by Britfone (Jose Llarena; MIT)."""

import re
from collections import defaultdict
from pathlib import Path

import click

from tangora.lexicon.accent import Accent
from tangora.lexicon.dictionary import cmudict
from tangora.lexicon.phones import Baseform, base_phone
from tangora.personal.accents import RULES
from tangora.scoring.counts import count_errors
from tangora.textfiles import read_text
from tools.common.tables import table

_IPA = "ə ɪ i iː ɛ æ ɐ ɑː ɒ ɔː ʊ uː ɜː eɪ aɪ ɔɪ aʊ əʊ ɪə ɛə ʊə θ ð ʃ ʒ h ŋ ɹ j tʃ dʒ"
_NEAREST = (
    "AH,IH,IY,IY,EH,AE,AH,AA,AO,AO R,UH,UW,ER,EY,AY,OY,AW,OW,IH AH,EH AH,UH AH,"
    "TH,DH,SH,ZH,HH,NG,R,Y,CH,JH"
)
_PHONES = dict(zip(_IPA.split(), _NEAREST.split(","), strict=True))


def read_britfone(path: Path, *, thought: str) -> dict[str, list[list[str]]]:
    """In the nearest American phones. `thought` spells the vowel of that word."""
    phones, lexicon = _PHONES | {"ɔː": thought}, defaultdict(list)
    for line in read_text(path).splitlines():
        word, sounds = re.sub(r"\(\d\)|[ˈˌ]", "", line).split(", ")
        nearest = (phones.get(sound, sound.upper()) for sound in sounds.split())
        lexicon[word.lower()].append(" ".join(nearest).split())
    return lexicon


def distance(baseforms: list[Baseform], british: list[list[str]]) -> int:
    spelled = [[*map(base_phone, baseform)] for baseform in baseforms]
    return min(count_errors(ours, theirs).n_errors for ours in spelled for theirs in british)


@click.command()
@click.argument("britfone", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(britfone: Path) -> None:
    """BRITFONE is its main .csv file. A word follows a rule that brings it nearer to Britfone's."""
    plain, long = (read_britfone(britfone, thought=vowel) for vowel in ("AO", "AO R"))
    rows = [["Rule", "Words that it fits", "Share that follow it"]]
    for name, rule in RULES.items():
        accent, followed = Accent({rule.notation: 1.0}), []
        for word, british in (long if name in ("lot", "thought") else plain).items():
            baseforms = [*cmudict().get(word, ())]
            if (variants := [*accent.variants(baseforms)]) and not {*variants} & {*baseforms}:
                followed.append(distance(variants, british) < distance(baseforms, british))
        rows.append([name, str(len(followed)), f"{sum(followed) / len(followed):.2f}"])
    click.echo(table(rows))


if __name__ == "__main__":
    main()
