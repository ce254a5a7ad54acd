"""Samples -> features -> symbols."""
