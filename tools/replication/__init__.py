"""Replication: published experiments, run again."""
