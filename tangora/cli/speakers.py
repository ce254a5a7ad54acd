"""`tangora speakers`."""

import sys
from datetime import datetime
from pathlib import Path

import click

import tangora
from tangora.cli.outputs import force_option
from tangora.cli.terminal import PATH, bar, jobs_option, note
from tangora.paths import home

_yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask first.")


@click.group(invoke_without_command=True)
@click.pass_context
def speakers(context: click.Context) -> None:
    """List, show, move or remove those who have enrolled."""
    if context.invoked_subcommand is None:
        context.invoke(list_speakers)


@speakers.command("list")
def list_speakers() -> None:
    """Print their names, one a line."""
    from tangora.personal.speakers import list_unfinished_speakers

    names = tangora.list_speakers()
    if names:
        click.echo("\n".join(names))
    else:
        note("Nobody has enrolled yet.")
    for name in list_unfinished_speakers():
        note(f"{name} has begun the script, and can go on with `tangora enroll --record`.")


@speakers.command()
@click.argument("name")
def show(name: str) -> None:
    """Say what is stored about NAME."""
    from tangora.personal.script_reading import count_waiting_takes

    who = tangora.describe_speaker(name)
    kept = "; the starter was kept, as adapting made it clearly worse" if who.kept_starter else ""
    click.echo(
        f"Speaker:    {who.name}\n"
        f"Folder:     {who.folder}\n"
        f"Recipe:     {who.recipe}{kept}\n"
        f"Recordings: {who.n_recordings}, {who.seconds / 60:.1f} minutes\n"
        f"Held back:  {who.held_back_words} words; {who.errors_before} errors by the starter, "
        f"{who.errors_after} by a trial model\n"
        f"New takes:  {count_waiting_takes(name)}, for the next `tangora enroll`\n"
        f"Own words:  {who.n_own_words}\n"
        f"Learned:    {who.n_lessons} set{'s' * (who.n_lessons != 1)} of documents"
    )
    for voice in who.voices:
        remarks = [f"{voice.held_back_errors} of {voice.held_back_words} held-back words wrong"]
        remarks += ["in use"] * voice.is_in_use
        remarks += ["its recordings have changed since"] * voice.is_outdated
        click.echo(f"Voice:      {voice.name}: {'; '.join(remarks)}")
    if tangora.has_other_starter(name):
        note("This voice was learned with another release's starter. Its next use renews it.")


@speakers.command()
@click.argument("name")
@click.argument("file", type=PATH)
@force_option
def export(name: str, file: Path, force: bool) -> None:
    """Write all that is stored about NAME, drafts and recordings included, to one zip FILE."""
    tangora.export_speaker(name, file, force=force)
    note(f"Wrote {file}. It holds {name}'s voice and writing, so keep it private.")
    if (shared := home() / "everyone").is_dir():
        note(f"It lacks the words, replacements and learning that all share: copy {shared} too.")


@speakers.command("import")
@click.argument("file", type=PATH)
@click.option("--name", help="Another name for them.  [default: the one they had]")
def import_speaker(file: Path, name: str | None) -> None:
    """Add the speaker whom `export` wrote to FILE. Nobody is ever replaced."""
    name = tangora.import_speaker(file, name=name)
    note(f"Imported {name}.")


@speakers.command()
@click.argument("name")
@_yes_option
def remove(name: str, yes: bool) -> None:
    """Delete NAME's model, recordings, words, learned writing and drafts."""
    _confirm(f"Delete all that is stored about {name}?", yes)
    tangora.remove_speaker(name)
    note(f"Removed {name}.")


@speakers.command()
@click.argument("name")
@click.argument("voice")
def use(name: str, voice: str) -> None:
    """Listen with another VOICE of those that `show` lists for NAME. Nothing is trained."""
    tangora.use_voice(name, voice)
    note(f"{name}'s {voice} voice is now in use.")


@speakers.command()
@click.argument("name")
def recordings(name: str) -> None:
    """List NAME's recordings: id, when it was added, length, remarks, source and first words."""
    for each in tangora.list_recordings(name):
        added = each.added and f"{datetime.fromisoformat(each.added).astimezone():%Y-%m-%d %H:%M}"
        length = "damaged" if each.seconds is None else f"{each.seconds:.1f} s"
        remark = "doubtful" if each.is_doubtful else "waiting" if each.is_waiting else ""
        click.echo("\t".join([each.id, added, length, remark, each.source, each.text[:50]]))


@speakers.command()
@click.argument("name")
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--doubtful", is_flag=True, help="Those that sound like another person.")
@click.option("--last", is_flag=True, help="Those that the latest enrolment added.")
@_yes_option
@jobs_option
def drop(
    name: str, ids: tuple[str, ...], doubtful: bool, last: bool, yes: bool, jobs: int | None
) -> None:
    """Delete some of NAME's recordings, and train the voice in use again without them."""
    learned = [each for each in tangora.list_recordings(name) if not each.is_waiting]
    latest = max((each.added for each in learned if each.added), default=None)
    chosen = {*ids, *(each.id for each in learned if doubtful and each.is_doubtful)}
    chosen |= {each.id for each in learned if last and each.added == latest}
    if not chosen:
        raise click.UsageError("no recording is chosen; `tangora speakers recordings` lists them")
    _confirm(f"Delete {len(chosen)} of {name}'s recordings?", yes)
    tangora.drop_recordings(name, chosen)
    note(f"Deleted {len(chosen)} of {name}'s recordings.")
    if not chosen.isdisjoint(each.id for each in learned):
        try:
            note(tangora.enroll(name, (), jobs=jobs, progress=bar))
        except tangora.TangoraError as error:
            raise click.ClickException(f"the voice still has what they taught: {error}") from None


def _confirm(question: str, yes: bool) -> None:
    """What comes down a pipe may be meant for another command, so it is no answer."""
    if yes:
        return
    if not (sys.stdin and sys.stdin.isatty()):
        raise click.ClickException(f"{question} There is no terminal to ask in, so give --yes.")
    click.confirm(question, abort=True, err=True)
