r""".NET's dialect. It reads UTF-16 units: an astral character is two, and in no class such as `\d`."""

from collections import defaultdict
from collections.abc import Sequence

from suchas.regex.ast import SHORTHANDS, Chars, Edge, Greed, Node, Repeat, concat
from suchas.regex.charset import ASTRAL, SURROGATES, CharSet, Range, charset_of
from suchas.regex.export.dialects import Foreign
from suchas.regex.properties import properties_of

_FIRST_ASTRAL, _FIRST_HIGH, _FIRST_LOW, _HALVES = 0x10000, 0xD800, 0xDC00, 0x400


class Dotnet(Foreign):
    known = ~(ASTRAL | SURROGATES)
    digit = r"\d"
    space = r"\s\x1c-\x1f"

    def named(self, branches: Sequence[Node]) -> str:
        self.notes.append("The value is group 1, which the branches share under the name value.")
        return "|".join(self.grouped(branch, "(?<value>") for branch in branches)

    def repeat(self, node: Repeat) -> str:
        if node.greed is Greed.POSSESSIVE:
            return f"(?>{super().repeat(Repeat(node.item, node.low, node.high))})"
        inner = node.item
        if isinstance(inner, Repeat) and 1 < inner.low != inner.high and properties_of(inner).shortest:
            # .NET would take (?:a{2,4})+ for a{2,}, which ends elsewhere. A sure test parts them.
            node = Repeat(concat([inner, Edge(r"(?<=[\s\S])")]), node.low, node.high, node.greed)
        return super().repeat(node)

    def chars(self, node: Chars) -> str:
        points = charset_of(node)
        if not points & ASTRAL:
            return super().chars(node)
        self.notes.append(
            r"The \ud800... lists are characters beyond U+FFFF, which .NET's classes leave out."
        )
        options = [self._single_units(points)] if points & self.known else []
        return f"(?:{'|'.join(options + self._pairs(points & ASTRAL))})"

    def _single_units(self, points: CharSet) -> str:
        return r"\P{Cs}" if self.known <= points else self.by_categories(points)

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
