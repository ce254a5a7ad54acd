"""Prompting the enrolment script in the terminal, for `tangora enroll --record`."""

import sys

import click

import tangora
from tangora.cli.terminal import note

_KEYS = "Enter records, s skips, r redoes the last, f finishes, q stops for now"
_METER_WIDTH, _METER_FLOOR_DB = 30, -60

device_option = click.option(
    "--device", metavar="N|NAME", help="A microphone.  [default: the system's]"
)


def record_script(name: str, device: str | None) -> bool:
    """Go on from where `name` stopped, and tell whether to train now."""
    reading, microphone = tangora.ScriptReading(name), tangora.Microphone(device)
    note(f"Read each sentence to {microphone.name}, with a short pause after each word.")
    note(f"Two seconds of silence end a take. {_KEYS}.")
    number, previous = reading.next_number(), None
    try:
        while True:
            match _ask(reading, number):
                case "q":
                    break
                case "f":
                    return True
                case "" if number is None:
                    return True
                case "r" if previous is not None:
                    number = previous
                case "s" if number is not None:
                    reading.skip(number)
                    number, previous = reading.next_number(number), number
                case "" if number is not None:
                    verdict = reading.submit(number, _take(microphone).samples)
                    note(verdict)
                    if not verdict.problem:
                        number, previous = reading.next_number(number), number
                case _:
                    note(f"{_KEYS}.")
    except (click.Abort, KeyboardInterrupt):
        note("")
    note(
        f"{reading.states().count('read')} sentences are kept. The same command goes on from here."
    )
    return False


def _ask(reading: "tangora.ScriptReading", number: int | None) -> str:
    if number is None:
        note("\nThat was the last sentence. Enter finishes.")
    else:
        sentence = click.style(reading.sentences[number], bold=True)
        note(f"\n{number + 1}/{len(reading.sentences)}  {sentence}")
    answer: str = click.prompt(">", "", show_default=False, prompt_suffix=" ", err=True)
    return answer.strip().lower()


def _take(microphone: "tangora.Microphone") -> "tangora.Endpointer":
    take, shows_meter = tangora.Endpointer(), sys.stderr.isatty()
    for samples in microphone:
        if take.push(samples):
            break
        if shows_meter:
            bars = "#" * round(_METER_WIDTH * min(1 - take.level_db / _METER_FLOOR_DB, 1))
            click.echo(f"\rRecording [{bars:{_METER_WIDTH}}]", nl=False, err=True)
    if shows_meter:
        click.echo("\r\x1b[K", nl=False, err=True)
    return take
