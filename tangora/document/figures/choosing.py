"""The likeliest way to write each stretch of figures, and its rivals of another value."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from tangora.document.cardinals import (
    CARDINALS,
    DIGITS,
    MULTIPLIERS,
    ORDINALS,
    VALUES,
    ZEROS,
    hyphenated,
)
from tangora.document.figures import amounts, clock, codes, dates, letters, units, web
from tangora.document.figures.echoes import echo_log_odds
from tangora.document.figures.readings import Grammar, Reading, Speech
from tangora.document.fragments import SETTLED, Fragment, words_of
from tangora.document.slots import Slot, SlotModel, WrittenContext
from tangora.document.wordlists import (
    ALPHABET,
    FILLERS,
    LETTERS,
    MONTHS,
    NATO,
    WEEKDAYS,
    ends_phrase,
)
from tangora.text.marks import BREAKS, CLAUSE_ENDS, MARKS, SENTENCE_ENDS

# With less than this share of the probability a value is marked doubtful; with less than the
# second it is not even written, but only offered.
_SURE, _LIKELY = 0.98, 0.8
_LEAST_SHARE_OFFERED, _MOST_RIVALS = 0.005, 4
_LOG_BEAM = 8.0
_FURTHEST_ECHO = 3  # stretches
_SIDE_BY_SIDE_LOG_PROB = -1.5
_UNREAD_LOG_PROB = -20.0  # of a number's word that no reading takes

_LETTERS_ONLY, _TAKE_AN = ALPHABET - {"a", "i"}, frozenset("aefhilmnorsx")
_AFTER_FIGURES = {"a.m.", "p.m.", "pm", "percent", "dollars", "euros", *units.FIRST_WORDS}

_NUMBERS: list[Grammar] = [
    amounts.read_amounts,
    clock.read_times,
    dates.read_dates,
    dates.read_years,
    codes.read_codes,
    codes.read_clauses,
]
_BY_FIRST_WORDS: list[tuple[Iterable[str], list[Grammar]]] = [
    ({*CARDINALS, *ZEROS}, _NUMBERS),
    (ORDINALS, [amounts.read_amounts, dates.read_dates]),
    (["a", "point"], [amounts.read_amounts]),
    (["minus", "negative", *amounts.SIGNS], [amounts.read_signed]),
    (["half", "quarter"], [clock.read_times]),
    (["the", *MONTHS, *WEEKDAYS], [dates.read_dates]),
    ({*ALPHABET, *NATO, *codes.REPEATS} - ZEROS, [codes.read_codes]),
    (["plus", "<plus-sign>"], [codes.read_international]),
    (["area"], [codes.read_area_code]),
    ("abcd", [letters.read_grades]),
    (LETTERS.keys() - NATO, [letters.read_acronyms]),
    (letters.SHORT_FORMS, [letters.read_short_forms]),
    (["<spell>", *NATO], [letters.read_spelled]),
]
_GRAMMARS: dict[str, list[Grammar]] = defaultdict(list)
for _words, _grammars in _BY_FIRST_WORDS:
    for _word in _words:
        _GRAMMARS[_word] += _grammars
# These are so common that a glance at the next word saves most of the work.
_NEEDS_NEXT = {
    "the": ORDINALS.keys() | CARDINALS.keys(),
    "i": {*ALPHABET, *CARDINALS, "<hyphen>", "<close-parenthesis>"},
    "a": {*ALPHABET, *CARDINALS, "dollar", "pound", "euro", "level", "levels", *letters.GRADES},
}


class _Arc(NamedTuple):
    """A reading with its whole score; or, with none, a word that stays as it is."""

    start: int
    end: int
    log_prob: float
    reading: Reading | None


_Arcs = tuple[_Arc, ...]


class _Choice(NamedTuple):
    """The best arcs that make some claims, and the log probability of all that make them."""

    log_mass: float
    log_prob: float
    arcs: _Arcs


def write_figures(
    fragments: Sequence[Fragment], speech: Speech, model: SlotModel
) -> list[Fragment]:
    """Make one settled fragment of each figure."""
    found = list(_find_readings(speech, len(fragments)))
    if not found:
        return list(fragments)
    arcs = _in_context(found, WrittenContext(speech.tokens[: len(fragments)], model.ids), model)
    written: list[Fragment] = []
    position = 0
    for rivals in _with_echoes(list(_stretches(arcs)), speech):
        written += [*fragments[position : rivals[0].arcs[0].start], *_decide(rivals, fragments)]
        position = rivals[0].arcs[-1].end
    return _set_apart([*written, *fragments[position:]])


def _find_readings(speech: Speech, length: int) -> Iterator[tuple[int, Reading]]:
    tokens, addresses = speech.tokens, web.address_starts(speech.tokens)
    for start in range(length):
        token, following = tokens[start], tokens[start + 1]
        grammars = _GRAMMARS.get(token, ())
        if token in _NEEDS_NEXT and following not in _NEEDS_NEXT[token]:
            grammars = grammars if token == "a" and ends_phrase(following) else ()
        if start in addresses:
            grammars = [*grammars, web.read_addresses]
        if grammars and not codes.is_within_digits(tokens, start):
            for grammar in grammars:
                for reading in grammar(speech, start):
                    yield start, reading


def _in_context(
    found: Sequence[tuple[int, Reading]], surroundings: WrittenContext, model: SlotModel
) -> list[_Arc]:
    """Text seldom has figures side by side, so such a one may be judged by its free side alone."""
    spans = sorted({(start, reading.end) for start, reading in found})
    whole, part = (
        model.log_probs(seen)
        for seen in (surroundings.around(spans), surroundings.one_sided(spans))
    )
    fits = dict(zip(spans, np.maximum(whole, part + _SIDE_BY_SIDE_LOG_PROB).tolist(), strict=True))
    return [
        _Arc(start, each.end, each.log_prob + fits[start, each.end][each.slot], each)
        for start, each in found
    ]


def _stretches(arcs: Sequence[_Arc]) -> Iterator[list[_Arc]]:
    """Groups of overlapping arcs. What is chosen in one has no bearing on another."""
    stretch: list[_Arc] = []
    reach = 0
    for arc in arcs:
        if stretch and arc.start >= reach:
            yield stretch
            stretch = []
        stretch.append(arc)
        reach = max(reach, arc.end)
    yield stretch


def _with_echoes(stretches: Sequence[list[_Arc]], speech: Speech) -> Iterator[list[_Choice]]:
    """Each stretch's rivals. An unsure one is weighed again, by the sure ones of its sentence."""
    first = [_rivals(stretch, speech) for stretch in stretches]
    sentences = list(accumulate(t in SENTENCE_ENDS or t in BREAKS for t in speech.tokens))
    for place, (stretch, rivals) in enumerate(zip(stretches, first, strict=True)):
        sure = [
            arc.reading
            for other in first[max(place - _FURTHEST_ECHO, 0) : place + _FURTHEST_ECHO + 1]
            if _share(rivals) < _SURE and other is not rivals and _share(other) >= _LIKELY
            for arc in other[0].arcs
            if arc.reading and sentences[arc.start] == sentences[stretch[0].start]
        ]
        yield _rivals([_echoing(arc, sure) for arc in stretch], speech) if sure else rivals


def _echoing(arc: _Arc, sure: Sequence[Reading]) -> _Arc:
    """Only a reading of several words gains, or an echo would split "two fifty" to gain twice."""
    if not arc.reading or arc.end == arc.start + 1:
        return arc
    return arc._replace(log_prob=arc.log_prob + max(echo_log_odds(arc.reading, s) for s in sure))


def _share(rivals: Sequence[_Choice]) -> float:
    """Of the probability, that the likeliest claims have."""
    return 1 / sum(math.exp(path.log_mass - rivals[0].log_mass) for path in rivals)


def _rivals(stretch: Sequence[_Arc], speech: Speech) -> list[_Choice]:
    """The best path for each set of claims, the likeliest claims first."""
    start, end = stretch[0].start, max(arc.end for arc in stretch)
    leaving = {place: [_as_word(speech, place, end)] for place in range(start, end)}
    best: dict[tuple[int, int], float] = {}
    for arc in sorted(stretch, key=lambda arc: -arc.log_prob):
        if arc.log_prob > best.setdefault((arc.start, arc.end), arc.log_prob) - _LOG_BEAM:
            leaving[arc.start].append(arc)
    paths: dict[int, dict[tuple[str, ...], _Choice]] = defaultdict(dict)
    paths[start][()] = _Choice(0.0, 0.0, ())
    for position in range(start, end):
        here = sorted(paths.pop(position).items(), key=lambda item: -item[1].log_mass)
        cut = _cut_log_prob(speech.tokens, position) if position > start else 0.0
        for claims, path in here[:_MOST_RIVALS]:
            if path.log_mass < here[0][1].log_mass - _LOG_BEAM:
                break
            for arc in leaving[position]:
                step = cut + arc.log_prob
                key = claims + arc.reading.values if arc.reading else claims
                new = _Choice(path.log_mass + step, path.log_prob + step, (*path.arcs, arc))
                if old := paths[arc.end].get(key):
                    better = new if new.log_prob > old.log_prob else old
                    new = _Choice(
                        _log_sum(old.log_mass, new.log_mass), better.log_prob, better.arcs
                    )
                paths[arc.end][key] = new
    return sorted(paths[end].values(), key=lambda path: -path.log_mass)[:_MOST_RIVALS]


def _log_sum(one: float, other: float) -> float:
    return max(one, other) + math.log1p(math.exp(-abs(one - other)))


def _as_word(speech: Speech, position: int, end: int) -> _Arc:
    before, token, after = (speech.tokens[position + side] for side in (-1, 0, 1))
    is_number = token in VALUES and token != "second" and token not in MULTIPLIERS
    if is_number or token in FILLERS or (token, after) == ("a", "m"):
        return _Arc(position, position + 1, _UNREAD_LOG_PROB, None)
    # A figure's own score already says how well it suits its neighbours.
    log_prob = speech.context.follows("" if before in VALUES else before, token)
    if position + 1 == end and after:
        log_prob += speech.context.follows(token, after) - speech.context.follows("", after)
    # The language model knows these as spoken, but in writing they would be odd.
    is_odd = (
        token in _LETTERS_ONLY
        or token == "dot"
        or (token == "a" and (_takes_an(after) or after in CLAUSE_ENDS))
    )
    is_odd |= (token == "a" and before in ("the", "an")) or (token == "i" and after in CARDINALS)
    is_odd |= (before in VALUES or before in DIGITS) and token in _AFTER_FIGURES
    is_address = token == "dot" and after in ("com", "org", "net", "edu", "gov", "co")
    return _Arc(position, position + 1, log_prob - 7.0 * (is_odd + is_address), None)


def _takes_an(word: str) -> bool:
    return word in _TAKE_AN or (word.startswith(("a", "i")) and len(word) > 1)


def _cut_log_prob(tokens: Sequence[str], position: int) -> float:
    """That one figure ends here and something else begins, where they could be said as one."""
    before, word, after = tokens[position - 1], tokens[position], tokens[position + 1]
    last, first = CARDINALS.get(before), VALUES.get(word)
    if before in _LETTERS_ONLY and word in ALPHABET:
        return -2.0
    if before in _LETTERS_ONLY and word in CARDINALS and tokens[position - 2] not in _LETTERS_ONLY:
        return -2.5
    if before in MONTHS and word in ORDINALS:
        return -1.0 if before == "may" else -4.0
    if last is None:
        return -3.0 if before in DIGITS and word in DIGITS else 0.0
    if first is None:
        if word == "and" and last >= 100 and after in VALUES:
            return -4.0
        is_linked = word in ("to", "or", "point", "and") and before != "one" and after in VALUES
        return -3.0 if is_linked or word in ZEROS else 0.0
    if first >= 100:
        return -10.0
    if last >= 100 or (last >= 20 and 0 < first < 10):
        return -2.0 if word == "second" or after == "avenue" else -6.0
    return -3.0 if word in DIGITS and before in DIGITS else -1.5


def _decide(rivals: Sequence[_Choice], fragments: Sequence[Fragment]) -> list[Fragment]:
    if (lead := _share(rivals)) >= _SURE:
        return _written(rivals[0].arcs, fragments)
    # Other claims that come to the same text are no rivals.
    paths: dict[str, _Arcs] = {}
    shares: dict[_Arcs, float] = defaultdict(float)
    for path in rivals:
        arcs = paths.setdefault(_joined(_written(path.arcs, fragments)), path.arcs)
        shares[arcs] += math.exp(path.log_mass - rivals[0].log_mass) * lead
    offered = [arcs for arcs in shares if shares[arcs] >= _LEAST_SHARE_OFFERED]
    best = offered[0]
    if shares[best] >= _SURE or len(offered) == 1:
        return _written(best, fragments)

    # Only the part on which they differ is in doubt.
    head = tail = 0
    while _agree(offered, head):
        head += 1
    while _agree(offered, -1 - tail):
        tail += 1
    disputed = {arcs[head : len(arcs) - tail]: shares[arcs] for arcs in offered}
    doubtful = _doubtful(disputed, fragments)
    return [
        *_written(best[:head], fragments),
        doubtful,
        *_written(best[len(best) - tail :], fragments),
    ]


def _doubtful(shares: dict[_Arcs, float], fragments: Sequence[Fragment]) -> Fragment:
    """The likeliest, if it leads clearly; or else what adds nothing, in the end the words."""
    chosen = best = next(iter(shares))
    start, end = best[0].start, best[-1].end
    if shares[best] < _LIKELY:
        close = (arcs for arcs, share in shares.items() if share > shares[best] / 4)
        safe = (
            arcs for arcs in close if all(a.reading is None or a.reading.adds_nothing for a in arcs)
        )
        chosen = next(safe, tuple(_Arc(place, place + 1, 0.0, None) for place in range(start, end)))
    written = _written(chosen, fragments)
    text, others = _joined(written), (_joined(_written(arcs, fragments)) for arcs in shares)
    alternatives = tuple(other for other in others if other != text)
    words = words_of(fragments[start:end])
    return Fragment(SETTLED, text, words, written[0].keeps_case, written[0].slot, alternatives)


def _agree(paths: Sequence[Sequence[_Arc]], index: int) -> bool:
    if any(not -len(arcs) < index < len(arcs) - 1 for arcs in paths):
        return False
    arcs = [path[index] for path in paths]
    return len({(arc.start, arc.end, arc.reading and arc.reading.text) for arc in arcs}) == 1


def _written(arcs: Sequence[_Arc], fragments: Sequence[Fragment]) -> list[Fragment]:
    written = []
    for start, end, _, reading in arcs:
        if not reading:
            written.append(fragments[start])
        elif (
            end == start + 1 and reading.text == fragments[start].token
        ):  # it may yet be part of a name
            written.append(
                fragments[start]._replace(slot=reading.slot, keeps_case=reading.keeps_case)
            )
        else:
            words = words_of(fragments[start:end])
            written.append(Fragment(SETTLED, reading.text, words, reading.keeps_case, reading.slot))
    return _set_apart(written)


def _set_apart(fragments: list[Fragment]) -> list[Fragment]:
    """Two figures must not run together: "twelve 16-ounce bottles", "June 3, 12:30"."""
    for place, (fragment, following) in enumerate(pairwise(fragments)):
        if (
            fragment.slot
            and fragment.text[-1].isdecimal()
            and following.text.lstrip("$£€")[:1].isdecimal()
        ):
            if fragment.slot in (Slot.DATE, Slot.YEAR) or following.slot is Slot.HOUSE:
                fragments[place] = fragment._replace(text=f"{fragment.text},")
            elif fragment.text.isdecimal() and following.slot in (
                Slot.SIZE,
                Slot.MEASURE,
                Slot.WEIGHT,
            ):
                fragments[place] = fragment._replace(
                    text=hyphenated(w.spoken for w in fragment.words)
                )
    return fragments


def _joined(fragments: Sequence[Fragment]) -> str:
    text, space = "", ""
    for fragment in fragments:
        mark = MARKS.get(fragment.token)
        text += mark.text if mark and mark.joins_left else space + (mark or fragment).text
        space = "" if mark and mark.joins_right else " "
    return text
