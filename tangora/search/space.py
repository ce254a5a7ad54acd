"""All that the searches of one recognizer share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

from tangora.acoustic.hmm import PhoneHmms
from tangora.language.counting.model import NgramModel
from tangora.search.lookahead import Memo
from tangora.search.settings import SearchSettings
from tangora.search.successors import Successors
from tangora.search.tree import ROOT, PrefixTree, build_tree, transitions
from tangora.search.vocabulary import Entry

_USUAL_LEAST_COST = 4.0  # nats; about what "the" costs


@dataclass(frozen=True)
class SearchSpace:
    """Threads may share one."""

    entries: Sequence[Entry]
    hmms: PhoneHmms
    language: NgramModel
    settings: SearchSettings

    @cached_property
    def tree(self) -> PrefixTree:
        # Look-ahead must charge what backing off will give, not how common a word is: "Francisco"
        # would crowd out its rivals, and then be unable to pay at its end.
        backed_off = self.language.table.log_probs[self.language.levels[1]]
        return build_tree(self.entries, self.hmms, self.language, self.settings, backed_off)

    def searched_with(self, settings: SearchSettings) -> "SearchSpace":
        """The same tree under other beams and weights."""
        other = replace(self, settings=settings)
        stay, leave = transitions(self.hmms, settings)
        vars(other).update(
            tree=self.tree._replace(stay=stay, leave=leave), _idle_memos=self._idle_memos
        )
        return other

    @property
    def beam(self) -> float:
        """Wider if all words are unlikely, since a path must pay for one to leave a pause."""
        least_cost = -float(self.tree.nodes[ROOT]["unigram"])
        return self.settings.beam + max(least_cost - _USUAL_LEAST_COST, 0.0) / 2

    @contextmanager
    def memo(self) -> Iterator[Memo]:
        """Lend one that no other thread is using, with what earlier searches have left in it."""
        try:
            memo = self._idle_memos.pop()
        except IndexError:
            memo = Memo.empty(Successors.empty(self.tree.endings, self.language))
        yield memo
        self._idle_memos.append(memo)

    @cached_property
    def _idle_memos(self) -> list[Memo]:
        return []
