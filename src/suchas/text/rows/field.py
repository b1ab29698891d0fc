"""One field of a rule for rows, seen alone."""

from typing import Any

import msgspec

from suchas.text.rows.blocks import Blocks, Label
from suchas.text.rows.table import Table
from suchas.text.rows.template import Template, written


class RowField(msgspec.Struct, frozen=True):
    """A path for each layout that has the field: region rules, outermost first, and then the field's own."""

    field: str
    paths: tuple[tuple[Any, ...], ...]

    def __str__(self) -> str:
        return "\n".join(self.described(region, own) for *_, region, own in self.paths)

    def described(self, region: Template | Table | Blocks, own: object) -> str:
        if isinstance(own, Label):
            return f"{own} in {region}"
        if isinstance(region, Table):
            return region.name_of(self.field)
        template = region.opening if isinstance(region, Blocks) else region
        return "^" + written(template.parts, lambda slot: "(" if slot.field == self.field else None)
