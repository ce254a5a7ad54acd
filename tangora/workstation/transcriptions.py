"""The part of OpenAI's API that dictation apps use. A "model" is a speaker."""

import math
import zlib
from collections.abc import Sequence
from contextlib import closing
from itertools import pairwise
from statistics import fmean
from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException, Request, Response, UploadFile
from fastapi.responses import JSONResponse

from tangora.audio.reading import SAMPLE_RATE
from tangora.document.letter import Letter, Piece
from tangora.document.writers import render
from tangora.editing.typist import sentence_starts
from tangora.errors import TangoraError
from tangora.personal.speakers import list_speakers
from tangora.profile.store import Profile
from tangora.workstation.line import Json
from tangora.workstation.uploads import uploaded_samples

router = APIRouter(prefix="/v1")

STARTER = "starter"

# Many apps let the user change the address, but not the model.
_OPENAI_MODELS = ("whisper", "gpt-")
_LONGEST_PROMPT, _MOST_KEYWORDS = 100_000, 1000
_LEAST_CONFIDENCE = 1e-9


@router.get("/models")
def models() -> Json:
    data = [
        {"id": name, "object": "model", "created": 0, "owned_by": "tangora"}
        for name in dict.fromkeys([*list_speakers(), STARTER])
    ]
    return {"object": "list", "data": data}


@router.post("/audio/transcriptions")
def transcribe(
    request: Request,
    file: UploadFile,
    model: Annotated[str, Form()],
    prompt: Annotated[str, Form(max_length=_LONGEST_PROMPT)] = "",
    keywords: Annotated[tuple[str, ...], Form(alias="keywords[]", max_length=_MOST_KEYWORDS)] = (),
    language: Annotated[str, Form()] = "en",
    languages: Annotated[tuple[str, ...], Form(alias="languages[]")] = (),
    bare_languages: Annotated[tuple[str, ...], Form(alias="languages")] = (),
    response_format: Annotated[
        Literal["json", "text", "srt", "vtt", "verbose_json"], Form()
    ] = "json",
    granularities: Annotated[
        tuple[Literal["word", "segment"], ...], Form(alias="timestamp_granularities[]")
    ] = (),
    stream: Annotated[bool, Form()] = False,
) -> Response:
    _require_english([language, *languages, *bare_languages])
    if stream:
        raise TangoraError("answers are not streamed; leave out `stream`")
    recognizers = request.app.state.recognizers
    recognizer = recognizers.of(_speaker(model, recognizers.default_speaker))
    hearing, n_samples = recognizer.stream(hints=keywords, context=prompt), 0
    warnings: list[str] = []
    with closing(uploaded_samples(file, warnings.append)) as blocks:
        for samples in blocks:
            hearing.push(samples)
            n_samples += len(samples)
    letter = recognizer.format(hearing.finish().words)
    # OpenAI's answers have no place for a warning, and a header holds only ASCII.
    headers = {"tangora-warning": warnings[0].encode("unicode_escape").decode()} if warnings else {}
    if response_format == "json":
        return JSONResponse({"text": letter.text}, headers=headers)
    if response_format == "verbose_json":
        answer = _verbose(letter, n_samples / SAMPLE_RATE, "word" in granularities)
        return JSONResponse(answer, headers=headers)
    return Response(render(letter, response_format), headers=headers, media_type="text/plain")


def _require_english(possible: Sequence[str]) -> None:
    """Speech that may be in another language would be written down as English nonsense."""
    for language in possible:
        if language.lower().replace("_", "-").partition("-")[0] not in ("en", "english", "auto"):
            raise TangoraError(f"only English is recognised, not {language!r}")


def _speaker(model: str, default: str | None) -> str | None:
    try:
        return Profile.find(model).name
    except TangoraError as error:
        if model == STARTER:
            return None
        if model.lower().startswith(_OPENAI_MODELS):
            return default
        raise HTTPException(404, f"model is a speaker or {STARTER!r}: {error}") from None


def _verbose(letter: Letter, seconds: float, with_words: bool) -> Json:
    edges = sorted({0, *sentence_starts(letter.pieces), len(letter.pieces)})
    sentences = [letter.pieces[first:end] for first, end in pairwise(edges)]
    answer = {
        "task": "transcribe",
        "language": "english",
        "duration": round(seconds, 3),
        "text": letter.text,
        "segments": [_segment(number, pieces) for number, pieces in enumerate(sentences)],
    }
    if with_words:
        words = (piece for piece in letter.pieces if any(map(str.isalnum, piece.text)))
        answer["words"] = [{"word": piece.text, **_times([piece])} for piece in words]
    return answer


def _segment(number: int, pieces: Sequence[Piece]) -> Json:
    """A sentence. Clients require Whisper's fields, so those that mean nothing here are 0."""
    text = Letter(pieces=tuple(pieces)).text
    log_probs = (math.log(max(piece.confidence, _LEAST_CONFIDENCE)) for piece in pieces)
    return {
        "id": number,
        **_times(pieces),
        "text": text,
        "avg_logprob": round(fmean(log_probs), 4),
        "compression_ratio": round(len(text.encode()) / len(zlib.compress(text.encode())), 3),
        "no_speech_prob": 0.0,
        "seek": 0,
        "temperature": 0.0,
        "tokens": [],
    }


def _times(pieces: Sequence[Piece]) -> Json:
    return {"start": round(pieces[0].start_seconds, 3), "end": round(pieces[-1].end_seconds, 3)}
