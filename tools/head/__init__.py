"""Training the head that ships: `python -m tools.head DATA WORK`. This needs PyTorch."""
