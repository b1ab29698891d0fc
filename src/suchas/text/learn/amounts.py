"""A regex for a sum of money that is to become a number must not read `-$4.00` as 4, nor `$1.2M` as 1.2.

Few examples hold such a sum, so the search has no reason to allow for it. Its rule is widened afterwards.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from suchas.regex.rule import Kind, RegexRule
from suchas.training import Learned

_SUM = re.compile(r"([$¢-¥₠-⃀]) ?\d+(?:[.,]\d+)*")
_MULTIPLIER = Kind(r"(?:[kKmMB]\b|bn| [mb]illion)?", 'any multiplier, such as "M"')


def with_whole_sums(learned: Learned[RegexRule], texts: Sequence[str]) -> Learned[RegexRule]:
    rule, *rivals = (_widened(each, texts) for each in (learned.rule, *learned.rivals))
    return replace(learned, rule=rule, rivals=tuple(rivals))


def _widened(rule: RegexRule, texts: Sequence[str]) -> RegexRule:
    """Each change is made only if the rule needs it, and if the values in the `texts` stay as they are."""
    found = [list(rule.spans(text)) for text in texts]
    ends = [{end for _, end in spans} for spans in found]
    sums = [m for text, own in zip(texts, ends, strict=True) for m in _SUM.finditer(text) if m.end() in own]
    if not sums or not rule.natural:
        return rule

    def keeps_values(other: RegexRule) -> bool:
        return [list(other.spans(text)) for text in texts] == found

    first = sums[0]
    # A rule that needs a label before the sum finds no value in a negative one, and so no wrong value.
    if any(not value.startswith("-") for value in rule.values(f"-{first[0]}")):
        signs = "".join(sorted({each[1] for each in sums}))
        negative = rf"\B-{re.escape(signs) if len(signs) == 1 else f'[{signs}]'}\d+(?:[.,]\d+)*"
        signed = RegexRule((*rule.patterns, negative), True, rule.kinds)
        rule = signed if keeps_values(signed) else rule
    in_millions = f"{first.string[: first.end()]} million{first.string[first.end() :]}"
    if first.end() in {end for _, end in rule.spans(in_millions)}:
        patterns = tuple(map(_with_multiplier, rule.patterns))
        multiplied = RegexRule(patterns, True, (*rule.kinds, _MULTIPLIER))
        rule = multiplied if keeps_values(multiplied) else rule
    return rule


def _with_multiplier(pattern: str) -> str:
    """Within the value's group, where that ends the pattern."""
    body = pattern.removesuffix(r"\b")
    if re.compile(body).groups and body.endswith(")"):
        return f"{body[:-1]}{_MULTIPLIER.regex}){pattern[len(body) :]}"
    return body + _MULTIPLIER.regex + pattern[len(body) :]
