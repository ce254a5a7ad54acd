"""The beam of partial parses, a word at a time.

The next word's probability is its mean over the parses, each weighted by its share of the beam.
The shares depend only on the words so far, so however narrow the beam, the model sums to one.
"""

from typing import NamedTuple

import numpy as np

from tangora.arrays import Doubles, Ints, Longs, Records
from tangora.compiled import kernel, lean_kernel
from tangora.language.structured.stack import (
    DEPTH,
    EMPTY,
    HEAD_SIZE,
    N_MOVES,
    NO_JOINS,
    PASS,
    can_join,
    join,
    push,
)
from tangora.language.structured.tables import Table, distribution, probability

# How a parse came about: the one of the last beam that it grew from, and what it did.
STEP = np.dtype([("origin", np.int32), ("tag", np.int32), ("joins", np.int32)])


class Parser(NamedTuple):
    """A beam holds at most `n_parses`, and none with less than `least_share` of the best one."""

    predictor: Table
    tagger: Table
    constructor: Table
    n_parses: int
    least_share: float


class Beam(NamedTuple):
    """A row for each parse, best first. The `weights` add up to 1."""

    stacks: Ints
    weights: Doubles
    steps: Records


@kernel
def first_beam() -> Beam:
    stacks = np.full((1, DEPTH * HEAD_SIZE), EMPTY, np.int32)
    return Beam(stacks, np.ones(1), np.zeros(1, STEP))


@kernel
def joint_probs(parser: Parser, beam: Beam, word: int) -> Doubles:
    """(n_parses,) The probability of each parse and then `word`. Their sum is the word's."""
    joint = beam.weights.copy()
    for parse, stack in enumerate(beam.stacks):
        joint[parse] *= probability(parser.predictor, stack, word)
    return joint


@kernel
def next_probs(parser: Parser, beam: Beam, n_words: int) -> Doubles:
    total, probs, path = np.zeros(n_words), np.empty(n_words), np.empty(DEPTH * HEAD_SIZE, np.int32)
    for parse, stack in enumerate(beam.stacks):
        distribution(parser.predictor, stack, probs, path)
        total += beam.weights[parse] * probs
    return total


@kernel
def advance(parser: Parser, beam: Beam, joint: Doubles, word: int) -> Beam:
    """The beam after `word`, for which `joint` is from `joint_probs`."""
    growing = _tagged(parser, beam, joint, word)
    passed = _room(DEPTH * parser.n_parses)
    probs, path = np.empty(N_MOVES), np.empty(DEPTH * HEAD_SIZE, np.int32)
    n_passed, best = 0, 0.0
    # Each round makes one more join, so a parse competes with those that have made as many.
    while len(growing.weights):
        joined, n_joined = _room((N_MOVES - 1) * len(growing.weights)), 0
        for parse, stack in enumerate(growing.stacks):
            probs[:], probs[PASS] = 0, 1
            if can_join(stack):
                distribution(parser.constructor, stack, probs, path)
            for move in range(N_MOVES):
                weight = growing.weights[parse] * probs[move]
                if weight <= best * parser.least_share:
                    continue
                if move == PASS:
                    _copy(growing, parse, passed, n_passed, weight)
                    n_passed, best = n_passed + 1, max(best, weight)
                else:
                    _copy(growing, parse, joined, n_joined, weight)
                    join(joined.stacks[n_joined], move)
                    joined.steps[n_joined].joins = growing.steps[parse].joins * N_MOVES + move
                    n_joined += 1
        growing = _best(parser, joined, n_joined)
    kept = _best(parser, passed, n_passed)
    return Beam(kept.stacks, kept.weights / kept.weights.sum(), kept.steps)


@kernel
def _tagged(parser: Parser, beam: Beam, joint: Doubles, word: int) -> Beam:
    """The parses with `word` pushed on, under each of its likely tags."""
    n_tags = parser.tagger.n_outcomes
    probs, path = np.empty(1 + n_tags), np.empty(DEPTH * HEAD_SIZE, np.int32)
    tagged, n_tagged, best = _room(len(joint) * n_tags), 0, 0.0
    for parse in range(len(joint)):
        if joint[parse] <= best * parser.least_share:
            continue
        stack = beam.stacks[parse].copy()
        push(stack, word, EMPTY)
        distribution(parser.tagger, stack, probs, path)
        best = max(best, joint[parse] * probs[1:].max())
        for tag in range(1, 1 + n_tags):
            weight = joint[parse] * probs[tag]
            if weight > best * parser.least_share:
                _copy(beam, parse, tagged, n_tagged, weight)
                push(tagged.stacks[n_tagged], word, tag)
                step = tagged.steps[n_tagged]
                step.origin, step.tag, step.joins = parse, tag, NO_JOINS
                n_tagged += 1
    return _best(parser, tagged, n_tagged)


@kernel
def _best(parser: Parser, found: Beam, n_found: int) -> Beam:
    """Parses with one stack have one future, so the best of them takes the others' weight."""
    weights, codes = found.weights[:n_found], np.zeros(n_found, np.int64)
    leaders = np.full(2 * n_found + 1, -1)
    for parse in np.argsort(-weights):
        for value in found.stacks[parse]:
            codes[parse] = codes[parse] * 1_000_003 + value
        slot = codes[parse] % len(leaders)
        while leaders[slot] >= 0 and not _alike(found.stacks, codes, leaders[slot], parse):
            slot = (slot + 1) % len(leaders)
        if leaders[slot] < 0:
            leaders[slot] = parse
        else:
            weights[leaders[slot]] += weights[parse]
            weights[parse] = 0
    order = np.argsort(-weights)[: parser.n_parses]
    if n_found:
        order = order[weights[order] > weights[order[0]] * parser.least_share]
    kept = _room(len(order))
    for row, parse in enumerate(order):
        _copy(found, parse, kept, row, weights[parse])
    return kept


@lean_kernel
def _alike(stacks: Ints, codes: Longs, one: int, other: int) -> bool:
    place = 0
    while codes[one] == codes[other] and stacks[one, place] == stacks[other, place]:
        place += 1
        if place == stacks.shape[1]:
            return True
    return False


@kernel
def _room(n_parses: int) -> Beam:
    stacks = np.empty((n_parses, DEPTH * HEAD_SIZE), np.int32)
    return Beam(stacks, np.empty(n_parses), np.empty(n_parses, STEP))


@lean_kernel
def _copy(source: Beam, parse: int, target: Beam, row: int, weight: float) -> None:
    for place in range(source.stacks.shape[1]):
        target.stacks[row, place] = source.stacks[parse, place]
    target.weights[row], target.steps[row] = weight, source.steps[parse]


@kernel
def read_tree(
    parser: Parser, beam: Beam, words: Ints, parents: Longs, begin: int, end: int
) -> Doubles:
    """(n_nodes,) The probability of each word of a `RivalTree` whose roots follow `beam`.

    The nodes are in depth-first order, so only the beams along one path are held.
    """
    probs, path, beams = np.ones(len(words)), [-1], [beam]
    for node, word in enumerate(words):
        while path[-1] != parents[node]:
            path.pop()
            beams.pop()
        following = first_beam()
        if word != begin:
            joint = joint_probs(parser, beams[-1], word)
            probs[node] = joint.sum()
            if word != end and node + 1 < len(words) and parents[node + 1] == node:
                following = advance(parser, beams[-1], joint, word)
        path.append(node)
        beams.append(following)
    return probs


@kernel
def beams_along(parser: Parser, words: Ints) -> list[Beam]:
    """The beam at the beginning of a sentence, and after each of its `words`."""
    beams = [first_beam()]
    for word in words:
        beams.append(advance(parser, beams[-1], joint_probs(parser, beams[-1], word), word))
    return beams


@kernel
def best_steps(parser: Parser, words: Ints, end: int) -> Records:
    """(n_words,) The steps of a sentence's likeliest parse."""
    beams = beams_along(parser, words)
    steps, parse = np.empty(len(words), STEP), joint_probs(parser, beams[-1], end).argmax()
    for position in range(len(words) - 1, -1, -1):
        steps[position] = beams[position + 1].steps[parse]
        parse = steps[position].origin
    return steps
