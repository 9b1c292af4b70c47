"""How long work tells its caller what is going on."""

from __future__ import annotations


class Reporter:
    """Says nothing. Override either method to listen."""

    def tell(self, message: str) -> None:
        """Something that the user should know."""

    def progress(self, task: str, share: float) -> None:
        """The share of the whole job that is done, and what is being worked on."""


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"
