r"""The patterns that each piece of a row may have, with what each costs before any evidence.

The cheapest says as little about a value as its separators allow. A stricter one, such as `\d+`, has to earn
its cost by keeping out a line that is no row. A freer one has to earn it by taking in a row.
"""

import re
from calendar import day_abbr, day_name, month_abbr, month_name
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from suchas.prefixes import shared_start
from suchas.text.rows.learn.alignment import CLOSING, DELIMITERS, Piece
from suchas.text.rows.learn.evidence import sigil_of
from suchas.text.rows.template import escaped

LAZY, REST, PHRASE = r"\S.*?", r".*\S", r"\S+(?: \S+)*"
LAST_RESORT = 20.0
"""The cost of a choice that only the labelled rows can call for."""
NEXT_LINE, LINE_END = r"[ \t]*\r?\n", r"\s*$"
DAY_OR_MONTH = re.compile(rf"(?:{'|'.join([*day_name, *day_abbr, *month_name[1:], *month_abbr[1:]])})\b,?")
"""Such a word is no label, though the first rows all have it."""

_RUNS = re.compile(r"\d+|[^\W\d]+| +|.", re.DOTALL)
_WORDS = re.compile(r"\w+| +|.", re.DOTALL)


class Choice(NamedTuple):
    """`before` and `after` stand outside the value. With `may_lack`, the value may be left out."""

    cost: float
    pattern: str
    before: str = ""
    after: str = ""
    may_lack: bool = False


def literal(text: str) -> str:
    """A leader of dots or a ruler may have any length."""
    return re.sub(r"(\\[.*]|[-=_#~])\1{3,}", r"\1{3,}", escaped(text))


def but(characters: str, shorthands: str) -> str:
    """The set of all other characters."""
    members = re.sub(r"[\\\]\[^-]", r"\\\g<0>", characters).replace(
        "\t", "" if r"\s" in shorthands else r"\t"
    )
    return f"[^{members}{shorthands}]"


def shape(texts: Iterable[str]) -> str | None:
    r"""What all the texts look like, if they look alike: `\d+:\d+` or `\w+-\w+`."""
    texts = list(texts)
    for runs, letters, digits in (_RUNS, r"[^\W\d]+", r"\d+"), (_WORDS, r"\w+", r"\w+"):
        shapes = {
            "".join(
                digits
                if run.isdecimal()
                else letters
                if re.match(r"\w", run)
                else " +"
                if run[0] == " "
                else escaped(run)
                for run in runs.findall(text)
            )
            for text in texts
        }
        if len(shapes) == 1 and "\n" not in min(shapes):
            # Letters need telling from digits only where they touch.
            return re.sub(r"(?<!\\d\+)\[\^\\W\\d\]\+(?!\\d)", r"\\w+", shapes.pop())
    return None


def space(texts: Sequence[str]) -> str:
    """For runs of white space, some of them perhaps empty."""
    if all("\n" in text for text in texts):
        is_indented = not any(text.endswith("\n") for text in texts)
        has_blank = any(text.count("\n") > 1 for text in texts)
        return (r"\s*\n" if has_blank else NEXT_LINE) + (r"[ \t]+" if is_indented else r"[ \t]*")
    kinds = set("".join(texts))
    if not kinds:
        return ""
    kind = (
        " "
        if kinds == {" "}
        else r"[ \t]"
        if kinds <= {" ", "\t"}
        else r"\s"
        if "\n" in kinds
        else r"[^\S\n]"
    )
    return kind + ("+" if all(texts) else "*")


def marks_of(texts: Sequence[str]) -> tuple[str, list[tuple[str, ...]]]:
    """A separator's characters but its white space, and the white space before, between and after them."""
    # One tab is a delimiter. Several only line the text up.
    is_tabbed = all(text.count("\t") == 1 and "\n" not in text for text in texts)
    split = [re.split(r"([\S\t])" if is_tabbed else r"(\S)", text) for text in texts]
    return "".join(split[0][1::2]), list(zip(*(parts[::2] for parts in split), strict=False))


def separator_choices(texts: Sequence[str], is_first: bool, before_number: bool) -> Iterator[Choice]:
    marks, gaps = marks_of(texts)
    spaces = list(map(space, gaps))

    def joined(spaces: Sequence[str]) -> str:
        return spaces[0] + "".join(
            escaped(mark) + after for mark, after in zip(marks, spaces[1:], strict=True)
        )

    if is_first:
        # Numbers are often aligned to the right, and so indented by their length.
        indent = spaces[0].replace("+", "*") or " *"
        is_free = bool(spaces[0]) or (before_number and not marks)
        yield Choice(0 if is_free else 0.2, joined([indent, *spaces[1:]]))
        yield Choice(0.03 if is_free else 0, joined(spaces))
        if marks in ("", "*"):
            # It marks a row as current or odd.
            yield Choice(0.1, "[ *]*" if marks else "[ *]+" if all(gaps[0]) else "[*]?" + spaces[0])
        if marks:
            yield Choice(0.2, joined([indent, *(gap.replace("+", "*") for gap in spaces[1:])]))
        return
    if marks[-1:] in ("(", "[") and spaces[-1] == " +":
        # It pads a number, which may fill its brackets.
        spaces[-1] = " *"
    yield Choice(0, joined(spaces))
    if marks and "\t" not in marks:
        yield Choice(0.2, joined([gap.replace(" +", " *") for gap in spaces]))
        yield Choice(0.1, joined([spaces[0] or " *", *spaces[1:]]).replace(r"\*", "[*]?"))
        if marks[0] == ":":
            # A remark in brackets may stand before a colon, as in `cron[41] (root): started`.
            yield Choice(0.15, r"(?: \([^)\n]*\))?" + joined(spaces))
    elif spaces == [""]:
        yield Choice(0.15, " *")
    elif spaces == [" +"]:
        yield Choice(0.1, " {2,}" if min(map(len, texts)) > 1 else " ")
        yield Choice(0.4, r"[ \t]+")


class Setting(NamedTuple):
    """What stands around a cell: the separators' texts, and the whole line's delimiter, if any."""

    before: Sequence[str]
    after: Sequence[str]
    is_last: bool
    delimiter: str = ""
    is_quoted: bool = False
    is_label: bool = False
    is_in_a_sentence: bool = False
    is_after_a_cell: bool = False
    next_label: str = ""


def cell_choices(cell: Piece, setting: Setting) -> list[Choice]:
    values = [text for text in cell.texts if text]
    choices = [*_free_choices(values, setting), *_strict_choices(values, setting)]
    # A word that never varies may be a label. Rule files keep no number or address that may be a value.
    first = values[0] if values else ""
    is_data = (re.search(r"[\d@]", first) and (cell.field or len(values) == 1)) or DAY_OR_MONTH.fullmatch(
        first
    )
    if len(set(values)) == 1 and (len(values) > 1 or not cell.field) and not is_data:
        cost = 2 if cell.field or " " in values[0] else -0.3 if setting.is_label else 0.07
        choices.append(Choice(cost, literal(values[0])))
    if (
        not (cell.field or {*setting.before, *setting.after} == {"\t"})
        and values
        and not any(map(str.isalnum, "".join(values)))
        and len(values) < len(cell.texts)
    ):
        choices.append(Choice(-0.1, "[" + but("".join(sorted(set("".join(values)))), "")[2:] + "+"))
    choices = [choice for choice in choices if all(re.fullmatch(choice.pattern, value) for value in values)]
    if len(values) < len(cell.texts) and not cell.field:
        choices = [choice._replace(may_lack=not re.fullmatch(choice.pattern, "")) for choice in choices]
    if not cell.field and not any(" " in value for value in values):
        # Being greedy, it would skip the first words of the next value too.
        choices = [choice for choice in choices if choice.pattern != PHRASE]
    if setting.is_quoted:
        other = but(setting.delimiter + '"', r"\r\n") + "*"
        general = Choice(0, f'(?<=")(?:[^"\\n]|"")*|(?<!"){other}', '"?', '"?')
        typed = [choice._replace(before='"?', after='"?') for choice in choices if 0 < choice.cost < 0.1]
        # Text of several words may hold the delimiter.
        typed *= not any(" " in value and value[0].isalpha() for value in values)
        return [general if cell.field else Choice(0, f'(?:"(?:[^"\\n]|"")*"|{other})'), *typed]
    return choices


def _stop(setting: Setting) -> str:
    """The character that ends the cell, if it is not white space."""
    marks, gaps = marks_of(setting.after)
    is_firm = marks[:1] in (*DELIMITERS, *CLOSING.values()) or not any(gaps[0])
    return marks[:1] if marks and is_firm else setting.delimiter if setting.is_last else ""


def _free_choices(values: Sequence[str], setting: Setting) -> Iterator[Choice]:
    stop = _stop(setting)
    counts = {len(value.split()) for value in values}
    is_open = not stop and not any(setting.after) and not setting.is_last
    if stop and stop in (*DELIMITERS, *CLOSING.values(), setting.delimiter):
        other = but(stop, r"\n")
        is_padded = setting.is_last or any(text[:1] == " " for text in setting.after)
        trimmed = other + "*" + but(stop, r"\s")
        yield Choice(0, trimmed, may_lack=True) if is_padded else Choice(0, other + "*")
    elif stop:
        has_space = marks_of(setting.after)[1][-1][0] != ""
        yield Choice(0.005 if has_space else 0, but(stop, r"\s") + "+")
        yield Choice(0.01, but(stop, r"\n") + "+") if counts != {1} else Choice(0.01, r"\S+")
        if has_space and any(map(str.isalpha, "".join(values))):
            yield Choice(0, LAZY)
    if not is_open and not stop:
        yield Choice(0, r"\S+")
        if len(counts) == 1 and 1 < min(counts) < 7:
            is_fixed = all(re.search(r"\b\d", value) for value in values)
            is_fixed &= bool(shape(values)) or all(map(DAY_OR_MONTH.match, values))
            is_fixed = is_fixed and not (setting.is_last and values[0][0].isalpha())
            yield Choice(-0.01 if is_fixed else 0.25, " +".join([r"\S+"] * min(counts)))
    if all(text != " " and text.isspace() for text in setting.after):
        yield Choice(0.05, PHRASE)
    if setting.is_last and not any(setting.after):
        is_text = any(map(str.isalpha, "".join(values))) and not (
            setting.delimiter or setting.is_in_a_sentence
        )
        yield Choice(
            -0.05 if is_text and not all(value[0].isdigit() for value in values) else 0.12,
            REST,
            " *" * (not any(setting.before) and setting.is_after_a_cell),
        )
    else:
        is_text = all(value[0].isalpha() for value in values)
        if setting.next_label and is_text:
            yield Choice(0.05 if setting.next_label[0].isalpha() else -0.01, LAZY)
        yield from (
            Choice(0.25 if stop == setting.delimiter and (stop or counts == {1}) else 0.1, LAZY),
            Choice(LAST_RESORT, REST),
            Choice(0.35, ".*?"),
        )
    if is_open and len(stems := {value.rstrip("0") for value in values}) == 1 and stems != set(values):
        # Zeros that pad a number, as in `VLAN0010`.
        yield Choice(-0.1, escaped(stems.pop()) + "0*")
    if is_open and len(set(map(len, values))) == 1:
        yield Choice(0.1, (r"\d" if all(map(str.isdecimal, values)) else r"\S") + f"{{{len(values[0])}}}")


def _strict_choices(values: Sequence[str], setting: Setting) -> Iterator[Choice]:
    stop = _stop(setting)
    if not values:
        return
    if stop or any(setting.after) or setting.is_last:
        is_spaced = stop and any(" " in value for value in values)
        rest = but(stop, r"\n") if is_spaced else but(stop, r"\s") if stop and stop != "\t" else r"\S"
        yield Choice(0.02, r"\d" + rest + "*")
        yield Choice(0.03, but(stop, r"\s\d") + r"*\d" + rest + "*")
        yield from (Choice(0.08, first + rest + "*") for first in ("[a-z]", "[A-Z]"))
        if sigil := sigil_of(values):
            yield Choice(-0.01, sigil + r"\w" + rest + "*")
    yield from (Choice(0.019, r"\d+"), Choice(0.06, r"[^\W\d]+"), Choice(0.09, r"[\d.]+"))
    if any(" " in value for value in values):
        yield from (Choice(0.2, f"{word}(?: {word})*") for word in (r"\S", r"[^\s\d]+"))
    if pattern := shape(values):
        is_one_phrase = len(set(values)) == 1 and " " in values[0]
        yield Choice(0.045 if len(pattern) < 40 and not is_one_phrase else 0.2, pattern)


def opening_choices(lines: Sequence[str]) -> Iterator[str]:
    """Regexes for how all these lines start: a shared word, or their shape as far as a date or number."""
    words = [re.findall(r"\s*\S+", line)[:4] for line in lines]
    if not lines or not all(words):
        return
    is_data = re.search(r"\d|=\w", words[0][0]) or DAY_OR_MONTH.match(words[0][0])
    if len({own[0] for own in words}) == 1 and not is_data:
        yield literal(words[0][0]) + r"(?:\s|$)"
    elif label := re.match(r"\s*(?:[^\w\s]+(?!\d)|[^\W\d]+[=:])", shared_start(lines)):
        yield escaped(label[0])
    for count in range(1, min(map(len, words)) + 1):
        starts = ["".join(own[:count]) for own in words]
        pattern = shape(starts)
        if pattern and re.search(r"\d[^\w\s]+\d|\d{4}", starts[0]) and r"\d" in pattern:
            yield pattern + (r"\b" if starts[0][-1].isalnum() else r"(?:\s|$)")
            return


def continued_choices(
    first_lines: Sequence[str], next_lines: Sequence[str], closings: Sequence[str], on_next_line: bool
) -> Iterator[Choice]:
    """For a value that goes on over further lines: while they are indented, or until a record opens.

    `next_lines` follow the labelled values, and `closings` are known to belong to no record.
    """
    is_log = all(re.search(r"\d:\d\d:\d\d", line) for line in first_lines)
    for breaks, cost in (NEXT_LINE, 0.02 * is_log), (r"\s*\n", 0.01):
        yield Choice(cost + 0.03 * is_log, rf"{REST}(?:{breaks}[ \t]+{REST})*")
        for lines in first_lines, [line for line in next_lines if line.strip()]:
            for opening in opening_choices(lines):
                others = (line.split() for line in (*next_lines, *closings) if not re.match(opening, line))
                words = dict.fromkeys(" *" + escaped(own[0]) for own in others if own)
                guard = f"(?!{'|'.join([opening, *list(words)[:4]])})"
                yield Choice(cost + 0.005, guard * on_next_line + rf"{REST}(?:{breaks}{guard}{REST})*")
    yield Choice(0.1, rf"{REST}(?:{NEXT_LINE}{REST})*")
