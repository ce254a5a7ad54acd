"""The argmax over word strings."""
