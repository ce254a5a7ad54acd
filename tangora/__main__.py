"""The `tangora` command. `toggle` must act within a tenth of a second, so it goes round click."""

import sys

from tangora.errors import TangoraError


def main() -> None:
    match sys.argv[1:]:
        case ["toggle" as request] | ["toggle", "on" | "off" as request]:
            from tangora.desktop.remote import ask_dictation

            try:
                print(ask_dictation(request))
            except TangoraError as error:
                sys.exit(f"Error: {error}")
        case _:
            from tangora.cli import main as run_command

            run_command()


if __name__ == "__main__":
    main()
