"""One field of a rule for rows, seen alone: as it is printed, explained and exported."""

from typing import Any

import msgspec

from suchas.errors import SuchasError
from suchas.regex.rule import RegexRule
from suchas.renderings import ExplainedBranch, Piece
from suchas.text.rows.blocks import Blocks, Label
from suchas.text.rows.table import Table
from suchas.text.rows.template import Stretch, Template, written

Layout = Template | Table | Blocks


class RowField(msgspec.Struct, frozen=True):
    """A path for each layout that has the field: region rules, outermost first, and then the field's own."""

    field: str
    paths: tuple[tuple[Any, ...], ...]

    def __str__(self) -> str:
        return "\n".join(self._described(region, own) for *_, region, own in self.paths)

    def _described(self, region: Layout, own: object) -> str:
        if isinstance(own, Label):
            return f"{own} in {region}"
        return region.name_of(self.field) if isinstance(region, Table) else self._pattern(region, own)

    def _pattern(self, region: Template | Blocks, own: object, opening: str = "(") -> str:
        template = region.opening if isinstance(region, Blocks) else region
        if isinstance(region, Blocks) and isinstance(own, Label):
            return region.pattern_for(own)
        return "^" + written(template.parts, lambda slot: opening if slot.field == self.field else None)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where its values are, as for a regex."""
        spans = set()
        for *regions, own in self.paths:
            found = [Stretch(0, len(text), {})]
            for region in regions:
                found = [inner for start, end, _ in found for inner in region.stretches(text, start, end)]
            for start, end, cells in found:
                if cell := own.cell(text, start, end) if isinstance(own, Label) else cells.get(self.field):
                    spans.add(cell[:2])
        return sorted(spans)

    def as_regex(self) -> RegexRule:
        """A regex that finds the same values."""
        patterns = []
        for *_, region, own in self.paths:
            if isinstance(region, Table):
                raise SuchasError(
                    "It is a column of a table, whose edges are read from each header. No regex can do that."
                )
            patterns.append(self._pattern(region, own, "(?P<value>"))
        return RegexRule.by_lines(patterns).for_field("value")

    def explained(self) -> list[ExplainedBranch]:
        from suchas.regex.explanation import explain_rule

        branches = []
        for *above, region, own in self.paths:
            pieces = [Piece(str(heading.opening), "below the heading that fits this") for heading in above]
            if isinstance(region, Table):
                pieces += [
                    Piece(region.name_of(self.field), "in each line below the header whose cells fit:")
                ]
                pieces += [Piece(str(region.row), "the row, with a tab between each two cells")]
            else:
                pieces += [Piece(str(region), "the first match of what follows")] * isinstance(own, Label)
                pattern = own.pattern if isinstance(own, Label) else self._pattern(region, own)
                pieces += explain_rule(RegexRule.by_lines([pattern]))[0].pieces
            branches.append(ExplainedBranch(self._described(region, own), tuple(pieces)))
        return branches
