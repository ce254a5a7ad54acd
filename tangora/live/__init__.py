"""Dictation as it happens: words that become final, and the text that they make."""
