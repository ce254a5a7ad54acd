"""Word error against the amount of enrolment, and on other speech than David's `letters`."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import click

import tangora
from tangora.audio.reading import read_samples
from tangora.scoring import ScoreReport, score_texts
from tangora.storage import write_atomically
from tools.benchmarks.changes import Scene, careless_reading
from tools.common.bench import TASKS, Bench, bench_command, transcriber
from tools.common.peers import sphinx
from tools.common.peers.trials import Corpus, run_trial, write_wav
from tools.common.tables import percent, table, with_interval

_DIGITS = "zero one two three four five six seven eight nine".split()


def enrol_carelessly(bench: Bench) -> None:
    folder = bench.work / "audio" / "careless"
    for recording in tangora.find_recordings(bench.voice / "enroll", with_texts=True):
        scene = Scene.of(read_samples(recording), recording, bench.data)
        write_wav(folder / f"{recording.name}.wav", careless_reading(scene))
        write_atomically(folder / f"{recording.name}.txt", f"{recording.text}".encode())
    bench.enrol_as("careless", [folder])


def enrolment_rows(bench: Bench) -> Iterator[list[str]]:
    bench.enrol_as("brief", sorted((bench.voice / "enroll").glob("*.opus"))[:25])
    enrol_carelessly(bench)
    yield ["Enrolment", "letters", "Distinct words wrong", "words"]
    for title, speaker in {
        "All of `enroll`": "learned",
        "The same, with one word in twenty skipped, repeated or misread": "careless",
        "Its first 25 recordings": "brief",
        "None": None,
    }.items():
        letters, words = (
            bench.corpus(task).score(
                transcriber(bench.recognizer(speaker, task)), homophones=task == "words"
            )
            for task in TASKS
        )
        wrong = {pair.reference for pair in letters.pairs if pair.reference and not pair.correct}
        yield [title, with_interval(letters), str(len(wrong)), with_interval(words)]


def lone_words(bench: Bench) -> ScoreReport:
    """Each of the `words`, cut out with no silence around it."""
    recognizer, said, heard = bench.recognizer("learned", "words"), [], []
    for recording in tangora.find_recordings(bench.voice / "words", with_texts=True):
        scene = Scene.of(read_samples(recording), recording, bench.data)
        said += f"{recording.text}".split()
        for start, end in scene.words:
            heard.append(" ".join(w.spoken for w in recognizer.recognize(scene.samples[start:end])))
    names = list(map(str, range(len(said))))
    texts, hypotheses = (dict(zip(names, each, strict=True)) for each in (said, heard))
    return score_texts(texts, hypotheses, homophones=True)


def search_errors(bench: Bench) -> tuple[int, int]:
    """How many of the errors on `letters` are the search's fault, and how many there are.

    Each recording is searched again, with beams about twice as wide, among only the words
    that were said or heard. An error that then vanishes had a lower score than the right word.
    """
    corpus, word_list = bench.corpus("letters"), bench.work / "candidates.txt"
    scores = corpus.score(transcriber(bench.recognizer("learned", "letters")))
    thorough = tangora.SearchSettings(beam=20, word_beam=16, most_tokens=10_000)
    n_mended = 0
    for name, pairs in scores.alignments.items():
        words = {word for pair in pairs for word in (pair.reference, pair.hypothesis) if word}
        write_atomically(word_list, "\n".join(sorted(words)).encode())
        recognizer = tangora.Recognizer("learned", vocabulary=word_list, settings=thorough)
        again = score_texts(
            {name: corpus.texts[name]}, {name: transcriber(recognizer)(corpus.audio[name])}
        )
        n_mended += max(sum(not pair.correct for pair in pairs) - again.counts.n_errors, 0)
    return n_mended, scores.counts.n_errors


def digits(bench: Bench) -> ScoreReport:
    """Six more real voices, not enrolled, at 8 kHz."""
    word_list = bench.work / "digits.txt"
    write_atomically(word_list, "\n".join(_DIGITS).encode())
    recognizer = tangora.Recognizer(language_model="uniform", vocabulary=word_list)
    manifests = sorted((bench.data / "digits").glob("*-test.tsv"))
    takes = dict(zip(map(str, itertools.count()), tangora.find_recordings(manifests), strict=False))
    return score_texts(
        {name: f"{take.text}" for name, take in takes.items()},
        {name: " ".join(w.spoken for w in recognizer.recognize(t)) for name, t in takes.items()},
    )


def other_rows(bench: Bench) -> Iterator[list[str]]:
    yield ["Test", "Word error"]
    yield ["`words`, each alone with no silence around it", with_interval(lone_words(bench))]
    folder = bench.data / "sentences-bdl"
    bench.enrol_as("bdl", [folder / "enroll.tsv"])
    corpus = Corpus.copy(folder / "test.tsv", bench.work / "audio" / "bdl")
    for title, speaker in (("enrolled", "bdl"), ("not enrolled", None)):
        scores = corpus.score(transcriber(tangora.Recognizer(speaker)))
        yield [f"`sentences-bdl`, {title}", with_interval(scores)]
    results = bench.work / "hypotheses" / "stock-pocketsphinx" / "bdl"
    trial = run_trial(lambda: sphinx.load(None, bench.arpa("letters")), corpus, results, reuse=True)
    scores = score_texts(corpus.texts, trial.hypotheses)
    yield ["`sentences-bdl`, stock PocketSphinx with our trigram", with_interval(scores)]
    yield ["`digits`, not enrolled, ten words", percent(digits(bench).counts.rate)]


@bench_command
def main(data: Path, work: Path) -> None:
    """Print the tables as Markdown. WORK keeps the profiles and PocketSphinx's results."""
    bench = Bench(data, work)
    bench.enrol("learned")
    for rows in (enrolment_rows, other_rows):
        click.echo(table(rows(bench)) + "\n")
    click.echo("Search errors on `letters`: {} of {}.".format(*search_errors(bench)))


if __name__ == "__main__":
    main()
