"""P(W): n-grams and their successors, behind one interface."""
