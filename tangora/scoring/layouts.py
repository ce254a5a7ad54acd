"""The layouts in which speech toolkits keep many named transcripts in one file.

They have no agreed suffixes, so they are known by their lines.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from pathlib import Path

from tangora.errors import TangoraError

# A line's number and text; and a transcript's name, text and speaker.
_Lines = Sequence[tuple[int, str]]
Named = tuple[str, str, str]

_TIME = r"\d+(?:\.\d+)?"
# Sphinx writes a score after the name.
_TRN = re.compile(r"(?P<text>.*)\((?P<name>[^()\s]+)(?: -\d+)?\)")
_CTM = re.compile(
    rf"(?P<name>\S+)\s+(?P<channel>\S{{1,2}})\s+(?P<start>\d+\.\d+)\s+{_TIME}\s+(?P<text>\S+)"
    r"(?:\s+(?:-?[\d.]+|NA)\b.*)?(?P<speaker>)"
)
_STM = re.compile(
    rf"(?P<name>\S+)\s+(?P<channel>\S{{1,2}})\s+(?P<speaker>\S+)\s+(?P<start>{_TIME})\s+\d+\.\d+"
    r"(?:\s+<\S*>)?(?P<text>\s.*|)"
)
_KALDI = re.compile(r"(?P<name>[^\s|]+)(?:.*\||\s*)(?P<text>.*)")
# A sentence may begin with "1st", "10am" or "B12", but hardly with "utt1" or "19-198-0001".
_FIGURE = re.compile(
    r"[1-9]\d*(?:[.:/-]\d+)?(?:-?[A-Za-z]+)*|\d\d?[./-]\d\d?[./-]\d+|\d{4}-\d\d-\d\d"
)
_NAME = re.compile(r"(?=.*[\d_])\w(?:[\w./+-]*\w)?")
_SURE_NAME = re.compile(r"[a-z]{3,}\d|.*(?:_|\d{3})")
_NO_WORDS = {"@", "<s>", "</s>"}


class TranscriptLayout(Enum):
    PLAIN = "plain text"
    TRN = "NIST's trn"
    CTM = "NIST's ctm"
    STM = "NIST's stm"
    KALDI = "Kaldi's text"


def numbered_lines(text: str) -> _Lines:
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    return [(number, line) for number, line in lines if line and not line.startswith(";;")]


def layout_of(lines: _Lines, name: Path) -> TranscriptLayout:
    """Most lines decide, so that a faulty one is named and does not turn the rest into prose."""
    if (suffix := name.suffix[1:].upper()) in ("TRN", "CTM", "STM"):
        return TranscriptLayout[suffix]

    def mostly(fits: Callable[[str], object]) -> bool:
        return 2 * sum(bool(fits(line)) for _, line in lines) > len(lines)

    def is_name(word: str) -> bool:
        is_code = _NAME.fullmatch(word) and not _FIGURE.fullmatch(word)
        return bool(is_code and (len(lines) > 1 or _SURE_NAME.match(word)))

    def are_labels(words: Sequence[str]) -> bool:
        return len(set(words)) == len(lines) > 1

    for layout, pattern in (TranscriptLayout.CTM, _CTM), (TranscriptLayout.STM, _STM):
        if mostly(pattern.fullmatch):
            return layout
    lasts = [found["name"] for _, line in lines if (found := _TRN.fullmatch(line))]
    if are_labels(lasts) or 2 * sum(map(is_name, lasts)) >= len(lines) > 0:
        return TranscriptLayout.TRN
    firsts = [re.split(r"[\s|]", line, maxsplit=1)[0] for _, line in lines]
    is_numbered = set(firsts) <= set(map(str, range(len(lines) + 1)))
    if 2 * sum(map(is_name, firsts)) > len(lines) or (
        are_labels(firsts) and (is_numbered or name.name == "text")
    ):
        return TranscriptLayout.KALDI
    return TranscriptLayout.PLAIN


def named_transcripts(lines: _Lines, layout: TranscriptLayout, path: Path) -> Iterator[Named]:
    pattern, rule = {
        TranscriptLayout.TRN: (_TRN, "end with a name, such as (ann-001)"),
        TranscriptLayout.KALDI: (_KALDI, "begin with a name"),
        TranscriptLayout.CTM: (_CTM, "have a name, channel, start, duration and word"),
        TranscriptLayout.STM: (_STM, "have a name, channel, speaker, start and end"),
    }[layout]
    rows = []
    for number, line in lines:
        place = f"{path}, line {number}"
        if not (row := pattern.fullmatch(line)):
            raise TangoraError(f"{place}: it must {rule}, as in {layout.value}")
        if layout is not TranscriptLayout.KALDI and re.search(r"\{|<ALT", row["text"]):
            raise TangoraError(f"{place}: alternatives in braces are not scored")
        if "ignore_time_segment" in row["text"].lower():
            raise TangoraError(f"{place}: stretches cannot be ignored, since times are not scored")
        rows.append(row)
    if layout in (TranscriptLayout.CTM, TranscriptLayout.STM):
        yield from _by_recording(rows)
        return
    for row in rows:
        speaker, separator, _ = row["name"].partition("-" if "-" in row["name"] else "_")
        yield row["name"], _words(row["text"]), speaker if separator else ""


def _by_recording(rows: Sequence[re.Match[str]]) -> Iterator[Named]:
    """Each channel's words in the order of their times."""
    recordings: dict[str, dict[str, list[re.Match[str]]]] = {}
    for row in sorted(rows, key=lambda row: (row["name"], float(row["start"]))):
        recordings.setdefault(row["name"], {}).setdefault(row["channel"], []).append(row)
    for name, channels in recordings.items():
        for channel, own in channels.items():
            speakers = {row["speaker"] for row in own}
            yield (
                f"{name}-{channel}" if len(channels) > 1 else name,
                _words(" ".join(row["text"] for row in own)),
                speakers.pop() if len(speakers) == 1 else "",
            )


def _words(text: str) -> str:
    return " ".join(word for word in text.split() if word not in _NO_WORDS)
