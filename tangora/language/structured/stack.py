"""A partial parse, as the stack of its exposed heads; and the moves that build a tree."""

from tangora.arrays import Ints
from tangora.compiled import lean_kernel

# A stack is a flat array of heads, the top one first. A head is these three numbers. Its mark
# stands in for a phrase's label, which a dependency tree lacks: it is the tag of the dependent
# that was joined last, and on which side. So "in May" differs from "May".
WORD, TAG, MARK, HEAD_SIZE = range(4)
# Beneath the sentence's own heads, all three are 0. So no word or tag has that number.
EMPTY = 0
# What is pushed deeper than this is forgotten. Parses that then look alike can merge.
DEPTH = 10

# The constructor's moves. The two that join say which of the top two phrases gives the head.
PASS, HEAD_LEFT, HEAD_RIGHT, N_MOVES = range(4)
# The joins after one word are the digits of one number, the first of them the highest.
NO_JOINS = 0


@lean_kernel
def push(stack: Ints, word: int, tag: int) -> None:
    for i in range(len(stack) - 1, HEAD_SIZE - 1, -1):
        stack[i] = stack[i - HEAD_SIZE]
    stack[WORD], stack[TAG], stack[MARK] = word, tag, EMPTY


@lean_kernel
def can_join(stack: Ints) -> bool:
    return bool(stack[HEAD_SIZE + WORD] != EMPTY)


@lean_kernel
def join(stack: Ints, move: int) -> None:
    if move == HEAD_RIGHT:
        stack[MARK] = 2 * stack[HEAD_SIZE + TAG]
    else:
        stack[MARK] = 2 * stack[TAG] + 1
        stack[WORD], stack[TAG] = stack[HEAD_SIZE + WORD], stack[HEAD_SIZE + TAG]
    for i in range(HEAD_SIZE, len(stack)):
        stack[i] = stack[i + HEAD_SIZE] if i + HEAD_SIZE < len(stack) else EMPTY
