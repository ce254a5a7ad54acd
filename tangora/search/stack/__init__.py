"""The stack search on forward probabilities, for speech with a pause after each word."""
