"""Building the folder DATA from each corpus's own home: `python -m corpora.prepare`."""
