import shutil
import subprocess

import numpy as np
import pytest

from tangora.language.files import load_language_model

pytestmark = pytest.mark.skipif(not shutil.which("irstlm"), reason="install Debian's irstlm")


def irstlm(sentences, folder, *options):
    (folder / "text").write_text("".join(f"<s> {' '.join(words)} </s>\n" for words in sentences))
    command = ["irstlm", "tlm", "-tr=text", "-n=3", "-o=model.arpa", *options]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder / "model.arpa"


@pytest.mark.parametrize("options", [["-lm=wb"], ["-lm=ikn", "-ps=no"], ["-lm=sb", "-bo=yes"]])
def test_its_files_score_as_kenlm_scores_them(tmp_path, babble, options):
    kenlm = pytest.importorskip("kenlm", reason="install the extra `kenlm`")
    path = irstlm(babble(500, seed=0, n_words=400), tmp_path, *options)
    model, reference = load_language_model(path), kenlm.Model(str(path))
    for sentence in babble(50, seed=1, n_words=400):
        expected = reference.score(" ".join(sentence)) * np.log(10)
        found = model.score_text([sentence]).sum()
        assert found == pytest.approx(expected, rel=1e-4)


def test_its_file_decodes(tmp_path, sample, run):
    said = sample.with_suffix(".txt").read_text()
    path = irstlm([line.split() for line in said.splitlines()] * 2, tmp_path, "-lm=wb")
    heard = run("transcribe", sample, "--lm", path, "--format", "words").stdout
    assert heard.split() == said.split()
