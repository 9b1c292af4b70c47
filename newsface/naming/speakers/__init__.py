"""Who speaks when, and which voices and faces are one person. `naming.cast` runs these."""
