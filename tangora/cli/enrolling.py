"""`tangora script`, `enroll` and `train`."""

from pathlib import Path
from typing import Any

import click

import tangora
from tangora.cli.outputs import force_option, own_outputs
from tangora.cli.prompting import device_option, record_script
from tangora.cli.terminal import PATH, bar, jobs_option, locale_option, note, scheduler_option


@click.command()
def script() -> None:
    """Print the sentences to read for enrolment, one a line."""
    click.echo("\n".join(tangora.enrolment_script()))


@click.command()
@click.argument("name")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=PATH)
@click.option("--record", is_flag=True, help="Prompt the script, and record it.")
@device_option
@click.option(
    "--recipe",
    type=click.Choice(["learned", "classic"]),
    help="Adapt the starter, or train on this voice alone.  [default: as before, or learned]",
)
@click.option(
    "--baseforms",
    type=click.Choice(["phonetic", "fenonic", "whole-word"]),
    help="For classic: what a word's HMM is made of.  [default: phonetic]",
)
@click.option("--codebooks", type=int, help="For classic: symbols a frame.  [default: 1]")
@click.option("--prototypes", type=int, help="For classic: a codebook's size.  [default: 200]")
@click.option("--speaker", help="Whose rows to take from a manifest.  [default: NAME's]")
@click.option("--model", type=PATH, help="A starter model from `tangora train`.")
@locale_option
@jobs_option
def enroll(
    name: str,
    paths: tuple[Path, ...],
    record: bool,
    device: str | None,
    recipe: str | None,
    baseforms: str | None,
    codebooks: int | None,
    prototypes: int | None,
    speaker: str | None,
    model: Path | None,
    locale: str | None,
    jobs: int | None,
) -> None:
    """Learn NAME's voice, adding to any recordings enrolled before.

    Each PATH is a folder of recordings with same-name .txt files, a .tsv or .csv manifest, or a
    corpus laid out as LibriSpeech, Common Voice, Kaldi or Lhotse does.
    Sentences recorded earlier, and the sound of corrections, are learned too. With nothing new,
    the model is made again from the recordings that are stored. The voice of another recipe is
    kept beside the one in use, and takes over only if it is no worse.
    """
    from tangora.personal.script_reading import count_waiting_takes

    parts = {"baseforms": baseforms, "n_codebooks": codebooks, "n_prototypes": prototypes}
    given: dict[str, Any] = {part: value for part, value in parts.items() if value is not None}
    if given and recipe != "classic":
        raise click.UsageError("--baseforms, --codebooks and --prototypes need --recipe classic")
    chosen = tangora.ClassicRecipe(**given) if given else recipe
    if record and not record_script(name, device):
        return
    is_new = not tangora.has_enrolled(name)
    if is_new and not (record or paths or count_waiting_takes(name)):
        raise click.UsageError("give recordings to learn from, or --record")
    options: dict[str, Any] = {"speaker": speaker, "starter": model, "locale": locale, "jobs": jobs}
    note(tangora.enroll(name, paths, recipe=chosen, progress=bar, **options))


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option("-o", "--output", type=PATH, required=True, help="The model file to write.")
@force_option
@click.option("--work", type=PATH, help="A folder to resume from.  [default: OUTPUT.work]")
@click.option(
    "--recipe",
    type=click.Choice(["learned", "classic"]),
    help="[default: learned, or classic with --lexicon]",
)
@click.option("--lexicon", type=PATH, help="For classic: words and their phones, in any language.")
@click.option("--steps", type=click.IntRange(min=20), help="96 s of speech each.  [default: 14000]")
@click.option("--states", type=click.IntRange(118, 30_000), help="[default: 1024; 300 for classic]")
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@jobs_option
@scheduler_option
def train(
    paths: tuple[Path, ...],
    output: Path,
    force: bool,
    work: Path | None,
    recipe: str | None,
    lexicon: Path | None,
    steps: int | None,
    states: int | None,
    seed: int,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Train an acoustic model on folders, manifests or standard corpora, as for `enroll`."""
    from tangora.recognition.batch import check_outputs

    recordings = tangora.find_recordings(paths, with_texts=True)
    check_outputs([output], recordings, [*paths, *filter(None, [lexicon])])
    sizes: dict[str, Any] = {"n_states": states} if states else {}
    chosen: tangora.ClassicRecipe | tangora.StarterRecipe
    if recipe == "classic" or (lexicon and not recipe):
        if steps or seed:
            raise click.UsageError("--steps and --seed are not for the classic recipe")
        chosen = tangora.ClassicRecipe(**sizes)
    else:
        chosen = tangora.StarterRecipe(seed=seed, **sizes)
        chosen = chosen.lasting(steps) if steps else chosen
        work = work or output.with_name(f"{output.name}.work")
    with own_outputs(output, force):
        model = tangora.train(
            recordings, work, chosen, lexicon=lexicon, jobs=jobs, scheduler=scheduler, progress=bar
        )
        model.save(output)
    spare = f"; {work} is no longer needed" if work else ""
    note(f"Wrote {output}. Use it with --model{spare}.")
