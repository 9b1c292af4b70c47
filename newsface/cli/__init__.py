"""The `newsface` command: a thin skin on `Archive`."""

import os
import sys


def main() -> None:
    # The stages run side by side on threads of their own; a thread pool in BLAS would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from newsface.cli.app import app
    from newsface.errors import NewsfaceError

    try:
        app(prog_name="newsface")
    except NewsfaceError as error:
        from newsface.cli.output import say

        say(f"Error: {error}")
        sys.exit(1)
