"""A second opinion on the search's lattice, from a language model that sees more than it could.

Only the language scores of the lattice's arcs change. So the sound keeps its say, and no word can
be chosen that the search did not hear.
"""
