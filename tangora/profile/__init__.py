"""What is stored about each speaker."""
