def test_learning_brings_words_and_can_be_undone(run, tmp_path, sample):
    before = run("transcribe", sample).stdout
    for number, topic in enumerate(["rent", "the roof", "parking", "our lease", "the lift"]):
        letter = f"I am writing about {topic}. Please call me.\n\nBest regards,\nMary Jonsson"
        (tmp_path / f"{number}.txt").write_text(letter)
    assert "perplexity went from" in run("learn", *tmp_path.glob("*.txt")).stderr
    assert "Mary Jonsson" in run("transcribe", sample).stdout
    assert "nothing new" in run("learn", tmp_path / "0.txt", status=1).stderr

    run("learn", "--undo")
    assert run("transcribe", sample).stdout == before
    assert "nothing has been learned" in run("learn", "--undo", status=1).stderr
