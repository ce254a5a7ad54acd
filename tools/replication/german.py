"""Make a small corpus of synthetic German, to try the classic recipe on another language.

    python -m tools.replication.german FOLDER

eSpeak NG says each sentence, at a speed and a pitch of its own, and gives the lexicon's phones.
FOLDER gets train/ and test/, which share no sentence; lexicon.txt; and text.txt, which has the
training sentences.
"""

import random
import re
import subprocess
from pathlib import Path

import click

from tangora.text.plain_words import plain_words

N_TRAINING, N_TEST = 150, 50

# A sentence takes one phrase from each row. Some pairs differ only in an umlaut or a "ß".
_PHRASES = (
    "Heute|Morgen|Später|Früher|Plötzlich|Natürlich|Vielleicht|Manchmal|Schließlich|Täglich",
    "sieht|sucht|findet|kauft|malt|trägt|zählt|zahlt|holt|prüft|öffnet|wäscht|bringt|vergisst",
    "der Bäcker|die Ärztin|das Mädchen|der König|die Mutter|mein Bruder|unser Schüler|die Köchin"
    "|der Jäger|ihre Tochter|der Großvater|die Lehrerin|ein Händler|seine Schwester",
    "zwei|drei|vier|fünf|sechs|sieben|acht|neun|zwölf|dreißig|viele|einige",
    "große|schöne|grüne|weiße|süße|kleine|alte|neue|schwere|gelbe|blaue|hübsche|weise",
    "Äpfel|Bücher|Stühle|Vögel|Gläser|Schlüssel|Blumen|Kuchen|Küchen|Töpfe|Sträuße|Mäntel|Briefe",
    "auf der Straße|in München|neben der Brücke|vor der Tür|im Frühling|am Fluss|zu Hause"
    "|hinter der Kirche|in Köln|ohne Mühe|mit viel Spaß|nach dem Frühstück",
)


def _espeak(*options: str, text: str) -> str:
    try:
        command = ["espeak-ng", "-v", "de", "-b", "1", *options]
        return subprocess.check_output(command, input=text, encoding="utf-8")
    except FileNotFoundError:
        raise click.ClickException("this needs eSpeak NG: apt install espeak-ng") from None


def _sentences(rng: random.Random) -> list[str]:
    drawn: dict[str, None] = {}
    while len(drawn) < N_TRAINING + N_TEST:
        drawn[" ".join(rng.choice(row.split("|")) for row in _PHRASES) + "."] = None
    return list(drawn)


def _lexicon() -> str:
    words = sorted(set(plain_words(" ".join(_PHRASES).replace("|", " "))))
    said = _espeak("-q", "--ipa", "--sep= ", text="\n".join(words))
    unstressed = re.sub("[ˈˌ]", "", said).strip().splitlines()
    return "".join(
        f"{word}\t{each.strip()}\n" for word, each in zip(words, unstressed, strict=True)
    )


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    rng, lexicon = random.Random(0), _lexicon()
    sentences = _sentences(rng)
    for number, sentence in enumerate(sentences):
        audio = folder / ("train" if number < N_TRAINING else "test") / f"{number:03d}.wav"
        audio.parent.mkdir(parents=True, exist_ok=True)
        speed, pitch = str(rng.randint(130, 170)), str(rng.randint(35, 65))
        _espeak("-s", speed, "-p", pitch, "-w", str(audio), text=sentence)
        audio.with_suffix(".txt").write_text(f"{sentence}\n", "utf-8")
    lines = (" ".join(plain_words(sentence)) + "\n" for sentence in sentences[:N_TRAINING])
    (folder / "text.txt").write_text("".join(lines), "utf-8")
    (folder / "lexicon.txt").write_text(lexicon, "utf-8")


if __name__ == "__main__":
    main()
