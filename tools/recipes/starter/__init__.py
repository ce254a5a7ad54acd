"""Training the starter that ships."""
