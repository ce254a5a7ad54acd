"""The inner loop of the search: token passing on the prefix tree, a step at a time.

A token is the best path so far to one node of the tree with one state of the language model. Paths
that meet there have the same future, so only the better goes on. Where they meet between words,
both are written to the lattice.
"""

from typing import NamedTuple

import numpy as np

from tangora.arrays import Floats, Ints, Longs, Record, Records
from tangora.compiled import lean_kernel
from tangora.language.cache import NO_WORD, CacheTable, with_cache
from tangora.language.ngram import NgramTable, lookup
from tangora.search.lattice import PAUSE_ARC, SENTENCE_END_ARC
from tangora.search.tree import ROOT, WAITING, PrefixTree

TOKEN = np.dtype([
    ("score", np.float64),
    ("node", np.int32),
    ("history", np.int32),  # the language model's state
    ("origin", np.int64),  # the lattice node that the path last passed
    ("start", np.int32),  # the first frame of the word that it is in
    ("last", np.int32),  # the two entries before that word, for the cache
    ("before_last", np.int32),
], align=True)  # fmt: skip
CURSOR = np.dtype([
    ("frame", np.int64),
    ("side", np.int64),  # which of the two arrays of tokens is live
    ("n_tokens", np.int64),
    ("n_arcs", np.int64),
    ("n_lattice_nodes", np.int64),
    ("serial", np.int64),  # see `_slot`
    ("best", np.float64),
    ("beam", np.float64),
    ("no_pause_log_prob", np.float64),
], align=True)  # fmt: skip
FULL = -1
_NATS_PER_EXCESS = 1.5  # the tokens grow about e-fold with each 2 nats of beam


class Task(NamedTuple):
    """What stays the same from step to step."""

    tree: PrefixTree
    ngrams: NgramTable
    cache: CacheTable
    start_history: int
    end_word: int
    acoustic_scale: float
    beam: float
    word_beam: float
    lattice_beam: float
    most_tokens: int


class Workspace(NamedTuple):
    """`tokens[side]` are the live ones. There are twice as many `slots`, a power of 2."""

    cursor: Records
    tokens: Records
    slots: Longs
    arcs: Records


@lean_kernel
def advance(task: Task, work: Workspace, scores: Floats, lengths: Ints) -> int:
    """Take steps until an array is full, and return how many. A step is taken whole or not."""
    cursor = work.cursor[0]
    for step in range(len(scores)):
        n_tokens, n_arcs, best = cursor.n_tokens, cursor.n_arcs, cursor.best
        frame, side = cursor.frame, cursor.side
        n_moved = _take_step(task, work, scores[step], lengths[step])
        cursor.frame, cursor.side = frame + lengths[step], 1 - side
        if n_moved == FULL or not _end_words(task, work, n_moved):
            cursor.n_tokens, cursor.n_arcs, cursor.best = n_tokens, n_arcs, best
            cursor.frame, cursor.side = frame, side
            return step
        excess = np.log(cursor.n_tokens / task.most_tokens)
        cursor.beam = min(max(cursor.beam - _NATS_PER_EXCESS * excess, task.beam / 2), task.beam)
    return len(scores)


@lean_kernel
def _slot(tokens: Records, slots: Longs, serial: int, node: int, history: int) -> int:
    """The slot of the token with this key, or the free one where it belongs.

    A slot holds `serial` plus a token's index. Raising the serial frees them all at no cost.
    """
    slot = (node * 0x9E3779B1 + history * 0x85EBCA6B) >> 15 & len(slots) - 1
    while slots[slot] >= serial:
        token = tokens[slots[slot] - serial]
        if token.node == node and token.history == history:
            break
        slot = slot + 1 & len(slots) - 1
    return slot


@lean_kernel
def _take_step(task: Task, work: Workspace, scores: Floats, n_frames: int) -> int:
    """Move every token along its arcs, and return how many there then are."""
    cursor, nodes, slots, arcs = work.cursor[0], task.tree.nodes, work.slots, work.arcs
    old, new = work.tokens[cursor.side], work.tokens[1 - cursor.side]
    cursor.serial += len(new)
    serial, scale, beam = cursor.serial, task.acoustic_scale, cursor.beam
    n_new, best, old_floor = 0, -np.inf, cursor.best - beam

    for i in range(cursor.n_tokens):  # a good guess of the new best lets most moves be refused
        if old[i].score > cursor.best - 1:
            node = nodes[old[i].node]
            best = max(best, old[i].score + n_frames * node.stay + scale * scores[node.state])

    for i in range(cursor.n_tokens):
        token = old[i]
        if token.score < old_floor:
            continue
        node = nodes[token.node]
        between_words = token.node < task.tree.first_spoken
        start = cursor.frame if between_words else token.start
        for child in range(node.first_child - 1, node.end_child):  # its own loop comes first
            if child < node.first_child:
                target, score = token.node, token.score + n_frames * node.stay
            elif child < task.tree.first_spoken:  # the pause has a node for each frame
                target, score = max(WAITING, child + 1 - n_frames), token.score
            else:
                target, score = child, token.score + node.leave + nodes[child].enter
                if token.node == ROOT:
                    score += cursor.no_pause_log_prob
                if between_words and score <= best - beam:
                    break  # the hundreds of first nodes come in falling order
                score += (n_frames - 1) * nodes[child].stay
            score += scale * scores[nodes[target].state]
            if score <= best - beam:
                continue
            best = max(best, score)
            slot = _slot(new, slots, serial, target, token.history)
            origin = token.origin
            if slots[slot] < serial:
                if n_new == len(new):
                    return FULL
                slots[slot] = serial + n_new
                n_new += 1
            else:
                rival = new[slots[slot] - serial]
                if target == WAITING and abs(score - rival.score) < task.lattice_beam:
                    if cursor.n_arcs + 2 > len(arcs):
                        return FULL
                    origin = rival.origin = _join(cursor, arcs, origin, score, rival, n_frames)
                if score <= rival.score:
                    continue
            new[slots[slot] - serial] = token
            moved = new[slots[slot] - serial]
            moved.score, moved.node, moved.origin, moved.start = score, target, origin, start
    cursor.best = best
    return n_new


@lean_kernel
def _join(
    cursor: Record, arcs: Records, origin: int, score: float, rival: Record, n_frames: int
) -> int:
    """Record that two words, which ended at different times, lead into one pause."""
    joint, frame = cursor.n_lattice_nodes, cursor.frame + n_frames
    for source, forward in ((origin, score), (rival.origin, rival.score)):
        arc = arcs[cursor.n_arcs]
        arc.source, arc.target, arc.entry = source, joint, PAUSE_ARC
        arc.start = arc.end = frame
        arc.language, arc.forward, arc.loss = 0, forward, max(score, rival.score) - forward
        cursor.n_arcs += 1
    cursor.n_lattice_nodes += 1
    return int(joint)


@lean_kernel
def _end_words(task: Task, work: Workspace, n_moved: int) -> bool:
    """Send the tokens that may end a word, and then a sentence, to the root. False if full."""
    cursor, nodes, endings, arcs = work.cursor[0], task.tree.nodes, task.tree.endings, work.arcs
    tokens, slots = work.tokens[cursor.side], work.slots
    cursor.serial += len(tokens)
    cursor.n_tokens, first_arc = n_moved, cursor.n_arcs
    floor = cursor.best - min(task.word_beam, cursor.beam)

    for i in range(n_moved):
        token = tokens[i]
        node = nodes[token.node]
        if node.first_ending == node.end_ending or token.score < cursor.best - cursor.beam:
            continue
        for index in range(node.first_ending, node.end_ending):
            ending = endings[index]
            static, history = lookup(task.ngrams, token.history, ending.word)
            static += ending.lift
            language = with_cache(task.cache, token.before_last, token.last, ending.entry, static)
            score = token.score + node.leave + ending.log_prob + language
            if score > floor and not _reach_root(
                cursor, tokens, slots, arcs, token, ending.entry, history, language, score
            ):
                return False

    for i in range(n_moved, cursor.n_tokens):
        token, history = tokens[i], task.start_history
        language = lookup(task.ngrams, token.history, task.end_word)[0]
        score = token.score + language
        if token.history == history or score <= floor:
            continue
        if not _reach_root(
            cursor, tokens, slots, arcs, token, SENTENCE_END_ARC, history, language, score
        ):
            return False

    for index in range(first_arc, cursor.n_arcs):  # now that each root token's best path is known
        arc = arcs[index]
        winner = tokens[arc.target]
        arc.target, arc.loss = winner.origin, winner.score - arc.forward
    return True


@lean_kernel
def _reach_root(
    cursor: Record,
    tokens: Records,
    slots: Longs,
    arcs: Records,
    token: Record,
    entry: int,
    history: int,
    language: float,
    score: float,
) -> bool:
    """Add an arc to the lattice, with the index of the root's token as its target for now."""
    if cursor.n_tokens == len(tokens) or cursor.n_arcs == len(arcs):
        return False
    slot = _slot(tokens, slots, cursor.serial, ROOT, history)
    if slots[slot] < cursor.serial:
        slots[slot] = cursor.serial + cursor.n_tokens
        root = tokens[cursor.n_tokens]
        root.score, root.node, root.history = -np.inf, ROOT, history
        root.origin, root.start = cursor.n_lattice_nodes, cursor.frame
        cursor.n_tokens += 1
        cursor.n_lattice_nodes += 1
    root = tokens[slots[slot] - cursor.serial]
    if score >= root.score:
        root.score = score
        root.last, root.before_last = (entry, token.last) if entry >= 0 else (NO_WORD, NO_WORD)
    arc = arcs[cursor.n_arcs]
    arc.source, arc.target, arc.entry = token.origin, slots[slot] - cursor.serial, entry
    arc.start, arc.end, arc.language, arc.forward = token.start, cursor.frame, language, score
    cursor.n_arcs += 1
    return True
