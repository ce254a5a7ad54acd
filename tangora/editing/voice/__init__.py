"""Editing by voice: the same for the page, for `dictate` and for a recorded file."""
