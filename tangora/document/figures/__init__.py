"""Figures, codes and addresses as a noisy channel.

A writer picks a kind of figure to suit the sentence, picks a value, and says it in one of several
ways. The grammar (`amounts`, `clock`, `dates`, `codes`, `letters` and `web`) lists every reading
of a span with P(value, words | kind), `tangora.document.slots` gives P(kind | context), and
`choosing` finds the likeliest way through them, and its rivals.

The grammar's log probabilities are estimates, since no corpus pairs figures with how they were
said.
"""
