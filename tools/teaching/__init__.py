"""Training the head on Whisper's encoder, and the starter as its pupil. This needs PyTorch."""
