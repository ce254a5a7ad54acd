"""`tangora transcribe` and `tangora align`."""

import sys
from pathlib import Path

import click

import tangora
from tangora.cli.listening import mention_best, quality_option, ready_recognizer
from tangora.cli.outputs import check, force_option, own_outputs
from tangora.cli.resuming import origin_of, unfinished
from tangora.cli.terminal import (
    PATH,
    bar,
    jobs_option,
    locale_option,
    note,
    scheduler_option,
    search_option,
    speaker_option,
)
from tangora.document.writers import FORMATS, format_for
from tangora.errors import AlignmentError
from tangora.paths import version_of

# Several recordings' results may follow one another in these.
_JOINABLE = ("text", "words", "json", "ctm")

_format = click.option(
    "--format", "format", type=click.Choice(list(FORMATS), False), help="Overrules -o's extension."
)
_output = click.option("-o", "--output", type=PATH, help="A file, in its extension's format.")
_model = click.option("--model", type=PATH, help="An acoustic model from `tangora train`.")


@click.command()
@click.argument("audio", nargs=-1, required=True, type=PATH)
@speaker_option
@quality_option
@locale_option
@_format
@_output
@force_option
@click.option("--output-dir", type=PATH, help="A folder, to get one file for each recording.")
@click.option("--skip-existing", is_flag=True, help="Resume: leave what is up to date, or edited.")
@click.option(
    "--style",
    type=click.Choice(["clean", "verbatim"]),
    default="clean",
    show_default=True,
    help='Clean drops fillers and obeys "scratch that".',
)
@click.option("--hint", "hints", metavar="WORD", multiple=True, help="A name to expect.")
@click.option("--context", type=PATH, help="The letter being answered.")
@click.option("--lm", metavar="uniform|PATH", help="Another language model, ours or ARPA.")
@click.option("--vocabulary", metavar="FILE|N", help="A word list, or the N commonest words.")
@click.option("--rescore", metavar="MODEL", help="Any language model, for a second opinion.")
@click.option(
    "--rescore-weight",
    type=click.FloatRange(0, 1),
    help="Its share beside the trigram's.  [default: as `lm mix` fitted it, or else 0.5]",
)
@search_option
@_model
@jobs_option
@scheduler_option
def transcribe(
    audio: tuple[Path, ...],
    speaker: str | None,
    quality: str | None,
    locale: str | None,
    format: str | None,
    output: Path | None,
    force: bool,
    output_dir: Path | None,
    skip_existing: bool,
    style: str,
    hints: tuple[str, ...],
    context: Path | None,
    lm: str | None,
    vocabulary: str | None,
    rescore: str | None,
    rescore_weight: float | None,
    search: str,
    model: Path | None,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Write down AUDIO: recordings, folders, .tsv or .csv manifests, or standard corpora."""
    from tangora.recognition.batch import check_outputs, output_paths
    from tangora.text.documents import read_documents

    recordings = tangora.find_recordings(audio)
    format = format or (format_for(output) if output else "text")
    outputs: list[Path] = []
    if output and (output_dir or len(recordings) > 1):
        raise click.UsageError("-o takes one recording; give several --output-dir alone")
    if output_dir:
        outputs = output_paths(recordings, output_dir, format)
    elif output:
        outputs = [output]
    elif skip_existing:
        raise click.UsageError("--skip-existing needs --output-dir or -o")
    elif len(recordings) > 1 and format not in _JOINABLE:
        raise click.UsageError(f"{format} holds one recording; give --output-dir")
    files = [context, lm, rescore, vocabulary, model]
    options: list[object] = [speaker, quality, locale, format, style, hints, rescore_weight, search]
    options += [each and (version_of(Path(each)) or str(each)) for each in files]
    origins = [origin_of(recording, options) for recording in recordings]
    left = unfinished(outputs, recordings, origins) if skip_existing else range(len(recordings))
    if not left:
        return
    written = [outputs[number] for number in left] if outputs else []
    check_outputs(written, recordings, [Path(each) for each in (*audio, *files) if each])
    check(written, force)

    size = int(vocabulary) if vocabulary and vocabulary.isdecimal() else vocabulary
    recognizer = ready_recognizer(
        speaker,
        jobs=jobs,
        quality=quality,
        locale=locale,
        language_model=lm,
        vocabulary=size,
        model=model,
        search=search,
        rescore=rescore,
        rescore_weight=rescore_weight,
    )
    outcomes = tangora.transcribe_all(
        recognizer,
        [recordings[number] for number in left],
        style=style,
        hints=hints,
        context="\n\n".join(read_documents([context])) if context else "",
        jobs=jobs,
        scheduler=scheduler,
        progress=bar,
    )
    failed = False
    for number, outcome in zip(left, outcomes, strict=True):
        try:
            if isinstance(outcome.result, tangora.TangoraError):
                raise outcome.result
            path = outputs[number] if outputs else None
            _write(outcome.result, format, outcome.recording, path, force, origins[number])
        except tangora.TangoraError as error:
            note(f"Error: {error}")
            failed = True
    if not failed and not quality:
        mention_best()
    sys.exit(failed)


@click.command()
@click.argument("audio", type=PATH)
@click.argument("text", type=PATH)
@speaker_option
@quality_option
@_format
@_output
@force_option
@_model
def align(
    audio: Path,
    text: Path,
    speaker: str | None,
    quality: str | None,
    format: str | None,
    output: Path | None,
    force: bool,
    model: Path | None,
) -> None:
    """Find when each word of the file TEXT is said in AUDIO. The default format is JSON."""
    from tangora.recognition.batch import check_outputs
    from tangora.text.documents import read_documents

    recording = tangora.Recording(audio)
    format = format or (format_for(output) if output else "json")
    check_outputs([output] if output else [], [recording], filter(None, [text, model]))
    check(output or [], force)
    written = "\n\n".join(read_documents([text], aloud=True))
    try:
        letter = ready_recognizer(speaker, quality=quality, model=model).align(recording, written)
    except AlignmentError as error:
        raise click.ClickException(f"{audio}: {error}") from None
    if missed := [word.spoken for word in letter.words if not word.confidence]:
        note(f"Warning: {len(missed)} words of {text} were not heard: {' '.join(missed[:20])}")
    _write(letter, format, recording, output, force)


def _write(
    letter: "tangora.Letter",
    format: str,
    recording: "tangora.Recording",
    path: Path | None,
    force: bool,
    origin: str = "",
) -> None:
    if path:
        with own_outputs(path, force, origin):  # it may have been edited during a long batch
            tangora.save_letter(letter, path, format, recording.name)
    elif FORMATS[format].is_binary and sys.stdout.isatty():
        raise click.UsageError(f"{format} is not for a terminal; give -o FILE")
    else:
        # A silent recording keeps its line, so that lines and recordings stay in step.
        click.echo(tangora.render(letter, format, recording.name) or b"\n", nl=False)
