"""Where a labelled value stands in JSON."""

from html import escape
from typing import cast

from suchas.labels import Value
from suchas.tree.index import PageIndex, Place
from suchas.tree.json.engine import JsonRegion
from suchas.tree.json.page import JsonPage
from suchas.tree.page import Page


def escaped(value: Value) -> Value:
    """The value as a string of HTML has it."""
    return value._replace(text=escape(value.text, quote=False))


class JsonIndex(PageIndex):
    """A key may be a value too, as the currencies are in `{"USD": 1.08, "GBP": 0.86}`."""

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.region = JsonRegion(page.tree)  # type: ignore[assignment]
        self._page = cast(JsonPage, page)

    def places(self, value: Value) -> list[Place]:
        return (
            super().places(value)
            or super().places(escaped(value))
            or ([self.place(0)] if value.text in self._page.keys else [])
        )
