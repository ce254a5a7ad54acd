"""The inner loop of the search: token passing on the prefix tree, a step at a time.

A token is the best path so far to one node of the tree with one state of the language model. Paths
that meet there have the same future, so only the better goes on. Where they meet between words,
both are written to the lattice.

Whether a move survives is a coin toss to the processor, so the busiest loops do not branch on it:
they write every move, and count only the good ones. Indexes are unsigned, which spares numba's test
of each for a minus sign.
"""

from typing import NamedTuple

import numpy as np

from tangora.arrays import Floats, Ints, Record, Records
from tangora.compiled import choose, hashed, inline_kernel, lean_kernel
from tangora.language.cache import NO_WORD, CacheTable
from tangora.language.counting.table import NgramTable, lookup
from tangora.search.lattice import PAUSE_ARC, SENTENCE_END_ARC
from tangora.search.lookahead import Memo, look_ahead, pair_key
from tangora.search.prediction import predict
from tangora.search.successors import NATS_PER_COST
from tangora.search.tree import ROOT, WAITING, PrefixTree

TOKEN = np.dtype([
    ("score", np.float64),
    ("origin", np.int64),  # the lattice node that the path last passed
    ("node", np.uint32),
    ("history", np.int32),  # the language model's state
    ("start", np.int32),  # the first frame of the word that it is in
    ("last", np.int32),  # the two entries before that word, for the cache
    ("before_last", np.int32),
    ("paid", np.float32),  # the look-ahead that its score includes
    ("outlook", np.float32),  # what foresight adds to its score, for pruning
], align=True)  # fmt: skip
MOVE = np.dtype([
    ("score", np.float64),
    ("token", np.uint32),
    ("node", np.uint32),
    ("paid", np.float32),
    ("outlook", np.float32),
], align=True)  # fmt: skip
SLOT = np.dtype([("key", np.int64), ("token", np.int64)], align=True)
CURSOR = np.dtype([
    ("frame", np.int64),
    ("side", np.int64),  # which of the two arrays of tokens is live
    ("n_tokens", np.int64),
    ("n_arcs", np.int64),
    ("n_lattice_nodes", np.int64),
    ("serial", np.int64),  # see `_claim`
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
    word_log_prob: float
    foresight: float
    beam: float
    word_beam: float
    lattice_beam: float
    most_tokens: int


class Workspace(NamedTuple):
    """`tokens[side]` are the live ones. The number of `slots` is a power of 2."""

    cursor: Records
    tokens: Records
    moves: Records
    slots: Records
    arcs: Records
    onsets: Floats  # how well each child of the root fits this step


@lean_kernel
def advance(task: Task, work: Workspace, memo: Memo, scores: Floats, lengths: Ints) -> int:
    """Take steps until an array is full, and return how many. A step is taken whole or not."""
    cursor = work.cursor[0]
    for step in range(len(scores)):
        n_tokens, n_arcs, best = cursor.n_tokens, cursor.n_arcs, cursor.best
        frame, side = cursor.frame, cursor.side
        n_moves = _list_moves(task, work, memo, scores[step], lengths[step])
        n_moved = FULL if n_moves == FULL else _make_moves(task, work, n_moves, lengths[step])
        cursor.frame, cursor.side = frame + lengths[step], 1 - side
        if n_moved == FULL or not _end_words(task, work, n_moved):
            cursor.n_tokens, cursor.n_arcs, cursor.best = n_tokens, n_arcs, best
            cursor.frame, cursor.side = frame, side
            return step
        excess = np.log(cursor.n_tokens / task.most_tokens)
        cursor.beam = min(max(cursor.beam - _NATS_PER_EXCESS * excess, task.beam / 2), task.beam)
    return len(scores)


@lean_kernel
def _list_moves(task: Task, work: Workspace, memo: Memo, scores: Floats, n_frames: int) -> int:
    """List the ways in which each token can stay or go on within the beam. Return how many."""
    cursor, moves, onsets, tree = work.cursor[0], work.moves, work.onsets, task.tree
    tokens, nodes, stay = work.tokens[cursor.side], tree.nodes, tree.stay
    scale, foresight = np.float32(task.acoustic_scale), np.float32(task.foresight)
    keen_scale, old_floor = scale + foresight * scale, cursor.best - cursor.beam

    best = best_onset = -np.inf  # the best token that stays is close to the best of all
    for token in tokens[: cursor.n_tokens]:
        state = nodes[token.node].state
        promise = token.score + n_frames * stay[state] + keen_scale * scores[state]
        if promise > best and token.score + token.outlook >= old_floor:
            best = promise
    for number, onset in enumerate(nodes[nodes[ROOT].first_child :][: nodes[ROOT].n_children]):
        onsets[number] = keen_scale * scores[onset.state]
        best_onset = max(best_onset, onsets[number])
    floor, n_moves = best - cursor.beam, 0

    def offer(n_moves: int, token: int, node: int, score: float, paid: float) -> int:
        heard, move = scale * scores[nodes[node].state], moves[np.uint32(n_moves)]
        move.token, move.node, move.paid = token, node, paid
        move.score, move.outlook = score + heard, foresight * heard
        return n_moves + int(score + heard + foresight * heard > floor)

    for i in range(cursor.n_tokens):
        token = tokens[i]
        node, score, paid = nodes[token.node], token.score, token.paid
        if score + token.outlook < old_floor:
            continue
        if n_moves + node.n_children + 2 > len(moves):
            return FULL
        is_spoken = token.node >= tree.first_spoken
        if is_spoken:
            n_moves = offer(n_moves, i, token.node, score + n_frames * stay[node.state], paid)
            score += tree.leave[node.state]
        else:
            pause = tree.first_spoken if token.node == ROOT else token.node
            n_moves = offer(n_moves, i, max(pause - n_frames, WAITING), score, paid)
            score += cursor.no_pause_log_prob if token.node == ROOT else 0.0
            if score + best_onset <= floor:
                continue

        if is_spoken and node.n_children == 1 and node.n_endings == 0:
            staying = (n_frames - 1) * stay[nodes[node.first_child].state]
            n_moves = offer(n_moves, i, node.first_child, score + staying, paid)
        elif node.n_children:
            # Look-ahead is dear, and can only lower a path. So first, does any child fit the sound?
            if is_spoken and score + keen_scale * _best_child(nodes, node, scores) <= floor:
                continue
            fork = token.node if is_spoken else ROOT
            place = look_ahead(nodes, task.ngrams, memo, token.history, fork)
            least = np.float32(floor - score + paid)
            for number, cost in enumerate(memo.costs[place : place + node.n_children]):
                if not is_spoken and onsets[number] - np.float32(NATS_PER_COST) * cost < least:
                    continue  # as nearly all of the root's hundreds do
                child, due = node.first_child + number, -NATS_PER_COST * cost
                staying = (n_frames - 1) * stay[nodes[child].state]
                n_moves = offer(n_moves, i, child, score - paid + due + staying, due)
    return n_moves


@inline_kernel
def _best_child(nodes: Records, node: Record, scores: Floats) -> float:
    best = np.float32(-np.inf)
    for child in range(node.first_child, node.first_child + node.n_children):
        best = max(best, scores[nodes[np.uint32(child)].state])
    return float(best)


@lean_kernel
def _make_moves(task: Task, work: Workspace, n_moves: int, n_frames: int) -> int:
    """Keep the best move to each node and history, and return how many tokens that makes."""
    cursor, arcs, first_spoken = work.cursor[0], work.arcs, task.tree.first_spoken
    old, new = work.tokens[cursor.side], work.tokens[1 - cursor.side]
    cursor.serial += len(new)
    serial, frame, n_new, best = cursor.serial, cursor.frame, 0, -np.inf
    slots = work.slots
    while len(slots) > 8 * n_moves + 1:  # so that those in use stay in the nearest cache
        slots = slots[: len(slots) >> 1]
    for i in range(n_moves):
        move = work.moves[i]
        token = old[move.token]
        place = _claim(slots, serial, move.node, token.history, n_new)
        is_new, rival, origin = place == n_new, new[place], token.origin
        n_new += is_new
        if (
            move.node == WAITING
            and not is_new
            and abs(move.score - rival.score) < task.lattice_beam
        ):
            if cursor.n_arcs + 2 > len(arcs):
                return FULL
            origin = rival.origin = _join(cursor, arcs, origin, move.score, rival, n_frames)
        # A move that loses is written beyond the last token, where nothing reads it.
        place = np.uint32(choose(move.score > rival.score, place, choose(is_new, place, n_new)))
        new[place] = token
        moved = new[place]
        moved.score, moved.node, moved.origin = move.score, move.node, origin
        moved.paid, moved.outlook = move.paid, move.outlook
        moved.start = choose(token.node < first_spoken, frame, token.start)
        best = max(best, move.score + move.outlook)
    cursor.best = best
    return n_new


@inline_kernel
def _claim(slots: Records, serial: int, node: int, history: int, free: int) -> np.uint32:
    """The index of the token with this node and history. If there is none, it is to be `free`.

    A slot holds `serial` plus an index. Raising the serial frees them all at no cost.
    """
    key = pair_key(history, node)
    place = hashed(key, len(slots))
    while min(slots[place].token - serial + 1, slots[place].key ^ key) > 0:
        place = np.uint32(place + 1 & len(slots) - 1)
    slot = slots[place]
    slot.key, slot.token = key, choose(slot.token < serial, serial + free, slot.token)
    return np.uint32(slot.token - serial)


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
    floor, cache, leader = cursor.best - min(task.word_beam, cursor.beam), task.cache, -1

    for i in range(n_moved):
        token = tokens[i]
        node, promise = nodes[token.node], token.score + token.outlook
        if (node.n_endings == 0) | (promise < cursor.best - cursor.beam):
            continue
        if promise == cursor.best and node.n_children == 0:
            leader = i
        ended = token.score - token.paid + task.tree.leave[node.state] + task.word_log_prob
        is_behind = ended + token.paid + token.outlook <= floor
        for ending in endings[node.first_ending : node.first_ending + node.n_endings]:
            entry, past = ending.entry, (token.history, token.before_last, token.last)
            if is_behind and not (cache.word_counts[entry] or cache.hinted[entry]):
                continue  # only the cache can make a word cheaper than look-ahead said
            language, history = predict(task.ngrams, cache, *past, ending.word, entry, ending.lift)
            if ended + language + token.outlook > floor and not _reach_root(
                cursor, tokens, slots, arcs, token, entry, history, language, ended
            ):
                return False

    if leader >= 0 and cursor.n_arcs == first_arc:
        # A dead end: the best path can go no further, and its word costs far more than look-ahead
        # said. Its rivals are gone, so it ends the word for what it has paid.
        token = tokens[leader]
        ending, ended = endings[nodes[token.node].end_below - 1], token.score - token.paid
        history, language = lookup(task.ngrams, token.history, ending.word)[1], float(token.paid)
        if not _reach_root(
            cursor, tokens, slots, arcs, token, ending.entry, history, language, ended
        ):
            return False

    for i in range(n_moved, cursor.n_tokens):
        token, history = tokens[i], task.start_history
        language = lookup(task.ngrams, token.history, task.end_word)[0]
        if token.history == history or token.score + language + token.outlook <= floor:
            continue
        if not _reach_root(
            cursor, tokens, slots, arcs, token, SENTENCE_END_ARC, history, language, token.score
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
    slots: Records,
    arcs: Records,
    token: Record,
    entry: int,
    history: int,
    language: float,
    score_before: float,
) -> bool:
    """Add an arc to the lattice, with the index of the root's token as its target for now."""
    if cursor.n_tokens == len(tokens) or cursor.n_arcs == len(arcs):
        return False
    place = _claim(slots, cursor.serial, ROOT, history, cursor.n_tokens)
    root, score = tokens[place], score_before + language
    if place == cursor.n_tokens:
        root.score, root.node, root.history, root.paid = -np.inf, ROOT, history, 0
        root.origin, root.start = cursor.n_lattice_nodes, cursor.frame
        cursor.n_tokens += 1
        cursor.n_lattice_nodes += 1
    if score >= root.score:
        root.score, root.outlook = score, token.outlook
        root.last, root.before_last = (entry, token.last) if entry >= 0 else (NO_WORD, NO_WORD)
    arc = arcs[cursor.n_arcs]
    arc.source, arc.target, arc.entry = token.origin, place, entry
    arc.start, arc.end, arc.language, arc.forward = token.start, cursor.frame, language, score
    cursor.n_arcs += 1
    return True
