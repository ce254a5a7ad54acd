"""Recordings: reading them, and pairing them with their texts."""
