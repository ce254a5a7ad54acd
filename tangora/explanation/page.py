"""An explanation as one HTML page, which needs no other file and runs no script."""

import math
from collections import Counter
from pathlib import Path

import jinja2

from tangora.explanation.account import Explanation
from tangora.explanation.pictures import data_url, spectrogram, word_picture
from tangora.frontend.spectrum import FRAMES_PER_SECOND
from tangora.paths import AnyPath
from tangora.storage import write_atomically

_TILE_FRAMES = 2000  # browsers refuse very wide images


def save_explanation(explanation: Explanation, path: AnyPath) -> None:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("tangora.explanation", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["nats"] = _nats
    greys, mistakes = spectrogram(explanation.samples), explanation.mistakes or ()
    page = templates.get_template("page.html").render(
        vars(explanation),
        frames_per_second=FRAMES_PER_SECOND,
        tiles=[
            (first, tile.shape[1], data_url(tile))
            for first in range(0, greys.shape[1], _TILE_FRAMES)
            for tile in [greys[:, first : first + _TILE_FRAMES]]
        ],
        pictures=[
            word_picture(word, greys, explanation.symbols, explanation.phones)
            for word in explanation.words
        ],
        causes=Counter(mistake.cause for mistake in mistakes).most_common(),
        mistake_at={place: mistake for mistake in mistakes for place in mistake.places},
    )
    write_atomically(Path(path), page.encode(errors="replace"))


def _nats(value: float, sign: str = "") -> str:
    return f"{value:{sign}.1f}".replace("-", "−") if math.isfinite(value) else "−∞"
