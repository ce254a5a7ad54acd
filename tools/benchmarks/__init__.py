"""Benchmarks: each measures figures of the manual."""
