"""Training the head that ships: `python -m tools.recipes.head DATA WORK`. This needs PyTorch."""
