"""Recipes: each makes one of the shipped models again."""
