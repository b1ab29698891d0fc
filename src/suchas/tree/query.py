"""A query: a path of steps to the nodes that hold a field's values."""

from typing import Annotated, Literal

import msgspec

from suchas.tree.conditions import Condition, Name, Related
from suchas.tree.nodes import LINE, MAIN, TEXT
from suchas.tree.syntax import css_name, local_name

Only = Literal["first", "last"]


class Step(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A node with the tag (None: any element) that meets the conditions.

    It lies below the node of the step before: directly if `is_child`, else at any depth.
    """

    tag: Name | None = None
    conditions: tuple[Condition, ...] = ()
    is_child: bool = False

    def __str__(self) -> str:
        previous = next(
            (c for c in self.conditions if isinstance(c, Related) and c.relation == "previous"), None
        )
        conditions = "".join(str(condition) for condition in self.conditions if condition is not previous)
        if self.tag is None:
            name = "" if conditions[:1] in (".", "#", "[") else "*"
        else:
            name = "text()" if self.tag == TEXT else css_name(local_name(self.tag))
        return f"{previous.relative()} + {name}{conditions}" if previous else name + conditions


class Query(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The nodes at the last step whose text, or `attribute`, is not blank; or `only` one of them."""

    steps: Annotated[tuple[Step, ...], msgspec.Meta(min_length=1, max_length=32)]
    attribute: Name | None = None
    only: Only | None = None

    def __str__(self) -> str:
        path = "".join(f"{' > ' if step.is_child else ' '}{step}" for step in self.steps).lstrip(" >")
        if self.attribute in (LINE, MAIN):
            path = f"{self.attribute[1:]}({path})"
        elif self.attribute is not None:
            path += f" @{local_name(self.attribute)}"
        return f"{self.only}({path})" if self.only else path
