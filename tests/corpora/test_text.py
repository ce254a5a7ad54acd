from corpora.text import without_recorded


def test_a_recorded_sentence_is_dropped_whatever_its_marks_and_capitals(tmp_path):
    (folder := tmp_path / "sentences-bdl").mkdir()
    (folder / "a.wav").touch()
    (folder / "test.tsv").write_text("audio\ttext\na.wav\tWell, I see it.\n")
    text = [["Well", "I", "see", "it", "<exclamation-point>"], ["i", "see", "it"]]
    assert without_recorded(text, tmp_path) == text[1:]
