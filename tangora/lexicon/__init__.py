"""How words are pronounced: by a dictionary, or by a guess from their spelling."""
