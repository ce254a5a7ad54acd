"""`tangora models`."""

from pathlib import Path

import click

import tangora
from tangora.cli.terminal import bar, note
from tangora.whisper.files import has_best


@click.group(invoke_without_command=True)
@click.pass_context
def models(context: click.Context) -> None:
    """List the models that are here, and their sizes."""
    if context.invoked_subcommand:
        return
    for model in tangora.list_models():
        size = "not here" if model.n_bytes is None else f"{model.n_bytes / 1e6:.1f} MB"
        click.echo(f"{model.name:<16}{size:>9}  {model.purpose}")
    if has_best():
        click.echo(f"\nThe default quality is best. Whisper is in {model.folder}")
    else:
        click.echo("\nThe default quality is fast. For best: tangora models download")


@models.command()
@click.option(
    "--from",
    "source",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder with its model.safetensors and tokenizer.json, in place of the model hub.",
)
def download(source: Path | None) -> None:
    """Get openai/whisper-base.en (290 MB), once, for quality best."""
    tangora.download_models(source, progress=bar)
    note("Done. The default quality is now best.")
