"""A phone's m4a and a browser's WebM, which libsndfile cannot read. PyAV is an extra."""

from collections.abc import Iterator
from typing import BinaryIO

from tangora.arrays import Floats
from tangora.errors import CutOffError, TangoraError

# The stated length takes in the codec's padding.
_SLACK_SECONDS = 0.5


def container_of(head: bytes) -> str | None:
    """FFmpeg's name for the container that begins with these 8 bytes, if it is one of ours."""
    if head[4:8] == b"ftyp":
        return "mp4"
    return "matroska" if head.startswith(b"\x1a\x45\xdf\xa3") else None


def decode_container(file: BinaryIO, container: str) -> Iterator[tuple[int, Floats]]:
    """Each block of the first sound track, of shape (frames, channels), after its rate."""
    try:
        import av
    except ImportError:
        raise TangoraError(
            "m4a and WebM need PyAV; in tangora's folder, run: pip install '.[media]'"
        ) from None
    seconds = 0.0
    try:
        # Left to guess the format, FFmpeg would also obey playlists, which name other files.
        with av.open(file, "r", format=container) as opened:
            if not opened.streams.audio:
                raise TangoraError("it has no sound track")
            to_floats = av.AudioResampler("fltp")
            for frame in opened.decode(audio=0):
                for floats in to_floats.resample(frame):
                    seconds += floats.samples / floats.sample_rate
                    yield floats.sample_rate, floats.to_ndarray().T.astype("f4", copy=False)
            # The file's length is the sound's only if it holds nothing else.
            stated = (opened.duration or 0) / av.time_base if len(opened.streams) == 1 else 0
    except (av.FFmpegError, ValueError) as error:
        if seconds:
            raise CutOffError from None
        cause = getattr(error, "strerror", error)
        raise TangoraError(f"not readable as audio, and perhaps cut off: {cause}") from None
    if seconds < stated - _SLACK_SECONDS:
        raise CutOffError
