"""Sound that arrives as bytes, a few at a time: bare PCM, or WAV from a pipe."""

import io
import math
import re
import struct
from collections.abc import Callable, Iterator

import soundfile

from tangora.arrays import Floats
from tangora.audio.converting import SAMPLE_RATE, Converter
from tangora.audio.mpeg import FEWEST_FRAMES_BYTES, is_adts, is_mpeg, may_begin_frame
from tangora.errors import CutOffError, TangoraError

Read = Callable[[int], bytes]

READ_BYTES = 1 << 15

# libsndfile's name for each WAV format tag and sample width in bytes.
_ENCODINGS = {
    (1, 1): "PCM_U8",
    (1, 2): "PCM_16",
    (1, 3): "PCM_24",
    (1, 4): "PCM_32",
    (3, 4): "FLOAT",
    (3, 8): "DOUBLE",
    (6, 1): "ALAW",
    (7, 1): "ULAW",
}
_EXTENSIBLE = 0xFFFE
_WAV = (b"RIFF", b"RF64")
_OTHER_FORMATS = re.compile(
    rb"OggS|fLaC|ID3|FORM|caff|\.snd|RIFX|NIST_1A|#!AMR|\x1a\x45\xdf\xa3|\x30\x26\xb2\x75"
    rb"|....ftyp(?!hei|mif1|avif)|FLV\x01|wvpk|riff\x2e\x91|\0\0\x01\xba[\x21\x44]",
    re.DOTALL,
)
_MOST_CHANNELS = 64
_MOST_HEADER_BYTES = 1 << 24
# A recorder that cannot know the length writes 0, or a number near 2 or 4 GB.
UNKNOWN_LENGTH = 0x7FFF_0000


class PcmDecoder:
    """Bytes to 16 kHz mono samples. A chunk may end in the middle of a sample."""

    def __init__(self, rate: int, n_channels: int = 1, tag: int = 1, width: int = 2) -> None:
        if (tag, width) not in _ENCODINGS:
            raise TangoraError("this WAV is compressed; give PCM, or use `tangora transcribe`")
        if not 1 <= n_channels <= _MOST_CHANNELS:
            raise TangoraError(f"sound has 1 to {_MOST_CHANNELS} channels, not {n_channels}")
        self._converter = Converter(rate)
        self._layout = {
            "samplerate": rate,
            "channels": n_channels,
            "format": "RAW",
            "subtype": _ENCODINGS[tag, width],
            "endian": "LITTLE",
        }
        self._frame_bytes = n_channels * width
        self._held = b""

    def push(self, data: bytes) -> Floats:
        data = self._held + data
        n_whole = len(data) - len(data) % self._frame_bytes
        self._held = data[n_whole:]
        content = io.BytesIO(data[:n_whole])
        block, _ = soundfile.read(content, dtype="float32", always_2d=True, **self._layout)
        return self._converter.push(block)

    def finish(self) -> Floats:
        return self._converter.finish()


def has_sound_header(head: bytes) -> bool:
    """Whether a file's first 12 bytes are those of a usual format."""
    return (head.startswith(_WAV) and head.endswith(b"WAVE")) or bool(_OTHER_FORMATS.match(head))


def stream_bytes(read: Read, rate: int = SAMPLE_RATE, n_channels: int = 1) -> Iterator[Floats]:
    """The samples of a WAV stream or, with no header, of 16-bit little-endian PCM.

    libsndfile could read the WAV, but it waits for whole blocks, and stops at a length of 0.
    """
    data = _exactly(read, 12)
    if may_begin_frame(data):
        data += _exactly(read, FEWEST_FRAMES_BYTES)
    if _OTHER_FORMATS.match(data) or is_mpeg(io.BytesIO(data), 0) or is_adts(data):
        raise TangoraError("the input is neither WAV nor PCM; for a file, use `tangora transcribe`")
    if data.startswith(_WAV):
        (decoder, left), data = _wav_header(read), b""
    else:
        decoder, left = PcmDecoder(rate, n_channels), math.inf
    yield decoder.push(data)
    while left > 0 and (data := read(int(min(left, READ_BYTES)))):
        left -= len(data)
        yield decoder.push(data)
    yield decoder.finish()
    if 0 < left < math.inf:
        raise CutOffError


def _wav_header(read: Read) -> tuple[PcmDecoder, float]:
    """Read up to the first sample, and tell how many bytes of them there are."""
    decoder = None
    while len(head := _exactly(read, 8)) == 8:
        name, size = struct.unpack("<4sI", head)
        if name == b"data" and decoder:
            return decoder, size if 0 < size < UNKNOWN_LENGTH else math.inf
        if name == b"data" or size > _MOST_HEADER_BYTES:
            break
        body = _exactly(read, size + size % 2)
        if name == b"fmt " and len(body) >= 16:
            tag, n_channels, rate, _, _, n_bits = struct.unpack_from("<HHIIHH", body)
            if tag == _EXTENSIBLE:
                tag = int.from_bytes(body[24:26], "little")
            decoder = PcmDecoder(rate, n_channels, tag, math.ceil(n_bits / 8))
    raise TangoraError("the input's WAV header is damaged or cut off")


def _exactly(read: Read, n_bytes: int) -> bytes:
    """That many bytes, unless the stream ends first."""
    data = bytearray()
    while len(data) < n_bytes and (more := read(n_bytes - len(data))):
        data += more
    return bytes(data)
