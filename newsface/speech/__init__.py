"""What the sound holds: speech, voices and pitch."""
