"""One field of a rule for rows, seen alone: as it is printed, explained and exported."""

from typing import TYPE_CHECKING, Any

import msgspec

from suchas.regex.rule import RegexRule
from suchas.text.rows.blocks import Blocks, Label
from suchas.text.rows.table import Table
from suchas.text.rows.template import Template, written
from suchas.text.rows.whole import BY_SPACES, twin_of

if TYPE_CHECKING:
    from suchas.renderings import ExplainedBranch

Layout = Template | Table | Blocks


class RowField(msgspec.Struct, frozen=True):
    """A path for each layout that has the field: region rules, outermost first, and then the field's own."""

    field: str
    paths: tuple[tuple[Any, ...], ...]
    layouts: tuple[Layout, ...] = ()
    """All the layouts that compete for its lines, where there are several."""

    def __str__(self) -> str:
        return "\n".join(self._described(region, own) for *_, region, own in self.paths)

    def _described(self, region: Layout, own: object) -> str:
        if isinstance(own, Label):
            return f"{own} in {region}"
        return region.name_of(self.field) if isinstance(region, Table) else self._pattern(region, own)

    def _pattern(self, region: Template | Blocks, own: object, opening: str = "(") -> str:
        template = region.opening if isinstance(region, Blocks) else region
        if isinstance(region, Blocks) and isinstance(own, Label):
            return f"^(?={written(template.parts, lambda slot: None)}){region.skip}{own.named('value')}"
        return "^" + written(template.parts, lambda slot: opening if slot.field == self.field else None)

    def as_regex(self) -> RegexRule:
        """A regex that finds the same values."""
        owns = {region: own for *_, region, own in self.paths}
        layouts = [(layout, owns.get(layout)) for layout in self.layouts]
        patterns = [
            self._pattern(twin_of(region) if isinstance(region, Table) else region, own, "(?P<value>")
            for *_, region, own in layouts or self.paths
        ]
        patterns = [
            pattern + "(?P<value>)" * ("(?P<value>" not in pattern and bool(layouts)) for pattern in patterns
        ]
        return RegexRule.by_lines(patterns).for_field("value")

    @property
    def notes(self) -> tuple[str, ...]:
        return (BY_SPACES,) if any(isinstance(region, Table) for *_, region, _ in self.paths) else ()

    def explained(self) -> list[ExplainedBranch]:
        from suchas.regex.explanation import explain_rule
        from suchas.renderings import ExplainedBranch, Piece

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
