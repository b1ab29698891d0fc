"""A field of a block, by the words before it."""

import re
from collections.abc import Iterator, Sequence
from os.path import commonprefix
from typing import NamedTuple

from suchas.text.rows.blocks import Label
from suchas.text.rows.learn.alignment import CLOSING, DELIMITERS
from suchas.text.rows.learn.choices import LAZY, NEXT_LINE, PHRASE, REST, but, escaped, shape
from suchas.text.rows.learn.evidence import Profile
from suchas.text.rows.learn.row import Row
from suchas.text.rows.template import line_end, line_start

_WORD = re.compile(r"[^\s,;|&{]*[,;|&{]\s*|\S+\s*")
_NEXT_KEY = r"(?= +[\w.-]+=|\s*$)"
_MOST_WORDS = 10


class Block(NamedTuple):
    """`row` is None where it is not labelled."""

    text: str
    start: int
    end: int
    row: Row | None = None


def learn_label(name: str, blocks: Sequence[Block], profile: Profile) -> Label | None:
    """Of the labels that fit, the plainest that finds like values in the other blocks."""
    rows = [block.row for block in blocks if block.row and name in block.row.cells]
    others = [block for block in blocks if not block.row]
    fitting = []
    for cost, left in _lefts(name, rows):
        for label in (Label(left + value) for value in _values(name, rows, left)):
            if all(_value(label, block) == block.row.value(name) for block in blocks if block.row):
                found = filter(None, (_value(label, block) for block in others))
                fitting.append(
                    (cost - sum(profile[value] - 0.3 for value in found) / (len(others) + 1), label)
                )
                break
    return min(fitting, key=lambda pair: pair[0])[1] if fitting else None


def _value(label: Label, block: Block) -> str | None:
    cell = label.cell(block.text, block.start, block.end)
    return cell and cell[2]


def _lefts(name: str, rows: Sequence[Row]) -> Iterator[tuple[float, str]]:
    """More and more of the words before the value. The cheapest is what a reader would call the label."""
    lines = [_words_before(name, row) for row in rows]
    left, cost, has_letters, is_whole = "", 0.0, False, False
    for count, words in enumerate(zip(*(reversed(line) for line in lines), strict=False), 1):
        pattern = _word(words, is_nearest=count == 1)
        is_literal = r"\S" not in pattern
        if has_letters and (not is_literal or re.search(r"(?:\s\s|[\t,;|&{=]\S*\s*)$", words[0])):
            is_whole = True
        left = pattern + left
        cost += 0.25 if is_whole else -0.1 if is_literal else 0.05
        has_letters = has_letters or (re.search(r"[^\W\d]", re.sub(r"\\.", "", pattern)) is not None)
        if count > _MOST_WORDS:
            return
        if all(len(line) == count for line in lines):
            yield cost + (0.05 if left.endswith("=") else -0.05) + (not has_letters), r"^[ \t]*" + left
        if has_letters:
            yield cost, (r"(?<![\w-])" if re.match(r"\w", left) else "") + left
    if (
        min(map(len, lines)) > 2
        and re.fullmatch(r"[^\W\d][\w-]*:?", first := lines[0][0].strip())
        and all(line[0].strip() == first for line in lines)
    ):
        nearest = _word([line[-1] for line in lines], is_nearest=True)
        if not re.search(r"\w", re.sub(r"\\.", "", nearest)) and r"\S+" not in nearest:
            yield -0.4, r"^[ \t]*" + escaped(first) + ".*?" + nearest
    indents = {row.text[line_start(row.text, row.cells[name][0]) : row.cells[name][0]] for row in rows}
    if len(indents) == 1 and not (indent := indents.pop()).strip():
        yield from ((0.1, r"\n\r?\n[ \t]*"), (0.2, "^" + escaped(indent) + r"(?=\S)"))


def _words_before(name: str, row: Row) -> list[str]:
    """On the value's line, or the one above if it opens its own. Other fields' values are blotted out."""
    start = row.cells[name][0]
    first = line_start(
        row.text,
        len(row.text[: line_start(row.text, start)].rstrip())
        if not row.text[line_start(row.text, start) : start].strip()
        else start,
    )
    text = row.text[first:start]
    for other, end in sorted(row.cells.values(), reverse=True):
        if first <= other < start:
            text = (
                text[: other - first]
                + re.sub(r"\S+", "\0", text[other - first : end - first])
                + text[end - first :]
            )
    return _WORD.findall(text)


def _word(words: Sequence[str], is_nearest: bool) -> str:
    """What stays the same is spelt out, but for numbers that stand alone."""
    bare = [word.rstrip() for word in words]
    if is_nearest:
        bare = [re.sub('(?<==)"$', "", word) for word in bare]
    shapes = {re.sub(r"(?<![^\W_])\d+(?!:$|[=\w])", r"\\d+", escaped(word)) for word in bare}
    if len(shapes) == 1 and "\0" not in bare[0]:
        pattern = shapes.pop() if re.search(r"[^\W\d]", bare[0]) or is_nearest else r"\S+"
    else:
        head = re.match(r"[\w.-]+[=:]|", commonprefix(bare))  # noqa: RUF071
        tail = re.search(r"(?:[^\w\0][^\0]*)?$", commonprefix([word[::-1] for word in bare])[::-1])  # noqa: RUF071
        pattern = escaped(head[0] if head else "") + (
            rf"\S*?{escaped(tail[0])}" if tail and tail[0] else r"\S+"
        )
    if any("\n" in word for word in words):
        return pattern + r"\s*\n[ \t]*"
    if bare[0][-1:] in (":", ",", ";", "|") or (
        any(w[-1].isspace() for w in words) and not bare[0][-1:].isalnum() and is_nearest
    ):
        return pattern + r"[ \t]*"
    return (
        pattern + r"[ \t]+" * any("\t" in word for word in words)
        if "\t" in "".join(words)
        else pattern + " +" * words[0][-1].isspace()
    )


def _values(name: str, rows: Sequence[Row], left: str) -> Iterator[str]:
    """The likeliest first: all up to what follows the labelled values."""
    values = [row.text[slice(*row.cells[name])] for row in rows]
    afters = [row.text[row.cells[name][1] : line_end(row.text, row.cells[name][1])].rstrip() for row in rows]
    following = [after for after in afters if after]
    if any("\n" in value for value in values):
        indent = min(
            len(line) - len(line.lstrip())
            for value in values
            for line in value.split("\n")[1:]
            if line.strip()
        )
        for breaks in NEXT_LINE, r"\s*\n":
            if indent:
                yield rf"({REST}(?:{breaks}[ \t]{{{indent}}}{REST})*)"
            yield rf"({REST}(?:{breaks}(?![ \t]*\w[\w -]*:(?:\s|$)){REST})*)"
            yield rf"({REST}(?:{breaks}{REST})*)"
        return
    if left.endswith("="):
        if all(re.fullmatch(r'"?(?: +[\w.-]+=.*)?', after) for after in afters):
            yield rf'"?((?<=")(?:[^"\\\n]|\\.)*|[^\s"].*?{_NEXT_KEY})'
        yield r'"([^"\n]*)"'
    if not following:
        yield f"({REST})"
    stop = commonprefix(following)[:1]  # noqa: RUF071
    if stop in (*DELIMITERS, *CLOSING.values(), "&"):
        yield "(" + but(stop, r"\n") + "*" + but(stop, r"\s") + ")"
    elif stop.strip():
        yield "(" + but(stop, r"\s") + "+)"
    if all(after[:2].isspace() for after in following if len(after) > 1) and following:
        yield f"({PHRASE})"
    yield r"(\S+)"
    if ending := re.match(r" *(?:[^\w\s]|[^\W\d]+\b)", commonprefix(following)):  # noqa: RUF071
        yield f"({LAZY})" + (
            escaped(ending[0]).replace(" ", " +", 1)
            if len(following) == len(afters)
            else rf"(?:{escaped(ending[0])}|\s*$)"
        )
    yield "(" + " +".join([r"\S+"] * len(values[0].split())) + ")"
    if pattern := shape(values):
        yield f"({pattern})"
    yield from (r"([\d.,]*\d)", f"({PHRASE})")
