"""A letter as a document: a selection, edits and their inverses, for keyboard and voice alike."""
