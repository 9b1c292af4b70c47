"""Models trained by this project. Installed as `newsface.shipped.models`."""
