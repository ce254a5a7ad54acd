"""Recipes and benchmarks. Run each as `python -m tools.NAME`."""
