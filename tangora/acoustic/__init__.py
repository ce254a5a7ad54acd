"""P(A|W): word HMMs and their output tables."""
