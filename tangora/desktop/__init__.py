"""Dictating into whichever program has the focus."""
