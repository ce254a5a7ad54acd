"""Spoken words -> a finished letter."""
