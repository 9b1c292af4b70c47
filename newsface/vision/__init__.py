"""What the picture shows: shots, faces, lips and overlaid text."""
