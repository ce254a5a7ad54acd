"""Short forms, and the words that are said for them, spelled as in CMUdict."""

from tangora.text.figures import MONTHS


def _table(entries: str) -> dict[str, str]:
    return dict(entry.strip().split("=") for entry in entries.split(","))


# These stand before a name, so their full stop never ends a sentence.
TITLES = _table("""
    Mr=Mr, Mrs=Mrs, Ms=Ms, Dr=Dr, Messrs=Messrs, Prof=Professor, Gen=General, Col=Colonel,
    Lt=Lieutenant, Maj=Major, Capt=Captain, Sgt=Sergeant, Adm=Admiral, Amb=Ambassador,
    Sen=Senator, Gov=Governor, Rev=Reverend, Hon=Honorable, Mt=Mount, Vs=versus, Cf=compare
""")

# These are short forms only when a full stop follows.
SHORT_FORMS = _table("""
    Etc=etc, Inc=Inc, Corp=Corp, Co=Company, Ltd=Limited, Jr=Junior, Sr=Senior, Esq=Esquire,
    Dept=Department, Govt=Government, Ave=Avenue, Blvd=Boulevard, Rd=Road, Approx=approximately,
    Ext=extension, Vol=Volume, Para=paragraph, Pp=pages, Mon=Monday, Tue=Tuesday, Tues=Tuesday,
    Thurs=Thursday, Thur=Thursday, Fri=Friday, Sept=September
""") | {month[:3]: month for month in MONTHS if month != "May"}

# Initials that CMUdict has as one word. Others are said, and so written, letter by letter.
INITIALISMS = _table("""
    us=U.S., un=UN, uk=UK, usa=USA, ussr=USSR, am=a.m., pm=p.m., eg=e.g., dc=DC, ok=okay,
    phd=PhD
""")

ROMAN_NUMERALS = _table("""
    II=two, III=three, IV=four, VI=six, VII=seven, VIII=eight, IX=nine, XI=eleven, XII=twelve
""")

# One word that is sometimes written as two.
CLOSED_COMPOUNDS = r"""
    e-mail(?:s|ed|ing)? | on-line | co-op(?:erat\w+) | co-ordinat\w+ | viet[- ]nam(?:ese)?
    | to-(?:day|morrow|night)(?!-) | week-ends?
"""

# After an abbreviation, a capital alone does not show that a new sentence has begun.
SENTENCE_OPENERS = frozenset(
    """
    A After All Also Although And As At Because Both But By Do For He Her His How However I If In
    It Its Let Moreover My No On Our Please She Since So Such Thank Thanks That The Their There
    Therefore These They This Those Thus To We What When While With Yet You Your
    """.split()
)
