"""The errors that users can cause and mend."""


class TangoraError(Exception):
    """Bad input. The message is one line that names the file, if any, and the cause."""


class CutOffError(TangoraError):
    """A decoder has given all the sound that is there, and there should have been more."""


class EnrolmentError(TangoraError):
    """The recordings give no model worth keeping, so trying again with them is no use."""


class AlignmentError(TangoraError):
    """No path through a text's HMM fits the recording."""
