"""`tangora toggle` and `tangora recall`. They are bound to keys, so they import little."""

import click

import tangora


@click.command()
@click.argument("state", type=click.Choice(["on", "off"]), required=False)
def toggle(state: str | None) -> None:
    """Make `dictate --type` start or stop listening."""
    click.echo(tangora.ask_dictation(state or "toggle"))


@click.command()
@click.argument("n_passages", metavar="[N]", type=click.IntRange(1, 50), default=1)
@click.option("--type", "types", is_flag=True, help="Type it again, at the cursor.")
def recall(n_passages: int, types: bool) -> None:
    """Print the last passage that `dictate --type` typed, or the last N."""
    if types:
        tangora.ask_dictation(f"retype {n_passages}")
    else:
        click.echo(tangora.ask_dictation(f"recall {n_passages}"))
