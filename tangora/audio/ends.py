"""Where one recording ends in a file that may go on with another."""

import re
from collections.abc import Iterator
from functools import reduce
from itertools import islice, takewhile

from tangora.audio.spans import Span, read_at, search

_LARGEST_FLAC_FRAME = 1 << 18
_MOST_LOOKALIKES = 8  # of a frame's header, which sound has by chance less than once a file
_CRC_16 = [
    reduce(lambda crc, _: crc << 1 ^ (0x18005 if crc & 0x8000 else 0), range(8), byte << 8)
    for byte in range(256)
]


def stated_end(span: Span) -> int | None:
    """By the header of an RF64, AU, CAF or NIST file."""
    head = read_at(span.file, span.start, 1024)
    if head.startswith(b"RF64"):
        size = int.from_bytes(head[20:28], "little")
        return span.start + 8 + size + size % 2
    if head.startswith(b".snd"):
        return span.start + int.from_bytes(head[4:8]) + int.from_bytes(head[8:12])
    if head.startswith(b"caff"):
        end = span.start + 8
        while end < span.end and (chunk := read_at(span.file, end, 12))[:4].isalpha():
            end += 12 + int.from_bytes(chunk[4:])
            if chunk.startswith(b"data"):
                return end
    if sphere := re.match(rb"NIST_1A\n +(\d{1,9})", head):
        size = 1
        for name in b"sample_count", b"channel_count", b"sample_n_bytes":
            found = re.search(name + rb" -\w+ (\d{1,15})", head)
            size *= int(found[1]) if found else 0
        return span.start + int(sphere[1]) + size
    return None


def flac_ends(span: Span) -> Iterator[int]:
    """Each place where the last frame may end. FLAC counts samples, and nowhere bytes.

    So that frame is found by its number, and its end by the checksum that closes it.
    """
    info = read_at(span.file, span.start + 8, 18)
    block_size, largest = int.from_bytes(info[2:4]), int.from_bytes(info[7:10])
    n_samples = int.from_bytes(info[13:]) % (1 << 36)
    if not block_size or not 0 <= (last := (n_samples - 1) // block_size) <= 0x10FFFF:
        return
    header = rb"\xff\xf8.." + re.escape(chr(last).encode(errors="surrogatepass"))
    starts = takewhile(lambda at: at < span.end, search(span.file, header, span.start))
    for start in islice(starts, _MOST_LOOKALIKES):
        crc = 0
        frame = read_at(span.file, start, min(_LARGEST_FLAC_FRAME, span.end - start))
        for end, byte in enumerate(frame[: largest or None], start + 1):
            if not (crc := (crc & 0xFF) << 8 ^ _CRC_16[crc >> 8 ^ byte]):
                yield end
