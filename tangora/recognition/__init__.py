"""The whole recognizer: recordings in, words and letters out."""
