"""Learning acoustic models from recordings."""
