"""Flags: yes for a document in which a regex is found, and no for any other."""

import msgspec

from suchas.regex.rule import RegexRule

ANSWERS = ("no", "yes")
"""A flag as text, by its truth value."""

_LABELS = {
    **dict.fromkeys(["true", "yes", "y", "1", "ja", "oui", "sí", "wahr", "vrai"], True),
    **dict.fromkeys(["false", "no", "n", "0", "nein", "non", "falsch", "faux"], False),
}


class Flag(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag="flag", tag_field="type"):
    rule: RegexRule

    def holds_for(self, text: str) -> bool:
        return next(self.rule.spans(text), None) is not None


def answer_of(label: str) -> bool | None:
    """None for a label that is neither yes nor no."""
    return _LABELS.get(label.strip().casefold())
