"""Name the people in TV news from the programme's own words and banners."""

from typing import TYPE_CHECKING, Any

from newsface.errors import NewsfaceError

if TYPE_CHECKING:
    from newsface.archive import Archive

__all__ = ["Archive", "NewsfaceError"]


def __getattr__(name: str) -> Any:
    if name == "Archive":
        from newsface.archive import Archive

        return Archive
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
