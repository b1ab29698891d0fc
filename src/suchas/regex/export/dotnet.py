r""".NET's dialect. It reads UTF-16 units: an astral character is two, and in no class such as `\d`."""

from collections import defaultdict
from collections.abc import Sequence

from suchas.regex import ast
from suchas.regex.ast import SHORTHANDS, Chars, Greed, Look, Node, Repeat, concat, items_of
from suchas.regex.charset import ASTRAL, EVERYTHING, SURROGATES, CharSet, Range, charset_of
from suchas.regex.export.dialects import Foreign
from suchas.regex.groups import Parts, is_plain, parts_of
from suchas.regex.properties import outermost, properties_of

_FIRST_ASTRAL, _FIRST_HIGH, _FIRST_LOW, _HALVES = 0x10000, 0xD800, 0xDC00, 0x400


class _Units(Chars, frozen=True):
    """A set with all astral characters, in a place where it does no harm to take one as two units."""


class Dotnet(Foreign):
    known = ~(ASTRAL | SURROGATES)
    digit = r"\d"
    space = r"\s\x1c-\x1f"

    def branches(self, branches: Sequence[Node]) -> str:
        return super().branches([_with_units(branch) if is_plain(branch) else branch for branch in branches])

    def named(self, branches: Sequence[Node]) -> str:
        self.notes.append("The value is group 1, which the branches share under the name value.")
        return "|".join(self.grouped(branch, "(?<value>") for branch in branches)

    def repeat(self, node: Repeat) -> str:
        if node.greed is Greed.POSSESSIVE:
            return f"(?>{super().repeat(Repeat(node.item, node.low, node.high))})"
        inner = node.item
        if isinstance(inner, Repeat) and 1 < inner.low != inner.high and properties_of(inner).shortest:
            # .NET would take (?:a{2,4})+ for a{2,}, which ends elsewhere. A sure test parts them.
            after_something = Look(_Units(ast.ANYTHING.members), behind=True)
            node = Repeat(concat([inner, after_something]), node.low, node.high, node.greed)
        return super().repeat(node)

    def chars(self, node: Chars) -> str:
        plain = Chars(node.members, node.negated)
        points = charset_of(plain)
        if not points & ASTRAL:
            return super().chars(plain)
        if isinstance(node, _Units):
            return self._with_halves(plain)
        self.notes.append(
            r"The \ud800... lists are characters beyond U+FFFF, which .NET's classes leave out."
        )
        options = [self._single_units(points)] if points & self.known else []
        return f"(?:{'|'.join(options + self._pairs(points & ASTRAL))})"

    def _single_units(self, points: CharSet) -> str:
        return r"\P{Cs}" if self.known <= points else self.by_categories(points)

    def _with_halves(self, node: Chars) -> str:
        """A set with all astral characters, which then takes each of their two units."""
        if node == ast.DOT or charset_of(node) == EVERYTHING:
            return super().chars(node)
        return self.bracketed(self.ranges(~charset_of(node) & self.known), negated=True)

    def _pairs(self, astral: CharSet) -> list[str]:
        """The characters as pairs of units. First units that share their second ones are listed together."""
        lows_by_high: dict[int, list[Range]] = defaultdict(list)
        for first, last in astral.ranges():
            for block in range(first - first % _HALVES, last + 1, _HALVES):
                low_range = _FIRST_LOW + max(first - block, 0), _FIRST_LOW + min(last - block, _HALVES - 1)
                lows_by_high[_FIRST_HIGH + (block - _FIRST_ASTRAL) // _HALVES].append(low_range)
        highs_by_lows: dict[tuple[Range, ...], list[Range]] = defaultdict(list)
        for high, lows in lows_by_high.items():
            highs_by_lows[tuple(lows)].append((high, high))
        return [self._units(highs) + self._units(lows) for lows, highs in highs_by_lows.items()]

    def _units(self, ranges: Sequence[Range]) -> str:
        merged = CharSet.of_ranges(ranges).ranges()
        runs = "".join("-".join(map(self.code_point, dict.fromkeys(run))) for run in merged)
        return runs if len(ranges) == 1 and ranges[0][0] == ranges[0][1] else f"[{runs}]"

    def member(self, member: str) -> str:
        """Without its astral characters, which are spelt as pairs."""
        spell = super().member
        if member in SHORTHANDS:
            return spell(member)
        runs = (charset_of(Chars((member,))) - ASTRAL - SURROGATES).ranges()
        return "".join(spell("-".join(map(chr, dict.fromkeys(run)))) for run in runs)

    def code_point(self, code: int) -> str:
        return f"\\u{code:04x}"


def _with_units(branch: Node) -> Node:
    """Spares the commonest runs, such as `"[^"]+"`, their pairs: where neither end can fall inside one."""
    before, value, after = map(items_of, parts_of(branch))
    items = [*before, *value, *after]
    for index, item in enumerate(items):
        match item:
            case Repeat(Chars() as chars, 0 | 1, None, greed) if _has_all_astral(chars):
                if _starts_whole(items[:index]) and _ends_whole(items[index + 1 :], greed):
                    items[index] = Repeat(_Units(chars.members, chars.negated), item.low, None, greed)
            case Look(Chars() as chars, behind, True) if _has_all_astral(chars):
                items[index] = Look(_Units(chars.members, chars.negated), behind, True)
    end = len(before) + len(value)
    return Parts(concat(items[: len(before)]), concat(items[len(before) : end]), concat(items[end:])).branch()


def _has_all_astral(chars: Chars) -> bool:
    return not ASTRAL - charset_of(chars)


def _starts_whole(before: list[Node]) -> bool:
    # A run that opens the branch and fits from a pair's second unit has already fitted from its first.
    return not before or any(
        item in (ast.LINE_START, ast.TEXT_START) or properties_of(_seen(item, behind=True)).shortest
        for item in before
    )


def _ends_whole(after: list[Node], greed: Greed) -> bool:
    if not after:
        return greed is not Greed.LAZY
    if greed is Greed.POSSESSIVE or after[0] in (ast.LINE_END, ast.TEXT_END):
        return True
    return not outermost(_seen(after[0], behind=False), last=False) & ASTRAL


def _seen(node: Node, behind: bool) -> Node:
    """What a lookaround on that side demands; any other node as it is."""
    return node.item if isinstance(node, Look) and node.behind == behind and not node.negated else node
