"""The examples of docs/extending.md, run from the page."""

import re
import shutil
from pathlib import Path

import pytest
import soundfile

import tangora
from tangora.scoring import count_errors
from tangora.text.normalise import spoken_words
from tools.replication import german

PAGE = (Path(__file__).parents[1] / "docs" / "extending.md").read_text("utf-8")
SECTIONS = dict(section.split("\n", 1) for section in PAGE.split("\n## ")[1:])


def printed_by(title):
    printed = []
    code = "\n".join(re.findall(r"```python\n(.*?)```", SECTIONS[title], re.DOTALL))
    exec(code, {"print": printed.append})
    return printed


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="it needs espeak-ng")
def test_german_is_trained_and_heard_with_its_umlauts(run):
    title = "Your own lexicon and phone set"
    (folder,) = re.findall(r"^    python -m tools.replication.german (.*)", SECTIONS[title], re.M)
    german.main([folder], standalone_mode=False)
    for command in re.findall(r"^    tangora (.*)", SECTIONS[title], re.M):
        run(*command.split())
    report = tangora.score("de/test", "heard", as_written=True)
    assert (len(report.alignments), report.missing) == (german.N_TEST, ())
    assert report.counts.rate < 0.03
    right = {pair.hypothesis for pair in report.pairs if pair.correct}
    assert right >= {"straße", "große", "ärztin", "zählt", "zahlt"}
    (letter,) = printed_by(title)
    assert f"{letter}\n" == Path("heard/150.txt").read_text("utf-8")


@pytest.mark.parametrize(
    ("title", "n_examples", "incomplete"),
    [("Your own front end", 1, "cepstra"), ("Your own quantizer", 2, "slopes")],
)
def test_a_model_with_a_swapped_part_knows_the_letter_that_it_was_trained_on(
    title, n_examples, incomplete, sample_lines, sample_samples
):
    Path("recordings").mkdir()
    for number, (text, samples) in enumerate(sample_lines):
        soundfile.write(f"recordings/{number}.wav", samples, 16_000)
        Path(f"recordings/{number}.txt").write_text(text)
    soundfile.write("letter.wav", sample_samples, 16_000)
    said = spoken_words(" ".join(text for text, _ in sample_lines))
    heard = [" ".join(word.spoken for word in letter.words) for letter in printed_by(title)]
    rates = [count_errors(said, words.split()).rate for words in heard]
    assert len(rates) == n_examples
    assert max(rates) < 1 / 3  # it was trained on 44 words, and chooses among all of English
    with pytest.raises(tangora.TangoraError, match="is its author's own, and must be passed in"):
        tangora.AcousticModel.load(f"{incomplete}.safetensors")
