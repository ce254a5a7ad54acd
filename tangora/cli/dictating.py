"""`tangora dictate` and `tangora serve`."""

import os
import signal
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import tangora
from tangora.cli.display import Display
from tangora.cli.listening import quality_option, ready_recognizer
from tangora.cli.prompting import device_option
from tangora.cli.terminal import PATH, locale_option, note, speaker_option

if TYPE_CHECKING:
    from tangora.live.dictation import Update


@click.command()
@click.argument("source", metavar="[-]", type=click.Choice(["-"]), required=False)
@speaker_option
@quality_option
@locale_option
@click.option(
    "--delay",
    type=click.FloatRange(min=0),
    metavar="SECONDS",
    help="The longest that a word stays tentative.  [default: until it cannot change]",
)
@click.option(
    "--format",
    type=click.Choice(["text", "words", "json"]),
    default="text",
    show_default=True,
    help="The letter, the spoken words, or a line of JSON for each step.",
)
@click.option("--style", type=click.Choice(["clean", "verbatim"]), default="clean")
@click.option("--hint", "hints", metavar="WORD", multiple=True, help="A name to expect.")
@click.option("--context", type=PATH, help="The letter being answered.")
@click.option("--model", type=PATH, help="An acoustic model from `tangora train`.")
@click.option("--type", "types", is_flag=True, help="Type into the window that has the focus.")
@click.option(
    "--key",
    default="f9",
    show_default=True,
    help="With --type: tap it to start and stop listening, or hold it to talk. Or none.",
)
@device_option
@click.option("--list-devices", is_flag=True, help="Print the microphones, and stop.")
@click.option("--rate", type=int, default=16_000, show_default=True, help="Of PCM with no header.")
@click.option("--channels", type=int, default=1, show_default=True, help="Of PCM with no header.")
@click.option("-q", "--quiet", is_flag=True, help="Show no tentative words.")
def dictate(
    source: str | None,
    speaker: str | None,
    quality: str | None,
    locale: str | None,
    delay: float | None,
    format: str,
    style: str,
    hints: tuple[str, ...],
    context: Path | None,
    model: Path | None,
    types: bool,
    key: str,
    device: str | None,
    list_devices: bool,
    rate: int,
    channels: int,
    quiet: bool,
) -> None:
    """Write as you speak, until Ctrl-C. Only final text goes to standard output.

    Listens to the microphone or, given "-" or a pipe, to WAV or 16-bit PCM on standard input.
    """
    from tangora.audio.sources import list_microphones
    from tangora.text.documents import read_documents

    if list_devices:
        for number, name in list_microphones().items():
            click.echo(f"{number}\t{name}")
        return
    sound: tangora.Pipe | tangora.Microphone
    if source or (device is None and _has_input()):
        sound = tangora.Pipe(sys.stdin.buffer, rate, channels)
    else:
        sound = tangora.Microphone(device)
    options: dict[str, Any] = {"delay_seconds": delay, "style": style, "hints": hints}
    options["context"] = "\n\n".join(read_documents([context])) if context else ""
    load = partial(ready_recognizer, speaker, quality=quality, locale=locale, model=model)
    if not types:
        _write(sound, lambda: tangora.Dictation(load(), **options), format, quiet)
    elif format == "text":
        _type(sound, partial(tangora.DesktopDictation, load, **options), key.lower())
    else:
        raise click.UsageError("--type types text, so it takes no other --format")
    if isinstance(sound, tangora.Microphone) and sound.n_overflows:
        note(f"Warning: the system lost some sound {sound.n_overflows} times.")


def _write(
    sound: "tangora.Pipe | tangora.Microphone",
    begin: Callable[[], "tangora.Dictation"],
    format: str,
    quiet: bool,
) -> None:
    display = Display(shows_pending=not quiet)
    show = _shower(display, format)
    with _stopping(sound.stop):
        dictation = begin()
        if isinstance(sound, tangora.Microphone):
            note(f"Listening to {sound.name}. Ctrl-C ends.")
        try:
            for samples in sound:
                show(dictation.push(samples))
        finally:  # a microphone that is pulled out takes no words with it
            show(dictation.finish())
            display.close()


def _type(
    sound: "tangora.Pipe | tangora.Microphone",
    begin: Callable[..., "tangora.DesktopDictation"],
    key: str,
) -> None:
    # One that starts at login has a log for its output, and that is no place for the user's text.
    is_shown = sys.stdout.isatty() or isinstance(sound, tangora.Pipe)
    on_passage = click.echo if is_shown else lambda text: None
    with closing(
        begin(key=None if key == "none" else key, note=note, on_passage=on_passage)
    ) as dictation:
        if isinstance(sound, tangora.Microphone):
            start = (
                f"press {dictation.key.title()}"
                if dictation.key
                else "run `tangora toggle` by a shortcut"
            )
            note(f"Ready. To listen to {sound.name}, and to stop, {start}. Ctrl-C ends.")
        with _stopping(dictation.stop, sound.stop):
            dictation.run(sound)


def _has_input() -> bool:
    """A hotkey or a service gives /dev/null, which like a terminal is a device and not sound."""
    try:
        return not stat.S_ISCHR(os.fstat(sys.stdin.fileno()).st_mode)
    except (AttributeError, OSError):
        return False


def _shower(display: Display, format: str) -> Callable[["Update"], None]:
    space = ""

    def show(update: "Update") -> None:
        nonlocal space
        final, pending = update.text, update.pending_text
        if format == "words":
            final = "".join(f" {word.spoken}" for word in update.words)
            final, space = (space + final[1:], " ") if final else ("", space)
            pending = "".join(f" {word.spoken}" for word in update.tentative)
        elif format == "json" and (update.words or update.pieces):
            step = tangora.Letter(tuple(update.words), pieces=tuple(update.pieces))
            final = tangora.render(step, "json", "dictation").decode()
        display.show(final, pending)
        for notice in update.notices:
            if notice.message:
                display.interject(notice.message)

    return show


@contextmanager
def _stopping(*stops: Callable[[], None]) -> Iterator[None]:
    """The first Ctrl-C asks the sound to end, so that no step is cut short. A second aborts."""
    numbers = signal.SIGINT, signal.SIGTERM
    usual = [signal.getsignal(number) for number in numbers]

    def restore() -> None:
        for number, handler in zip(numbers, usual, strict=True):
            signal.signal(number, handler)

    def ask(*_: object) -> None:
        restore()
        for stop in stops:
            stop()

    for number in numbers:
        signal.signal(number, ask)
    try:
        yield
    finally:
        restore()


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65_535), default=8286, show_default=True)
@click.option("--token", help="In place of the stored one. TANGORA_TOKEN does so privately.")
@click.option("--certificate", type=PATH, help="For HTTPS, which a remote microphone needs.")
@click.option("--key", type=PATH, help="The certificate's key, if it is in a file of its own.")
@click.option("--speaker", metavar="NAME", help='Whom a model such as "whisper-1" means.')
@quality_option
@click.option("--open", "opens", is_flag=True, help="Open the page in a browser.")
def serve(
    host: str,
    port: int,
    token: str | None,
    certificate: Path | None,
    key: Path | None,
    speaker: str | None,
    quality: str | None,
    opens: bool,
) -> None:
    """Start the workstation: a page to enrol, dictate and correct, and an OpenAI-style API."""
    station = tangora.Workstation(
        host, port, token=token, certificate=certificate, key=key, speaker=speaker, quality=quality
    )
    note(f"The workstation is at {station.page_url}\nCtrl-C ends.")
    station.run(click.launch if opens else None)


@click.command()
@click.option("--new", is_flag=True, help="Replace it, from the server's next start.")
def token(new: bool) -> None:
    """Print the workstation's token, which API clients give as their key."""
    click.echo(tangora.workstation_token(renew=new))
