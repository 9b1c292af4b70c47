"""The signs that one story has ended and another begun."""
