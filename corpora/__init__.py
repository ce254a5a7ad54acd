"""Readers of the public corpora, and the project's own texts."""
