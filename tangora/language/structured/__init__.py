"""Chelba and Jelinek's structured language model (1998).

A parser reads from left to right, and keeps a stack of the phrases that are not yet part of a
larger one. Their headwords are *exposed*: after "the contract that we signed in May" the next word
is predicted from "contract", where a trigram sees "in May". For each word, three parts take turns:

- the predictor gives the word, from the exposed heads;
- the tagger gives its part of speech;
- the constructor joins the top two phrases, any number of times, and then passes.

`stack` has those moves, `tables` the probabilities of the three parts, `parsing` the beam of
partial parses, and `model` the language model. `joins`, `training` and `counting` estimate it
from trees.
"""
