"""`tangora script`, `enroll`, `speakers` and `train`."""

import sys
from pathlib import Path
from typing import Any

import click

import tangora
from tangora.cli.prompting import device_option, record_script
from tangora.cli.terminal import PATH, bar, jobs_option, note, scheduler_option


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
    jobs: int | None,
) -> None:
    """Learn NAME's voice, adding to any recordings enrolled before.

    Each PATH is a folder of recordings with same-name .txt files, or a .tsv or .csv manifest.
    Sentences recorded earlier, and the sound of corrections, are learned too. With nothing new,
    the model is made again from the recordings that are stored.
    """
    parts = {"baseforms": baseforms, "n_codebooks": codebooks, "n_prototypes": prototypes}
    given: dict[str, Any] = {part: value for part, value in parts.items() if value is not None}
    if given and recipe != "classic":
        raise click.UsageError("--baseforms, --codebooks and --prototypes need --recipe classic")
    chosen = tangora.ClassicRecipe(**given) if given else recipe
    if record and not record_script(name, device):
        return
    is_new = name.lower() not in tangora.list_speakers()
    if is_new and not (record or paths or tangora.count_waiting_takes(name)):
        raise click.UsageError("give recordings to learn from, or --record")
    note(
        tangora.adapt_voice(
            name, paths, recipe=chosen, speaker=speaker, starter=model, jobs=jobs, progress=bar
        )
    )


@click.group(invoke_without_command=True)
@click.pass_context
def speakers(context: click.Context) -> None:
    """List, show, move or remove those who have enrolled."""
    if context.invoked_subcommand is None:
        context.invoke(list_speakers)


@speakers.command("list")
def list_speakers() -> None:
    """Print their names, one a line."""
    names = tangora.list_speakers()
    if names:
        click.echo("\n".join(names))
    else:
        note("Nobody has enrolled yet.")
    for name in tangora.list_unfinished_speakers():
        note(f"{name} has begun the script, and can go on with `tangora enroll --record`.")


@speakers.command()
@click.argument("name")
def show(name: str) -> None:
    """Say what is stored about NAME."""
    who = tangora.describe_speaker(name)
    kept = "; the starter was kept, as adapting made it clearly worse" if who.kept_starter else ""
    click.echo(
        f"Speaker:    {who.name}\n"
        f"Folder:     {who.folder}\n"
        f"Recipe:     {who.recipe}{kept}\n"
        f"Recordings: {who.n_recordings}, {who.seconds / 60:.1f} minutes\n"
        f"Held back:  {who.held_back_words} words; {who.errors_before} errors by the starter, "
        f"{who.errors_after} by a trial model\n"
        f"Waiting:    {tangora.count_waiting_takes(name)} takes, for the next `tangora enroll`\n"
        f"Own words:  {who.n_own_words}\n"
        f"Learned:    {who.n_lessons} sets of documents"
    )
    if tangora.has_other_starter(name):
        note("This voice was learned with another release's starter.")


@speakers.command()
@click.argument("name")
@click.argument("file", type=PATH)
def export(name: str, file: Path) -> None:
    """Write all that is stored about NAME, drafts and recordings included, to one zip FILE."""
    tangora.export_speaker(name, file)
    note(f"Wrote {file}. It holds {name}'s voice and writing, so keep it private.")


@speakers.command("import")
@click.argument("file", type=PATH)
@click.option("--name", help="Another name for them.  [default: the one they had]")
def import_speaker(file: Path, name: str | None) -> None:
    """Add the speaker whom `export` wrote to FILE. Nobody is ever replaced."""
    name = tangora.import_speaker(file, name=name)
    note(f"Imported {name}.")


@speakers.command()
@click.argument("name")
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
def remove(name: str, yes: bool) -> None:
    """Delete NAME's model, recordings, words, learned writing and drafts."""
    if not yes and sys.stdin.isatty():
        click.confirm(f"Delete all that is stored about {name}?", abort=True, err=True)
    tangora.remove_speaker(name)
    note(f"Removed {name}.")


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option("-o", "--output", type=PATH, required=True, help="The model file to write.")
@click.option("--work", type=PATH, help="A folder to resume from.  [default: OUTPUT.work]")
@click.option("--steps", type=click.IntRange(min=20), help="96 s of speech each.  [default: 14000]")
@click.option("--states", type=click.IntRange(118, 30_000), default=1024, show_default=True)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@jobs_option
@scheduler_option
def train(
    paths: tuple[Path, ...],
    output: Path,
    work: Path | None,
    steps: int | None,
    states: int,
    seed: int,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Train an acoustic model on your own corpus: folders or manifests, as for `enroll`."""
    recordings = tangora.find_recordings(paths, with_texts=True)
    tangora.check_outputs([output], recordings, paths)
    recipe = tangora.StarterRecipe(n_states=states, seed=seed)
    work = work or output.with_name(f"{output.name}.work")
    recipe = recipe.lasting(steps) if steps else recipe
    model = tangora.train(recordings, work, recipe, jobs=jobs, scheduler=scheduler, progress=bar)
    model.save(output)
    note(f"Wrote {output}. Use it with --model; {work} is no longer needed.")
