"""Opening and decoding recordings."""
