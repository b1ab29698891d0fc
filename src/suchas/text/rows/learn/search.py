"""The best template for lined-up rows: one choice at a time is changed, for as long as that gains."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from operator import itemgetter
from typing import NamedTuple

from suchas.text.rows.learn.alignment import CLOSING, DELIMITERS, RARE_DELIMITERS, Piece
from suchas.text.rows.learn.choices import (
    DAY_OR_MONTH,
    LINE_END,
    REST,
    Choice,
    Setting,
    cell_choices,
    continued_choices,
    marks_of,
    separator_choices,
)
from suchas.text.rows.learn.evidence import NO_ROW, SUMS, Evidence, Line, is_a_total
from suchas.text.rows.learn.row import Row
from suchas.text.rows.template import Option, Parts, Slot, Template, escaped, line_end

_WORD_END = r"(?:\s|$)"
_NUMBER = r"[-+]?[\d.,]+"
_TIME = re.compile(r".*\d:\d\d:\d\d")
_DASH = r"(?:-(?!\S))?"
_PREPOSITIONS = ("to", "from", "on", "at", "for", "by")
_MOST_GUARDS = 3
_GUARD_COST = 0.5
_MOST_TEMPLATES = 700
_MARK = re.compile(
    r"(?: [+*]?)?(?:[a-z]+|(?:[^\w\s\\(\[.]|\\[^\w\s]| [+*]?)*?(?:[^\w\s\\(\[.+*]|\\[^\w\s]).{0,6})"
)
_UNFIT = 1000.0
_NEVER_MISSING = 0.3
_DECOY_COST = 0.15
# What other documents hold besides rows. A template should refuse these, where a cheap choice does that.
_DECOYS = [
    *(" ".join(["Words", *["and", "more", "words"] * 5][:count]) for count in (1, 2, 3, 4, 5, 6, 8, 12, 16)),
    "Number of entries shown in this list of all the entries: 12",
    "Error: the command could not be run (see the log for why), and so it was stopped",
    "    at the end of a stack trace, on line 12 of the file named here",
]


class Scored(NamedTuple):
    """`cost` is what speaks against the template before any line is read, and `gain` what the lines say."""

    cost: float
    template: Template
    gain: float


class Absence(NamedTuple):
    """A way for a cell to be missing: with the pieces from `first` to `last`, or alone."""

    cost: float
    first: int | None = None
    last: int = 0


class Ending(NamedTuple):
    """The template has `length` pieces, and then this pattern."""

    cost: float
    length: int
    pattern: str


class Verdict(NamedTuple):
    """`guards` are the first words of lines that are to be kept out. If settled, no other parts do better."""

    gain: float
    cost: float
    is_settled: bool
    guards: Sequence[str] = ()


Alternative = Choice | Absence | Ending
State = tuple[Alternative, ...]
"""A choice for each piece, then an absence for each piece, then the ending."""


class Search:
    def __init__(
        self,
        pieces: Sequence[Piece],
        evidence: Evidence,
        is_quoted: bool = False,
        decoys: Sequence[str] = _DECOYS,
        is_opening: bool = False,
    ) -> None:
        self.pieces, self.evidence, self.is_quoted = list(pieces), evidence, is_quoted
        self.is_opening = is_opening
        self.closers = [self._closer(number) for number in range(len(pieces))]
        has_digits = any(re.search(r"\d", row.content) for row in evidence.rows)
        self.decoys = "\n".join(decoys) if has_digits else ""
        numbers = range(len(pieces))
        alternatives: list[Sequence[Alternative]] = [
            *map(self._choices, numbers),
            *map(self._absences, numbers),
        ]
        self.alternatives = [
            sorted(own, key=lambda one: one.cost) for own in (*alternatives, list(self._endings()))
        ]
        self._judged: dict[Parts, Verdict] = {}
        self.is_settled = False

    def best(self) -> list[Scored]:
        """The best template that reads all labelled rows, if any, and then its nearest rivals."""
        if not all(self.alternatives):
            return []
        seen: dict[State, float] = {}
        for start in dict.fromkeys(self._starts()):
            state = self._improved(start, seen)
            if seen[state] > -_UNFIT / 2 or len(self._judged) > _MOST_TEMPLATES:
                break
        if not self._judge(self._parts(state)).is_settled:
            self._improved(self._without_suffixes(state), seen)
        ranked = sorted(
            (state for state in seen if seen[state] > -_UNFIT / 2), key=lambda state: -seen[state]
        )
        costs = {
            state: self._judge(self._parts(state)).cost + sum(one.cost for one in state)
            for state in ranked[:6]
        }
        self.is_settled = bool(ranked) and self._judge(self._parts(ranked[0])).is_settled
        return [Scored(cost, self._guarded(self._parts(s)), seen[s] + cost) for s, cost in costs.items()]

    def _starts(self) -> Iterator[State]:
        """The cheapest choices. If they lead nowhere, other ways for cells to be missing."""
        cheapest, count = tuple(own[0] for own in self.alternatives), len(self.pieces)
        yield cheapest
        *absences, endings = self.alternatives[count:]
        whole = next(one for one in endings if isinstance(one, Ending) and one.pattern == LINE_END)
        for number in range(max(map(len, absences))):
            ways = [own[min(number, len(own) - 1)] for own in absences]
            ways = [
                way if way.cost < _NEVER_MISSING else own[0] for way, own in zip(ways, absences, strict=True)
            ]
            yield (*cheapest[:count], *ways, whole)

    def _is_a_suffix(self, number: int) -> bool:
        """Whether the cell is a number that hangs on the field before it, as a port does."""
        before = set(self.pieces[number - 1].texts) if number > 2 and self.pieces[number - 2].field else None
        return before in ({":"}, {"/"}) and all(map(str.isdecimal, self.pieces[number].texts))

    def _without_suffixes(self, state: State) -> State:
        """With all of them optional at once, since a line that lacks one often lacks the others."""
        loose, count = list(state), len(self.pieces)
        for number in range(3, count, 2):
            if self._is_a_suffix(number):
                ways = (way for way in self.alternatives[count + number] if way[1:] == (number - 1, number))
                loose[count + number] = next(ways, state[count + number])
        return tuple(loose)

    def _improved(self, state: State, seen: dict[State, float]) -> State:
        def score(state: State) -> float:
            if state not in seen:
                verdict = self._judge(self._parts(state))
                seen[state] = verdict.gain - verdict.cost - sum(one.cost for one in state)
            return seen[state]

        for _ in range(3 * len(self.pieces)):
            before, gaining, is_settled = state, [], self._judge(self._parts(state)).is_settled
            for move in self._moves(state, is_settled):
                if score(move) > score(state) + 1e-9:
                    gaining.append(move)
                    if self._judge(self._parts(move)).is_settled and not is_settled:
                        break
            # The best move comes first. Those that also gained are tried on top of it, without a new round.
            for move in sorted(gaining, key=score, reverse=True):
                joined = tuple(
                    new if new != old else now for old, new, now in zip(before, move, state, strict=True)
                )
                state = max(state, joined, key=score)
            if state == before or len(self._judged) > _MOST_TEMPLATES:
                break
        score(state)
        return state

    def _moves(self, state: State, is_settled: bool) -> list[State]:
        """The cheapest first, so that the first one that settles the template is the best."""
        changes = [
            (other.cost - state[number].cost, number, other)
            for number, own in enumerate(self.alternatives)
            for other in own
            if other != state[number] and not (is_settled and other.cost >= state[number].cost)
        ]
        return [(*state[:n], other, *state[n + 1 :]) for _, n, other in sorted(changes, key=itemgetter(0))]

    def _judge(self, parts: Parts) -> Verdict:
        if parts not in self._judged:
            template = Template(parts)
            misfit = sum(map(partial(_misfit, template), self.evidence.rows))
            self._judged[parts] = Verdict(0, _UNFIT * misfit, False) if misfit else self._verdict(template)
        return self._judged[parts]

    def _verdict(self, template: Template) -> Verdict:
        match, fields, marks = template.regex.match, template.fields, marks_in(template)
        gain, is_settled, guards = 0.0, True, {}
        text, end = "", 0
        for line in self.evidence.lines:
            if line.text is text and line.start < end:
                continue
            if not (found := match(line.text, line.start)):
                is_settled = is_settled and line.weight < -0.7
            elif line.weight <= NO_ROW:
                guards[self._guard(line)] = not (is_a_total(line.content) or self._is_a_header(line))
            else:
                text, end = line.text, line.start + len(found[0].rstrip())
                values = dict(zip(fields, found.groups(), strict=True))
                gain += (own := self.evidence.gain(line, values, marks=marks))
                is_settled = is_settled and own > 0.3 and not self.evidence.lacks(values)
        decoys = len(template.regex.findall(self.decoys)) if self.decoys else 0
        # A total or header is kept out by its name, at no cost, rather than by some chance of its looks.
        can_guard = len(guards) <= _MOST_GUARDS and all(guards)
        cost = _GUARD_COST * sum(guards.values()) ** 1.5 if can_guard else 0.6 * _UNFIT + len(guards)
        return Verdict(
            gain, cost + _DECOY_COST * decoys**0.5, is_settled and not (guards or decoys), list(guards)
        )

    def _is_a_header(self, line: Line) -> bool:
        first = self.evidence.rows[0]
        is_above = line.text is first.text and line.start < first.start
        return bool(self._delimiter) and is_above and not re.search(r"\b\d", line.content)

    def _guard(self, line: Line) -> str:
        """The line's first words, as many as no labelled row starts with. Empty if they are data."""
        if re.fullmatch(SUMS, line.content):
            return SUMS + "$"
        for words in list(re.finditer(r"^#|\W*\w+", line.content))[:3]:
            opening = line.content[: words.end()].lstrip()
            # A table counts its columns by the plain tabs of its template.
            pattern = re.sub(" +", " +", escaped(opening)).replace(r"\t", r"[ \t]") + r"\b" * (opening != "#")
            if not any(re.match(r"\s*" + pattern, row.content) for row in self.evidence.rows):
                is_data = re.search(r"\b\d", opening) or line.content.rstrip() in self.evidence.filled
                return "" if is_data else pattern
        return ""

    def _guarded(self, parts: Parts) -> Template:
        guards = self._judge(parts).guards
        return Template((rf"(?![ \t]*(?:{'|'.join(guards)}))", *parts) if guards else parts)

    def _parts(self, state: Sequence[Alternative]) -> Parts:
        count, ending = len(self.pieces), state[-1]
        assert isinstance(ending, Ending)
        atoms: list[list[str | Slot | Option]] = []
        for number, piece in enumerate(self.pieces[: ending.length]):
            choice, absence = state[number], state[count + number]
            assert isinstance(choice, Choice) and isinstance(absence, Absence)
            body = Slot(piece.field, choice.pattern) if piece.field else choice.pattern
            is_alone = absence.first == absence.last == number
            is_optional = (is_alone and not re.fullmatch(choice.pattern, "")) or (
                choice.may_lack and absence.first is None
            )
            atoms.append(
                [choice.before, Option((body,)) if is_optional else body, choice.after, self.closers[number]]
            )
        for absence in state[count : count + ending.length]:
            if isinstance(absence, Absence) and absence.first is not None and absence.first < absence.last:
                inside = [part for own in atoms[absence.first : absence.last + 1] for part in own if part]
                plain = tuple(part for part in inside if not isinstance(part, Option))
                if (
                    len(plain) == len(inside)
                    and all(atoms[absence.first : absence.last + 1])
                    and absence.last < len(atoms)
                ):
                    atoms[absence.first : absence.last + 1] = [[]] * (absence.last - absence.first + 1)
                    atoms[absence.first] = [Option(plain)]
        parts = tuple(part for own in atoms for part in own if part)
        last = parts[-1].pattern if parts and isinstance(parts[-1], Slot) else ""
        is_implied = last.endswith(REST) or (ending.pattern == _WORD_END and last.endswith((r"\S+", r"\S*")))
        return (
            (*parts, ending.pattern)
            if ending.pattern and not (is_implied and ending.pattern in (LINE_END, _WORD_END))
            else parts
        )

    def _closer(self, number: int) -> str:
        """The bracket that closes a cell. It is taken from the next separator, to be left out with it."""
        if self.pieces[number].is_cell:
            closer = CLOSING.get(self.pieces[number - 1].texts[0][-1:])
            if closer and all(text.startswith(closer) for text in self.pieces[number + 1].texts):
                return escaped(closer)
        return ""

    def _separator(self, number: int) -> list[str]:
        return [text[bool(number and self.closers[number - 1]) :] for text in self.pieces[number].texts]

    @cached_property
    def _delimiter(self) -> str:
        marks = [marks_of(piece.texts)[0] for piece in self.pieces[2:-1:2]]
        if len(marks) > 2 and len(set(marks)) == 1 and marks[0] in tuple(RARE_DELIMITERS):
            return marks[0]
        fewest = {mark: 1 if mark == "\t" or self.is_quoted else 2 for mark in DELIMITERS}
        return next((mark for mark in DELIMITERS if marks.count(mark) >= fewest[mark]), "")

    def _choices(self, number: int) -> list[Choice]:
        piece, pieces = self.pieces[number], self.pieces
        if self._has_touching_numbers and self._is_a_number(number + (not piece.is_cell)):
            return [Choice(0, _NUMBER if piece.is_cell else " *")]
        if not piece.is_cell:
            texts = self._separator(number)
            if (
                0 < number < len(pieces) - 1
                and set(texts) == {" "}
                and self.is_label(number - 1)
                and self.is_label(number + 1)
            ):
                return [Choice(0, " ")]
            if number == len(pieces) - 5 and self._has_a_comment:
                return [Choice(0, r"[ \t].*?")]
            before_number = number == 0 and all(text.isdecimal() for text in pieces[1].texts)
            return _distinct(separator_choices(texts, number == 0, before_number))
        before, after = pieces[number - 1].texts, pieces[number + 1].texts
        if any("\n" in text for text in piece.texts):
            return _distinct(self._continued(all("\n" in text for text in before)))
        is_last = number == len(pieces) - 2 or all("\n" in text for text in after)
        after = tuple("" if text.isspace() and "\n" in text else text for text in after)
        setting = Setting(
            before,
            after,
            is_last,
            self._delimiter,
            self.is_quoted,
            self.is_label(number),
            self._is_in_a_sentence(number),
            number > 1,
            pieces[number + 2].texts[0] if number + 2 < len(pieces) and self.is_label(number + 2) else "",
        )
        # Of two cells that keep the same lines out, the earlier is the safer.
        choices = cell_choices(piece, setting)
        if setting.is_label:
            key = escaped(piece.texts[0])
            if after[0][:1] == "=":
                # Another key has another value, but may come first.
                choices = [Choice(-0.3, key), Choice(-0.28, key, r"(?:\S.*? )??")]
            elif key.isalpha() and number > 2 and pieces[number - 2].field and set(before) == {" "}:
                # So may a word and its value that the labelled rows lack.
                choices.append(Choice(-0.26, key, r"(?:[a-z]+ \S+ )*?"))
        may_touch = not all(after) and "".join(after).isspace()
        if piece.field and may_touch and all(text[-1].isalnum() for text in piece.texts):
            # Where nothing need follow, a strict pattern could stop within the value.
            choices = [c._replace(after=r"\b") if c.pattern.endswith(("d+", "]+")) else c for c in choices]
        if piece.field in self._dashed:
            choices = [choice._replace(before=_DASH) for choice in choices]
        return _distinct(c._replace(cost=c.cost * (1 + number / 50)) for c in choices)

    @cached_property
    def _dashed(self) -> set[str]:
        """The fields for which the rows that lack them have a dash, as in an access log."""
        rows, dashed = self.evidence.rows, set()
        for name in self.evidence.profiles:
            starts = ((row, row.cells[name][0]) for row in rows if name in row.cells)
            place, *others = {len(row.text[row.start : start].split()) for row, start in starts}
            words = {tuple(row.content.split()[place : place + 1]) for row in rows if name not in row.cells}
            dashed |= {name} if words == {("-",)} and not others else set()
        return dashed

    @cached_property
    def _has_a_comment(self) -> bool:
        """Whether the last cell follows a `#`. Other lines may have more words before that, or no comment."""
        if len(self.pieces) < 7 or set(self.pieces[-4].texts) != {"#"} or self._delimiter:
            return False
        return all(re.fullmatch(r"[ \t]+", text) for text in self.pieces[-5].texts)

    @cached_property
    def _has_touching_numbers(self) -> bool:
        """In columns of a fixed width, a minus sign may take the only space between two numbers."""
        return any(
            self._is_a_number(n) and self._is_a_number(n + 2) and set(self.pieces[n + 1].texts) > {""}
            for n in range(1, len(self.pieces), 2)
        )

    def _is_a_number(self, number: int) -> bool:
        """Whether the cell is one, with only white space before it."""
        if number >= len(self.pieces) or "".join(self.pieces[number - 1].texts).strip(" "):
            return False
        return all(re.fullmatch(_NUMBER, text) for text in self.pieces[number].texts)

    def _is_in_a_sentence(self, number: int) -> bool:
        return number > 2 and self.pieces[number - 2].texts[0] in ("is", "are")

    def _continued(self, on_next_line: bool) -> Iterator[Choice]:
        rows = self.evidence.rows
        first_lines = [row.content.partition("\n")[0] for row in rows]
        next_lines = [row.text[row.end + 1 : line_end(row.text, row.end + 1)] for row in rows]
        closings = [line.content for line in self.evidence.lines if line.weight == NO_ROW]
        return continued_choices(first_lines, next_lines, closings, on_next_line)

    def is_label(self, number: int) -> bool:
        """Whether a cell that never varies is there to be read: a key, a dash, or a word of a sentence."""

        def word(number: int) -> str:
            cell = self.pieces[number] if 0 < number < len(self.pieces) else None
            is_fixed = cell and not cell.field and len(set(cell.texts)) == 1
            return cell.texts[0] if cell and is_fixed and not DAY_OR_MONTH.fullmatch(cell.texts[0]) else ""

        own, after = word(number), self.pieces[number + 1].texts[0]
        if not own or (self._delimiter in after[:1] != "" and self._delimiter):
            return False
        names = {name.casefold() for name in self.evidence.profiles}
        if not re.search(r"\w", own):
            return True
        if re.search(r"[^\W\d]", own) and (after.lstrip()[:1] in ("=", ":") or re.fullmatch(r"\D+:", own)):
            return not own.isupper() or after[:1] == "=" or own.casefold().rstrip(":") in names
        is_sentence = any(
            set(self.pieces[number + side].texts) == {" "}
            and word(number + 2 * side).rstrip(":").isalpha()
            and not own.isupper()
            for side in (-1, 1)
        )
        if own.islower() and number > 2 and _TIME.fullmatch(self.pieces[number - 2].texts[0]):
            # In a syslog, the word after the time is the host.
            return own.casefold() in names or own in (*_PREPOSITIONS, self._kind_word)
        return own.isalpha() and (
            self.is_opening
            or is_sentence
            or own.casefold() in names
            or (own.islower() and len(own) < 4)
            or own.casefold() in _PREPOSITIONS
            or own == self._kind_word
            or not after
        )

    @cached_property
    def _kind_word(self) -> str:
        """The rows' first shared word, if like lines have another there. It may say what a line is about."""
        words = self.evidence.rows[0].content.split()
        for place, word in enumerate(words):
            if word in self.evidence.keywords and word.islower():
                like = (line.content.split() for line in self.evidence.lines if line.weight > -0.3)
                return word if any(word not in own[place : place + 1] for own in like) else ""
        return ""

    def _absences(self, number: int) -> list[Absence]:
        piece, final = self.pieces[number], len(self.pieces) - 1
        if not piece.field and piece.is_cell and self._is_a_suffix(number):
            return [Absence(0), Absence(0.15, number - 1, number)]
        if not piece.field:
            # Only punctuation can show which of several unwanted cells is missing.
            is_marked = piece.is_cell and not self._delimiter and self.pieces[number + 1].texts[0].strip()
            may_lack = is_marked and any(own.field for own in self.pieces[number:])
            first = number - bool(self.closers[number])
            return [Absence(0), Absence(_NEVER_MISSING, first, first + 1)] if may_lack else [Absence(0)]
        if piece.field in self._dashed:
            return [Absence(0, number, number)]
        has_it = {
            n: [own.field in row.cells for row in self.evidence.rows]
            for n, own in enumerate(self.pieces)
            if own.field
        }
        earlier, later = [n for n in has_it if n < number], [n for n in has_it if n > number]
        # Neighbours that are missing from the same rows go together.
        first = number
        while earlier and has_it[earlier[-1]] == has_it[number] and not all(has_it[number]):
            first = earlier.pop()
        beside = self.pieces[number - 1].texts[0] + self.pieces[number + 1].texts[0]
        is_delimited = bool(self._delimiter) and self._delimiter in beside
        ways = [Absence(-0.01 if is_delimited else 0.03, number, number)]
        if is_delimited and self._delimiter == "\t":
            ways += [Absence(0, first - 1, number)] * (
                "\t" not in self.pieces[first - 1].texts[0] and first > 1
            )
        else:
            ways.append(Absence(0.04 * (not earlier), first - 1, number))
            ways += [Absence(0.02, first, number + 1)] if not self.closers[number] else []
            ways += [Absence(0.015, first - 3, number)] if first > 2 else []
            ways += [
                Absence(0.02, start, final) for start in (first - 1, first - 3) if start > 0 and not later
            ]
        if all(has_it[number]):
            cost = 0.15 if self._is_a_suffix(number) else 0.4
            return [Absence(0), *(way._replace(cost=way.cost + cost) for way in ways)]
        return [Absence(-0.005), *ways] if later and has_it[later[0]] == has_it[number] else ways

    def _endings(self) -> Iterator[Ending]:
        last = max((number for number, piece in enumerate(self.pieces) if piece.field), default=1)
        final = len(self.pieces) - 1
        for number in range(last + 1, final, 2):
            marks, gaps = marks_of(self._separator(number))
            cost = 0.02 * (number - last - 1)
            if marks and all(marks in "".join(text.split(" ")) for text in self._separator(number)):
                yield Ending(cost, number, " *" * any(gaps[0]) + escaped(marks[0]))
            else:
                yield Ending(
                    cost,
                    number,
                    _WORD_END
                    if all(self.pieces[number].texts) or not all(self.pieces[number + 1].texts)
                    else "",
                )
        after = self.pieces[last + 1].texts[0]
        if after.split() == [after] and all(text[-1:].isalnum() for text in self.pieces[last].texts):
            yield Ending(0.25, last + 1, r"\b")
        is_loose = self.is_opening and (
            last < final - 1
            or self._is_in_a_sentence(last)
            or all(t[0].isdigit() for t in self.pieces[last].texts)
        )
        is_loose |= self._has_a_comment
        is_bracketed = (
            CLOSING.get(self.pieces[last - 1].texts[0][-1:]) == self.pieces[final].texts[0]
            and final < last + 4
        )
        yield Ending(
            -0.02 if is_bracketed else 0.02 * (final - last - 1) + 0.1 * is_loose, final + 1, LINE_END
        )
        yield Ending(
            (0 if is_loose else 1 if self.is_opening else 0.3) + 0.02 * (final - last),
            final + 1,
            escaped(self._delimiter).join(["(?:", r"|\s*$)"]) if self._delimiter else _WORD_END,
        )


def marks_in(template: Template) -> int:
    """How many of the parts that every row must have are plain punctuation or small words."""
    return sum(
        isinstance(part, str) and part != " {2,}" and _MARK.fullmatch(part) is not None
        for part in template.parts
    )


def _misfit(template: Template, row: Row) -> int:
    found = template.regex.match(row.text, row.start)
    if not found:
        return 2 + len(template.fields)
    return sum(
        (value or None) != row.value(name)
        for name, value in zip(template.fields, found.groups(), strict=True)
    )


def _distinct(choices: Iterator[Choice]) -> list[Choice]:
    cheapest = {choice[1:]: choice for choice in sorted(choices, reverse=True)}
    return list(cheapest.values())
