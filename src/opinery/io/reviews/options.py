"""What the user may say about an input. Whatever is None is found from the file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    """Column names match whatever their case and spacing. An empty name means "use no column for this"."""

    text: str | None = None
    title: str | None = None
    id: str | None = None
    product: str | None = None
    rating: str | None = None
    date: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    rating_scale: float | None = None
    day_first: bool | None = None

    @property
    def named_columns(self) -> dict[str, str]:
        """The roles that the user has decided, with the name given for each."""
        names = {role: getattr(self, role) for role in ("text", "title", "id", "product", "rating", "date")}
        return {role: name for role, name in names.items() if name is not None}
