"""The errors that users can cause and mend."""


class TangoraError(Exception):
    """Bad input. The message is one line that names the file, if any, and the cause."""


class AlignmentError(TangoraError):
    """No path through a text's HMM fits the recording."""
