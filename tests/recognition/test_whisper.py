"""Our graphs against transformers' own Whisper."""

import numpy as np
import pytest

from tangora.audio.finding import find_recordings
from tangora.audio.reading import read_samples
from tangora.best import shipped_head
from tangora.frontend.spectrum import band_power
from tangora.text.normalise import spoken_words
from tangora.whisper.decoder import Judge, TokenTree
from tangora.whisper.download import REPOSITORY, REVISION
from tangora.whisper.encoder import encode
from tangora.whisper.files import whisper_folder


@pytest.fixture
def encoding(whisper, sample_lines):
    return encode(band_power(sample_lines[1][1], shipped_head().head.filterbank), 0.0)


def test_a_few_stand_ins_give_what_thirty_seconds_of_padding_give(encoding):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    model = transformers.WhisperModel.from_pretrained(REPOSITORY, revision=REVISION)
    padded = np.full((1, 80, 3000), (4 - 6.5) / 4, np.float32)
    padded[0, :, : len(encoding.bands)] = encoding.bands.T
    with torch.no_grad():
        theirs = model.encoder(torch.tensor(padded)).last_hidden_state[0].numpy()
    n_steps = len(encoding.taps)
    assert (
        np.corrcoef(theirs[:n_steps].ravel(), encoding.memory.rows[:n_steps].ravel())[0, 1] > 0.98
    )


def test_a_tree_scores_each_string_as_if_alone_and_prefers_what_was_said(encoding):
    judge = Judge(whisper_folder())
    strings = ["thank you for your letter", "thank you for your ladder", "thank you four"]

    def scores(some):
        tree = TokenTree()
        nodes = [tree.extend(0, judge.tokens(string)) for string in some]
        return judge.score(tree, encoding.memory)[0][nodes]

    together = scores(strings)
    np.testing.assert_allclose(together, [scores([each])[0] for each in strings], atol=0.7)
    assert together[0] > together[1:].max() + 2


@pytest.mark.parametrize("silent_frames", range(0, 400, 57))
def test_the_decoder_hears_a_window_of_any_length(whisper, sample_lines, silent_frames):
    judge, tree = Judge(whisper_folder()), TokenTree()
    start = band_power(sample_lines[2][1], shipped_head().head.filterbank)[:300]
    memory = encode(np.pad(start, ((0, silent_frames), (0, 0))), 0.0).memory
    node = tree.extend(0, judge.tokens("we would be happy"))
    assert judge.score(tree, memory)[0][node] > -5


def test_the_decoder_hears_short_sentences(whisper, data):
    judge, filterbank, scores = Judge(whisper_folder()), shipped_head().head.filterbank, []
    for recording in find_recordings(data / "sentences-bdl" / "enroll.tsv")[:30:3]:
        tree, power = TokenTree(), band_power(read_samples(recording), filterbank)
        node = tree.extend(0, judge.tokens(" ".join(spoken_words(recording.text))))
        scores.append(judge.score(tree, encode(power, 0.0).memory)[0][node])
    assert min(scores) > -15  # deaf, it gives about -50
