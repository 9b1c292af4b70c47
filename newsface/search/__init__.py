"""Search by example: describing pictures, keeping the descriptions, and ranking them."""
