"""Where each corpus lives, and what it is pinned to."""

from corpora.prepare.sources import Repository

DAVID = Repository(
    name="help_pronounce",
    url="https://github.com/mcyph/help_pronounce",
    revision="8b865b59a73f4b2309b2d44e450076f3847b8c9e",
    folder="help_pronounce/data/sound/eng-play-it",
    digest="651b7da6acaab4b51c3f76c0e01e31a90e1fcb9f4c7ece0f1c236f56ce9572b8",
    licence="CC BY-SA 4.0, by Dave Morrissey",
    megabytes=62,
)
TREEBANK = Repository(
    name="UD_English-EWT",
    url="https://github.com/UniversalDependencies/UD_English-EWT",
    revision="15d613d8447b3478787d4c278730a1e48a945efb",
    wanted=("en_ewt-ud-*.conllu",),
    digest="0906d9b2c78c7231bfed90d7abf594de54b832f3913304ad01407e89ca02414c",
    licence="CC BY-SA 4.0",
    megabytes=18,
)
