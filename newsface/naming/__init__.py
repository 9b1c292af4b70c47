"""From stored observations to speakers, stories and names."""
