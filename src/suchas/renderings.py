"""A rule in other forms: for another engine, and in plain words."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Export:
    """A rule for another engine. With both a selector and a pattern, the pattern runs on each node."""

    pattern: str | None = None
    flags: str = ""
    xpath: str | None = None
    css: str | None = None
    namespaces: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    """What its user has to know, as sentences."""
    jq: str | None = None

    def __str__(self) -> str:
        return "\n".join(part for part in (self.xpath, self.css, self.jq, self.pattern) if part is not None)


@dataclass(frozen=True)
class Piece:
    """A part of a rule and what it means."""

    code: str
    meaning: str


@dataclass(frozen=True)
class ExplainedBranch:
    """One alternative of a rule, piece by piece."""

    code: str
    pieces: tuple[Piece, ...]
