"""The formats that need no library: text, words, JSON and CTM."""

import json

from tangora.document.letter import Letter, Piece, single_words
from tangora.transcript import Word

JSON_VERSION = 1


def write_text(letter: Letter, name: str) -> bytes:
    return _line(letter.text)


def write_words(letter: Letter, name: str) -> bytes:
    return _line(" ".join(word.spoken for word in letter.words))


def write_json(letter: Letter, name: str) -> bytes:
    """One line, so that several recordings' results make a JSON Lines file."""
    words = [
        {
            "word": word.spoken,
            **_timing(word),
            "alternatives": [
                {"word": other.spoken, "confidence": round(float(other.confidence), 4)}
                for other in word.alternatives
            ],
        }
        for word in letter.words
    ]
    pieces = [
        {"text": piece.text, "space_before": piece.space_before, **_timing(piece)}
        | ({"alternatives": list(piece.alternatives)} if piece.alternatives else {})
        for piece in letter.pieces
    ]
    document = {"version": JSON_VERSION, "name": name, "text": letter.text}
    return _line(json.dumps({**document, "words": words, "pieces": pieces}, ensure_ascii=False))


def write_ctm(letter: Letter, name: str) -> bytes:
    """NIST's time-marked words: recording, channel, start, duration, word, confidence."""
    recording = "_".join(name.lstrip(";").split()) or "recording"  # ";;" would open a comment
    return _line(
        "\n".join(
            f"{recording} 1 {word.start_seconds:.3f} {word.end_seconds - word.start_seconds:.3f} "
            f"{word.spoken} {word.confidence:.3f}"
            for phrase in letter.words
            for word in single_words(phrase)
        )
    )


def _timing(item: Word | Piece) -> dict[str, float]:
    return {
        "start": round(float(item.start_seconds), 3),
        "end": round(float(item.end_seconds), 3),
        "confidence": round(float(item.confidence), 4),
    }


def _line(text: str) -> bytes:
    # A file's name may hold bytes that are not UTF-8.
    return f"{text}\n".encode(errors="replace") if text else b""
