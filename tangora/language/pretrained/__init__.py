"""Causal models from Hugging Face, as models of spoken tokens.

`model` has `writing` turn tokens into text, and `pieces` cut that text up and score it.
"""
