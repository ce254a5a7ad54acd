"""A second opinion on the search's lattice, from a language model or from Whisper's decoder.

Only the scores of the lattice's arcs change. So the sound keeps its say, and no word can be chosen
that the search did not hear.
"""
