"""What the user may say about how a table is read."""

from dataclasses import dataclass

from polarity.errors import unknown
from polarity.tabular.columns import Asked, as_list
from polarity.tabular.dates import ORDERS


@dataclass
class Options:
    """The keywords of `load_dataset`, which describes them."""

    text_column: Asked = None
    label_column: str | int | None = None
    date_column: str | int | None = None
    date_order: str | None = None
    stars: str | int | None = None
    emoticons: bool = False
    sheet: str | int | None = None
    scale: str | tuple[float, float] | None = None
    cuts: str | tuple[float, float] | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.date_order not in (None, *ORDERS):
            raise unknown("date order", self.date_order, ORDERS)
        if self.stars is not None:
            self.stars = str(self.stars).strip().lower()

    @property
    def columns(self) -> list[str]:
        return [*as_list(self.text_column), *as_list(self.label_column), *as_list(self.date_column)]

    @property
    def expects_ratings(self) -> bool:
        return (self.stars, self.scale, self.cuts) != (None, None, None)
