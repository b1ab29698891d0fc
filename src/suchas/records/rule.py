"""A rule is a tree of record rules. The simplest has one region: the whole document."""

from collections.abc import Iterator

import msgspec

from suchas.records.layout import Layout


class RecordRule[RegionT, FieldT](
    msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True
):
    """Finds regions, each field inside its region, and there the further records of its `children`.

    Without a `region` rule, its one region is its parent's, or the document. A parent's fields hold for all
    the rows of its children, as a heading does. Several children are several kinds of record: where two
    find a region at one place, the first has it.
    """

    region: RegionT | None = None
    fields: dict[str, FieldT] = {}
    children: tuple[RecordRule[RegionT, FieldT], ...] = ()
    layout: Layout = Layout()
    """How the values of one region fall into rows, where a field comes more than once in it."""
    needs_children: bool = False
    """Whether a region in which its children find nothing gives no row."""

    @property
    def is_flat(self) -> bool:
        return self.region is None and not self.children

    def walk(
        self, above: tuple[object, ...] = ()
    ) -> Iterator[tuple[tuple[object, ...], RecordRule[RegionT, FieldT]]]:
        """This record rule and all below it, each with the region rules that lead to it."""
        regions = above if self.region is None else (*above, self.region)
        yield regions, self
        for child in self.children:
            yield from child.walk(regions)


class NestedRule(msgspec.Struct, frozen=True):
    """One field's rule, seen alone. Each path is region rules, outermost first, and then the field's own."""

    paths: tuple[tuple[object, ...], ...]

    def __str__(self) -> str:
        return "\n".join("  >>  ".join(map(str, path)) for path in self.paths)
