"""Recipes, benchmarks and replications. `python -m tools` lists them."""
