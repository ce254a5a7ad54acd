"""Written text -> spoken words."""
