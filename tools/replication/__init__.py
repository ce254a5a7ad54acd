"""The experiments of docs/replication.md. Each yields the rows of one table."""
