"""The opinion of Whisper's decoder, which hears the sound as well as reading the words."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from tangora.arrays import Doubles
from tangora.best import Shares
from tangora.document.casing import Kind, default_casing
from tangora.recognition.rescoring.expansion import NO_STRING, Expansion
from tangora.search.vocabulary import Entry
from tangora.text.commands import is_command
from tangora.whisper.decoder import Judge, TokenTree, judge_in
from tangora.whisper.encoder import Memory
from tangora.whisper.files import whisper_folder

_MOST_TOKENS = 200  # of all the strings of a window together, which bounds the time
_WORST = -16.0  # log probability of a word; also of those too far behind to be asked about
# Whisper writes a command as its mark, and has never seen the user's own words.
_WORST_EXPECTED = -4.0


@dataclass(frozen=True)
class ByEar:
    """For one window. `hints` are spellings that the user has said to expect."""

    entries: Sequence[Entry]
    hints: Collection[str]
    shares: Shares
    memory: Memory

    reach = 2  # its tokens are better spent on other words than on longer histories

    def gains(self, expansion: Expansion, history: list[Entry]) -> Doubles:
        judge, tree = judge_in(whisper_folder()), TokenTree()
        nodes = self._grow(tree, expansion, judge)
        totals, ends = judge.score(tree, self.memory)
        own, endings = np.full((2, len(expansion.strings)), _WORST)
        for string, node in nodes.items():
            earlier, number = expansion.strings[string]
            is_expected = number >= 0 and self._is_expected(self.entries[number])
            score = totals[node] - totals[nodes.get(earlier, 0)]
            score = max(score, _WORST_EXPECTED if is_expected else _WORST)
            own[string] = score + self.shares.word * (number >= 0)
            endings[string] = max(ends[node], _WORST)
        arcs, said = expansion.arcs, expansion.string_of_arc
        gains = np.where(said == NO_STRING, 0, own[said])
        gains += (arcs["target"] == arcs["target"][-1]) * endings[expansion.string_before_arc]
        weighted: Doubles = self.shares.decoder * gains
        return weighted

    def _grow(self, tree: TokenTree, expansion: Expansion, judge: Judge) -> dict[int, int]:
        """Add the likeliest strings, as far as there is room, and return the node of each."""
        nodes = {0: 0}
        for string in np.argsort(expansion.deficits, kind="stable").tolist():
            if len(tree) >= _MOST_TOKENS and expansion.deficits[string] > 0:
                break
            missing = [string]
            while missing[-1] not in nodes:
                missing.append(expansion.strings[missing[-1]][0])
            for new in reversed(missing[:-1]):
                earlier, number = expansion.strings[new]
                tokens = judge.tokens(_spelling(self.entries[number])) if number >= 0 else []
                nodes[new] = tree.extend(nodes[earlier], tokens)
        return nodes

    def _is_expected(self, entry: Entry) -> bool:
        is_own = bool(entry.written) or entry.log_prob > 0 or entry.spoken in self.hints
        return is_own or is_command(entry.token)


def _spelling(entry: Entry) -> str:
    if entry.written and entry.written.replace("'", "").isalpha():
        return entry.written
    form, kind = default_casing().look_up(entry.spoken)
    return form if kind is Kind.NAME else entry.spoken
