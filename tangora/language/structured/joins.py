"""A dependency tree as the constructor's moves, and back."""

from collections.abc import Sequence

import numpy as np

from tangora.language.structured.stack import DEPTH, HEAD_LEFT, HEAD_RIGHT, N_MOVES, NO_JOINS
from tangora.text.conllu import NO_HEAD


def joins_of(heads: Sequence[int]) -> list[int]:
    """The joins after each word that build a tree, each made as soon as it can be.

    Only neighbours can be joined. So where arcs cross, a phrase goes to the neighbour that holds
    its head, or that lies towards it.
    """
    last_dependents = {head: word for word, head in enumerate(heads)}
    joins = [NO_JOINS] * len(heads)
    stack: list[int] = []
    for word in range(len(heads)):
        stack = [*stack[1 - DEPTH :], word]
        while len(stack) > 1:
            left, right = stack[-2:]
            if left < heads[left] <= word:
                move, stack[-2:] = HEAD_RIGHT, [right]
            elif NO_HEAD < heads[right] < right and last_dependents.get(right, word) <= word:
                move, stack[-2:] = HEAD_LEFT, [left]
            else:
                break
            joins[word] = joins[word] * N_MOVES + move
    return joins


def heads_of(joins: Sequence[int]) -> list[int]:
    """Undo `joins_of`. Each phrase that is left on the stack is a root."""
    heads, stack = [NO_HEAD] * len(joins), []
    for word, number in enumerate(joins):
        stack.append(word)
        for digit in np.base_repr(number, N_MOVES).lstrip("0"):
            dependent = stack.pop(-1 if int(digit) == HEAD_LEFT else -2)
            heads[dependent] = stack[-1]
    return heads
