"""A user's own phrases, each of which stands for any text."""

from collections.abc import Mapping, Sequence

from tangora.text.british import american
from tangora.transcript import Word


class Replacer:
    """Finds the phrases, which are given in spoken words. The longest wins."""

    TOKEN = "<replacement>"

    def __init__(self, replacements: Mapping[str, str]) -> None:
        self._phrases: dict[str, list[tuple[list[str], str]]] = {}
        for phrase in sorted(replacements, key=len, reverse=True):
            said = [american(word) for word in phrase.split()]
            self._phrases.setdefault(said[0], []).append((said, replacements[phrase]))

    def replace(self, words: Sequence[Word]) -> list[Word]:
        """Make one word of each phrase, with its text as the way it is written."""
        if not self._phrases:
            return list(words)
        spoken = [american(word.spoken) for word in words]
        replaced: list[Word] = []
        position = 0
        while position < len(words):
            word, length = words[position], 1
            for said, text in self._phrases.get(spoken[position], ()):
                if spoken[position : position + len(said)] == said:
                    heard, length = words[position : position + len(said)], len(said)
                    word = Word(
                        " ".join(each.spoken for each in heard),
                        self.TOKEN,
                        word.start_seconds,
                        heard[-1].end_seconds,
                        min(each.confidence for each in heard),
                        written=text,
                    )
                    break
            replaced.append(word)
            position += length
        return replaced
