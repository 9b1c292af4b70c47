"""Which text on screen names a face, and which face. `finding` runs the rest."""
