"""Reading and cleaning captions, and finding the person names in them."""
