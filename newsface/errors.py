"""The one exception that users are meant to see."""


class NewsfaceError(Exception):
    """An expected failure. Its message names the file, the cause and the remedy."""
