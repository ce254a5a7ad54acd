"""What the commands that listen share: the choice of quality, and getting a recognizer ready."""

from contextlib import suppress
from typing import Any

import click

import tangora
from tangora.cli.terminal import bar, note
from tangora.paths import home
from tangora.whisper.files import HOW_TO_GET, has_best

quality_option = click.option(
    "--quality",
    type=click.Choice(["fast", "best"]),
    help="[default: best once `tangora models download` has been run, and fast until then]",
)


def ready_recognizer(
    speaker: str | None, *, jobs: int | None = None, **options: Any
) -> "tangora.Recognizer":
    """A `Recognizer`, after the speaker's voice and learning have been brought up to date."""
    if speaker and not options.get("model"):
        tangora.renew_voice(speaker, quality=options.get("quality"), jobs=jobs, progress=bar)
    tangora.renew_learning(speaker, progress=bar)
    return tangora.Recognizer(speaker, **options)


def mention_best() -> None:
    """Once, after the first transcription."""
    with suppress(OSError):  # it has been said, or there is nowhere to remember that
        if not has_best():
            home().mkdir(0o700, parents=True, exist_ok=True)
            (home() / ".best-mentioned").touch(0o600, exist_ok=False)
            note(f"Quality best makes far fewer errors: {HOW_TO_GET}.")
