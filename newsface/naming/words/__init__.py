"""Who speaks, as far as the words alone can tell."""
