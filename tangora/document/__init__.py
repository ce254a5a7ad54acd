"""Spoken words -> a finished letter -> a file.

`formatter` runs the stages in order: `reading` tells commands from words, `sentences` supplies
unspoken stops, `cleaning` drops slips, `names`, `numbers`, `streets`, `short_forms` and
`spelling` choose written forms, and `layout` spaces them.
`writers` then saves the `Letter`.
"""
