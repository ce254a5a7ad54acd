"""`tangora explain`."""

from pathlib import Path

import click

import tangora
from tangora.cli.listening import quality_option, ready_recognizer
from tangora.cli.outputs import force_option, own_outputs
from tangora.cli.terminal import PATH, bar, note, search_option, speaker_option


@click.command()
@click.argument("audio", type=PATH)
@speaker_option
@quality_option
@click.option("--reference", type=PATH, help="A text of what was said, to explain each error.")
@click.option("-o", "--output", type=PATH, help="The page.  [default: AUDIO's name, with .html]")
@force_option
@click.option("--lm", metavar="uniform|PATH", help="Another language model, ours or ARPA.")
@click.option("--vocabulary", metavar="FILE|N", help="A word list, or the N commonest words.")
@search_option
@click.option("--model", type=PATH, help="An acoustic model from `tangora train`.")
def explain(
    audio: Path,
    speaker: str | None,
    quality: str | None,
    reference: Path | None,
    output: Path | None,
    force: bool,
    lm: str | None,
    vocabulary: str | None,
    search: str,
    model: Path | None,
) -> None:
    """Write a web page that shows how each word of AUDIO was recognised."""
    from tangora.recognition.batch import check_outputs
    from tangora.text.documents import read_documents

    output = output or Path(f"{audio.stem}.html")
    inputs = [Path(each) for each in (reference, lm, vocabulary, model) if each]
    check_outputs([output], [tangora.Recording(audio)], inputs)
    with own_outputs(output, force):
        text = (
            "\n\n".join(read_documents(reference, may_be_blank=True, aloud=True))
            if reference
            else None
        )
        size = int(vocabulary) if vocabulary and vocabulary.isdecimal() else vocabulary
        recognizer = ready_recognizer(
            speaker, quality=quality, language_model=lm, vocabulary=size, model=model, search=search
        )
        tangora.save_explanation(tangora.explain(recognizer, audio, text, progress=bar), output)
    note(f"Wrote {output}.")
