"""What libsndfile cannot read: a phone's m4a, a browser's WebM, some CAF. PyAV is an extra."""

from collections.abc import Iterator
from typing import BinaryIO

from tangora.arrays import Floats
from tangora.errors import CutOffError, TangoraError

# The stated length takes in the codec's padding.
_SLACK_SECONDS = 0.5
_NEEDING_PYAV = {"mp4": "m4a", "matroska": "WebM", "caf": "a CAF that is cut off or compressed"}
_NO_INDEX = (
    "the index of this m4a is missing or damaged, as when a recording or a copy is cut short, and "
    "its sound cannot be decoded without that; copy it again, or reopen it in the app that made it"
)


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
            f"{_NEEDING_PYAV[container]} needs PyAV; "
            "in tangora's folder, run: pip install '.[media]'"
        ) from None
    seconds = 0.0
    try:
        # Left to guess the format, FFmpeg would also obey playlists, which name other files.
        # With "ignidx" it reads fragments as they come, and not all their headers first.
        with av.open(file, "r", format=container, options={"fflags": "ignidx"}) as opened:
            if not opened.streams.audio:
                raise TangoraError("it has no sound track, or is cut off before that is listed")
            to_floats = av.AudioResampler("fltp")
            for frame in opened.decode(audio=0):
                for floats in to_floats.resample(frame):
                    seconds += floats.samples / floats.sample_rate
                    yield floats.sample_rate, floats.to_ndarray().T.astype("f4", copy=False)
            # The file's length is the sound's only if it holds nothing else.
            stated = (opened.duration or 0) / av.time_base if len(opened.streams) == 1 else 0
            track = opened.streams.audio[0]
            if container == "caf" and track.codec_context.name.startswith("pcm"):
                # Here FFmpeg's duration is of the bytes that it found.
                stated = track.frames / track.codec_context.sample_rate
    except (av.FFmpegError, ValueError) as error:
        if seconds:
            raise CutOffError from None
        if container == "mp4":
            raise TangoraError(_NO_INDEX) from None
        cause = getattr(error, "strerror", error)
        raise TangoraError(f"not readable as audio, and perhaps cut off: {cause}") from None
    if seconds < stated - _SLACK_SECONDS:
        raise CutOffError
