"""Word error of tangora and its peers: enrolled or not, on clean, fluent and changed speech.

Each TEST is a group or a single test, and the default is `clean`. WORK keeps every enrolment and
hypothesis, so a stopped run goes on. Those hypotheses that a change to tangora outdates are made
again.

The quality `best` needs `tangora models download`, and the peers need the extra `peers`. Adapting
PocketSphinx needs Debian's sphinxtrain, sphinxbase-utils and pocketsphinx.
"""

from functools import partial
from pathlib import Path

import click

from tangora.cli.terminal import bar
from tangora.scoring import score_texts
from tools.benchmarks import systems
from tools.benchmarks.conditions import CONDITIONS, GROUPS, SPEECH, Condition
from tools.common.bench import Bench, bench_command
from tools.common.peers.trials import run_trial
from tools.common.tables import table, with_interval


def word_error(system: str, condition: Condition, bench: Bench) -> str:
    """A cell of the table, empty where the system cannot enrol as the condition asks."""
    if not (variant := systems.variant(system, condition)):
        return ""
    corpus = SPEECH[condition.speech](bench, bench.work / "audio" / condition.speech)
    trial = run_trial(
        partial(systems.load, system, condition, bench),
        corpus,
        bench.work / "hypotheses" / variant / condition.speech,
        reuse=True,
        progress=bar,
    )
    scores = score_texts(corpus.texts, trial.hypotheses, homophones=bool(condition.words))
    cell = with_interval(scores)
    click.echo(f"{condition.title}; {system}: {cell}", err=True)
    return cell


@bench_command
@click.argument("tests", nargs=-1, metavar="[TEST]...", type=click.Choice([*GROUPS, *CONDITIONS]))
@click.option(
    "--system",
    "chosen",
    multiple=True,
    type=click.Choice(list(systems.TITLES)),
    default=systems.QUALITIES,
    show_default=True,
    help="May be repeated.",
)
def main(data: Path, work: Path, tests: tuple[str, ...], chosen: tuple[str, ...]) -> None:
    bench, rows = Bench(data, work), [["Test", *map(systems.TITLES.__getitem__, chosen)]]
    for name in (name for test in tests or ["clean"] for name in GROUPS.get(test, [test])):
        condition = CONDITIONS[name]
        rows.append([condition.title, *(word_error(each, condition, bench) for each in chosen)])
    click.echo(table(rows))
    click.echo("\nWord error in percent, with 95% intervals. David's dictation is spliced.")


main.epilog = "\n\n".join(f"{group}: {', '.join(tests)}" for group, tests in GROUPS.items())

if __name__ == "__main__":
    main()
