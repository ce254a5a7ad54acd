"""What libsndfile cannot read: m4a, WebM, AAC, WMA, AMR, the sound of a video. PyAV is an extra."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from tangora.arrays import Floats
from tangora.errors import CutOffError, TangoraError

if TYPE_CHECKING:
    from av.audio.stream import AudioStream
    from av.container import InputContainer

_OPTIONS = {
    # A playlist names other files and addresses, and no such protocol can open them.
    "protocol_whitelist": "none",
    # Fragments are read as they come, and not all their headers first.
    "fflags": "ignidx",
}
# These have no header, and FFmpeg finds them in text and in other files that repeat themselves.
_GUESSED = {"amrnb", "amrwb"}
# The length of any other is an estimate. A stated one takes in the codec's padding.
_STATING_LENGTH = {"ape", "asf", "caf", "flac", "flv", "matroska", "mov", "wv"}
_SLACK_SECONDS = 0.5
_TIMESTAMPED = {"asf", "avi", "flv", "matroska", "mov", "mpeg", "mpegts"}
# The clocks of these start at 0 when they are played; a broadcast's may stand anywhere.
_STARTING_AT_ZERO = {"matroska", "mov"}
# A smaller step in the timestamps is jitter, and a larger one is a new clock.
_SHORTEST_GAP_SECONDS, _LONGEST_GAP_SECONDS = 0.2, 3600
_NO_INDEX = (
    "the index of this m4a is missing or damaged, as when a recording or a copy is cut short, and "
    "its sound cannot be decoded without that; copy it again, or reopen it in the app that made it"
)
_NO_PYAV = (
    "not readable as audio: it is no whole WAV, FLAC, MP3, Ogg or AIFF, and other formats need "
    "PyAV; in tangora's folder, run: pip install '.[media]'"
)


def decode_container(file: BinaryIO, warn: Callable[[str], None]) -> Iterator[tuple[int, Floats]]:
    """Each block of the sound that a player would play, (frames, channels), after its rate."""
    try:
        import av
    except ImportError:
        raise TangoraError(_NO_PYAV) from None
    is_mp4, has_begun = file.read(8)[4:] == b"ftyp", False
    file.seek(0)
    try:
        with av.open(file, "r", options=_OPTIONS) as opened:
            if opened.format.name in _GUESSED:
                raise ValueError("its format is not known")
            for block in _played(opened, _default_track(opened, warn)):
                has_begun = True
                yield block
    except (av.FFmpegError, ValueError) as error:
        if has_begun:
            raise CutOffError from None
        if is_mp4:
            raise TangoraError(_NO_INDEX) from None
        cause = getattr(error, "strerror", error)
        raise TangoraError(f"not readable as audio, and perhaps cut off: {cause}") from None


def _default_track(opened: "InputContainer", warn: Callable[[str], None]) -> "AudioStream":
    tracks = opened.streams.audio
    if not tracks:
        raise TangoraError("it has no sound track, or is cut off before that is listed")
    if not (usable := [track for track in tracks if track.codec_context]):
        raise TangoraError("not readable as audio: PyAV has no decoder for its sound")
    chosen = max(usable, key=lambda track: bool(track.disposition & track.disposition.default))
    if len(usable) > 1:
        warn(f"of its {len(tracks)} sound tracks, number {tracks.index(chosen) + 1} was read")
    return chosen


def _played(opened: "InputContainer", track: "AudioStream") -> Iterator[tuple[int, Floats]]:
    """Silence stands where the track has not begun, has a gap or is damaged, so times hold."""
    import av

    kind = opened.format.name.partition(",")[0]
    origin = (opened.start_time or 0) / av.time_base
    if kind in _STARTING_AT_ZERO and origin < _LONGEST_GAP_SECONDS:
        origin = 0
    seconds = latest = 0.0
    is_damaged, layout = False, None
    for packet in opened.demux():
        if packet.pts is not None and packet.time_base:
            latest = max(latest, float((packet.pts + (packet.duration or 0)) * packet.time_base))
        if packet.stream_index != track.index:
            continue
        try:
            frames = track.decode(packet)
        except av.FFmpegError:
            is_damaged = True
            continue
        for frame in frames:
            rate = frame.sample_rate
            time = frame.time if kind in _TIMESTAMPED else None
            gap = 0 if time is None else time - origin - seconds
            if abs(gap) >= _LONGEST_GAP_SECONDS or gap < -_SHORTEST_GAP_SECONDS:
                origin += gap
            elif gap > (_SHORTEST_GAP_SECONDS if seconds else 0):
                for left in range(round(gap * rate), 0, -rate):
                    yield rate, np.zeros((min(left, rate), frame.layout.nb_channels), np.float32)
                seconds += gap
            if layout != (layout := (rate, frame.format.name, frame.layout.name)):
                to_floats = av.AudioResampler("flt")
            for floats in to_floats.resample(frame):
                seconds += floats.samples / rate
                yield rate, floats.to_ndarray().reshape(floats.samples, -1).astype("f4", copy=False)
    if is_damaged and not seconds:
        raise ValueError("none of its sound can be decoded")
    if is_damaged or max(seconds, latest) < _stated_seconds(opened, track, kind) - _SLACK_SECONDS:
        raise CutOffError


def _stated_seconds(opened: "InputContainer", track: "AudioStream", kind: str) -> float:
    if kind == "caf" and track.codec_context.name.startswith("pcm"):
        # Here FFmpeg's duration is of the bytes that it found.
        return track.frames / track.codec_context.sample_rate
    return (opened.duration or 0) / 1e6 if kind in _STATING_LENGTH else 0
