"""What several tools need: data folders, tables, a synthetic voice and other recognizers."""
