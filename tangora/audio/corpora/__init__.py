"""The layouts in which corpora list their recordings, texts and speakers."""
