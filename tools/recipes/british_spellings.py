"""Pair SCOWL's British spellings with its American ones.

    python -m tools.recipes.british_spellings [--scowl FOLDER]

SCOWL lists each country's words but does not pair them, so the known differences are undone until
an American word results. Words that are also said differently, such as "aluminium", stay unpaired.
"""

import re
from collections.abc import Container
from pathlib import Path

import click

from corpora.word_lists import SCOWL, scowl
from tangora.text.british import TABLE

_LARGEST_USUAL_SIZE, _LARGEST_SIZE = 50, 70
_MOST_DIFFERENCES = 3
_MEDICAL = re.compile(
    r"[a-z]*(?:pnoe|rrhoe|aemi[ac]|haem[ao]|paed|oedem|oesoph|aesthe|gynae)[a-z]*"
)
_DIFFERENCES = [
    (re.compile(british), american)
    for british, american in (
        pair.split(">")
        for pair in r"""
        our>or (?<=[iy])s(?=[aei])>z (?<=[a-z]{2})re(?=s?$|[^aeiousd])>er red$>ered ring$>ering
        ll>l l(?=s?$|ment|ful)>ll ae>e oe>e enc(?=e)>ens ogue(?=s?$)>og ogu(?=ed|ing)>og
        mme(?=s?$)>m sulph>sulf oul>ol geing>ging gement>gment eable>able scep>skep grey>gray
        plough>plow draught>draft cheque(?=r)>checke cheque>check tyre>tire kerb>curb
        storeys>stories storey>story practis>practic jeweller>jewelr pyjama>pajama cos(?=[iy])>coz
        moustach>mustach artefact>artifact oeuvre$>euver oeuvre(?=s)>euver oeuvr(?=[aei])>euver
        tt(?=e[dr]|ing|or)>t pp(?=e[dr]|ing)>p ss(?=e[ds]|ing)>s gg(?=ot|on)>g xion>ction
        annexe>annex liquorice>licorice gaol>jail
        """.split()
    )
]
# Those that no rule gives, or that SCOWL counts as the same in both countries.
_OTHER_PAIRS = """
    analogue>analog analogues>analogs axe>ax baulk>balk baulked>balked chequebook>checkbook
    customisable>customizable dependant>dependent dependants>dependents enquire>inquire
    enquired>inquired enquires>inquires enquiring>inquiring enquiry>inquiry enquiries>inquiries
    glycaemic>glycemic haem>heme lasagne>lasagna mollusc>mollusk molluscs>mollusks omelette>omelet
    omelettes>omelets rouble>ruble roubles>rubles whisky>whiskey yoghurt>yogurt
""".split()


def american_form(word: str, american: Container[str]) -> str | None:
    forms = [word]
    for _ in range(_MOST_DIFFERENCES):
        forms = [
            form[: found.start()] + replacement + form[found.end() :]
            for form in forms
            for difference, replacement in _DIFFERENCES
            for found in difference.finditer(form)
        ]
        if known := [form for form in forms if form in american]:
            return known[0]
    return None


def pair_spellings(folder: Path) -> dict[str, str]:
    """British to American, with the commonest British words first."""
    american = scowl(folder, "american-words", 95)
    shared = scowl(folder, "english-words", 60)
    # Among the rare words are chance pairs: "Dora" is not how America spells "doura".
    names = {
        name.lower()
        for name in scowl(folder, "english-upper", 80) | scowl(folder, "english-proper-names", 80)
    }
    pairs = dict(pair.split(">") for pair in _OTHER_PAIRS)
    for size in range(10, _LARGEST_SIZE + 1, 5):
        for word in sorted(scowl(folder, "british-words", size)):
            if word.isascii() and word.isalpha() and word not in pairs:
                form = american_form(word, american) or american_form(word, shared)
                if (
                    form
                    and form != word
                    and (size <= _LARGEST_USUAL_SIZE or names.isdisjoint([word, form]))
                ):
                    pairs[word] = form
    for word in sorted(filter(_MEDICAL.fullmatch, scowl(folder, "british-words", 95))):
        if form := american_form(word, american):
            pairs.setdefault(word, form)
    return pairs


@click.command(help=__doc__)
@click.option("--scowl", "folder", type=click.Path(exists=True, path_type=Path), default=SCOWL)
def main(folder: Path) -> None:
    pairs = pair_spellings(folder)
    TABLE.write_text("".join(f"{british}\t{form}\n" for british, form in pairs.items()), "utf-8")


if __name__ == "__main__":
    main()
