"""P(W): counting, smoothing and looking up n-grams."""
