"""A field of a block, by the words beside it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from suchas.prefixes import shared_start
from suchas.text.rows.blocks import Label
from suchas.text.rows.learn.alignment import CLOSING, DELIMITERS
from suchas.text.rows.learn.choices import DAY_OR_MONTH, LAZY, NEXT_LINE, PHRASE, REST, but, shape
from suchas.text.rows.learn.evidence import Profile
from suchas.text.rows.learn.row import Row
from suchas.text.rows.template import escaped, line_end, line_start

_BLOT = "\0"
# A word with the colon, equals sign, leader of dots or comma that ends it, and the white space after that.
_TOKEN = re.compile(
    r"(?P<word>[^\s,;|&{=]*?|\S+?)"
    r"(?P<mark>(?:[ \t]?\.){2,}[ \t]*:?|[ \t]*:(?!\S)|(?<=[^\W\d]):$|[ \t]*=|[,;|&{]|(?=\s|$))(?P<space>\s*)"
)
_NAME_AFTER_A_KEY = re.compile(
    r"(\s*(?:[^\W\d][\w-]*:|-+) +)([A-Z][\w.'-]*(?: [\w.'-]+)+|[^\s<][^<\n]*?(?= <))( *(?:<.*)?)"
)
"""Such as `Author: Build Robot <` or `-- ann <`. A name that the examples share is still no label."""
_LINE_START, _SECOND_LINE = r"^[ \t]*", r"\n[ \t]*"
# In quotes, or up to the next key.
_KEYS_VALUE = r'"?((?<=")(?:[^"\\\n]|\\.)*|[^\s"].*?(?= +[\w.-]+=|\s*$))'
_FREE_TEXT = re.compile(r"(?i)descr|name|comment|remark|title|subject|message|note|location|reason|text")
_FLAG = r"[^\sa-z\d]"
_MOST_WORDS = 10
# A value that stands further in is aligned to the right, or under a title.
_DEEPEST = 8


class Block(NamedTuple):
    """`row` is None where it is not labelled."""

    text: str
    start: int
    end: int
    row: Row | None = None


class _Token(NamedTuple):
    word: str
    mark: str
    space: str


def learn_label(name: str, blocks: Sequence[Block], profile: Profile) -> Label | None:
    """Of the labels that fit, the plainest that finds like values in the other blocks."""
    rows = [block.row for block in blocks if block.row and name in block.row.cells]
    others = [block for block in blocks if not block.row]
    fitting = []
    for cost, patterns in _patterns(name, rows):
        best: list[str | None] | None = None
        for rank, label in enumerate(map(Label, patterns), -1):
            if not all(_value(label, block) == block.row.value(name) for block in blocks if block.row):
                continue
            found = [_value(label, block) for block in others]
            if best is None:
                cost += max(rank, 0) / 10
            elif found == best or any(old not in (None, new) for old, new in zip(best, found, strict=True)):
                # A later form of value has to find more, and must not just cut values to look alike.
                continue
            gain = sum(min(profile[value], 0.6) - 0.1 for value in found if value)
            fitting.append((cost + 0.02 * (best is not None) - gain / (len(others) + 1), label))
            if all(best := found):
                break
    return min(fitting, key=lambda pair: pair[0])[1] if fitting else None


def label_by_name(name: str, blocks: Sequence[Block]) -> Label | None:
    """For a field that is blank in the labelled blocks: its name as a key, if only other blocks have that."""
    key = "[ _-]".join(map(escaped, re.split(r"[ _-]", name)))
    for pattern in rf"{_LINE_START}(?i:{key})[ \t]*:[ \t]*({REST})", rf"(?<![\w-])(?i:{key})={_KEYS_VALUE}":
        label = Label(pattern)
        if {block.row is None for block in blocks if _value(label, block)} == {True}:
            return label
    return None


def _value(label: Label, block: Block) -> str | None:
    cell = label.cell(block.text, block.start, block.end)
    return cell and cell[2]


def _patterns(name: str, rows: Sequence[Row]) -> Iterator[tuple[float, list[str]]]:
    """Each label's cost, and its regexes with the likeliest form of value first."""
    values = [row.text[slice(*row.cells[name])] for row in rows]
    afters = [row.text[row.cells[name][1] : line_end(row.text, row.cells[name][1])].rstrip() for row in rows]
    lines = [_tokens_before(name, row) for row in rows]
    is_alone = not any(afters) and not any(re.search(r"= *\S+ +\S+=", row.content) for row in rows)
    is_below_a_blank = all(line and line[-1].space.count("\n") > 1 for line in lines)
    # Where labels stand side by side, another may follow any value.
    is_crowded = all(re.search(r": +\S.*  \w[\w ]*:\s", row.content) for row in rows)
    phrase = [f"({PHRASE})"] * (is_crowded and not any(afters))
    for cost, left in [*_lefts(lines, is_alone), *[(0.1, r"\n\r?\n[ \t]*")] * is_below_a_blank]:
        yield cost, [left + value for value in (*phrase, *_values(name, values, afters, left))]
    offsets = {row.text.count("\n", row.start, row.cells[name][0]) for row in rows}
    if offsets == {1} and all(line and "\n" in line[-1].space and not line[-1].mark for line in lines):
        # The words of the opening line may be alike by chance.
        yield 0.1, [_SECOND_LINE + value for value in _values(name, values, afters, _SECOND_LINE)]
    columns = {row.cells[name][0] - line_start(row.text, row.cells[name][0]) for row in rows}
    if len(columns) == 1 and all(re.fullmatch(_FLAG, value) for value in values):
        yield 0.1, [f"^.{{{min(columns)}}}({_FLAG})"]
    # A count is named by the words after it, as in `0 input errors`.
    unit = re.match(
        r"(?: [^\W\d][\w/-]*)+", shared_start([after + " " for after in afters]).rpartition(" ")[0]
    )
    if unit and all(re.fullmatch(r"[\d,]+(?:\.\d+)?", value) for value in values):
        yield 0.05, [rf"(?<![\w.])(\d\S*){escaped(unit[0])}\b"]


def _tokens_before(name: str, row: Row) -> list[_Token]:
    """On the value's line, or the one above if it opens its own. Other fields' values are blotted out."""
    start = row.cells[name][0]
    first = line_start(row.text, start)
    if not row.text[first:start].strip():
        first = line_start(row.text, len(row.text[:first].rstrip()))
    text = row.text[first:start]
    above, _, indent = text.rpartition("\n")
    if above[: len(indent) + 1].isspace():
        # No label is indented further than its value, as the last line of a stack trace is.
        return [_Token(_BLOT * 2, "", text[len(text.rstrip()) :])]
    for other, end in sorted(row.cells.values(), reverse=True):
        if first <= other < start:
            text = (
                text[: other - first]
                + _BLOT * (1 + (" " in text[other - first : end - first]))
                + text[end - first :]
            )
    if (named := _NAME_AFTER_A_KEY.fullmatch(text)) and named[3].strip():
        text = named[1] + _BLOT * 2 + named[3]
    return [
        _Token(*found)
        for found in _TOKEN.findall(re.sub('="$', "=", text.lstrip()[-400:]))
        if found[0] or found[1]
    ]


def _lefts(lines: Sequence[Sequence[_Token]], is_alone: bool) -> Iterator[tuple[float, str]]:
    """More and more of the words before the value. The cheapest is what a reader would call the label."""
    left, cost, has_letters, is_whole = "", 0.0, False, False
    columns = list(zip(*(line[::-1] for line in lines), strict=False))[:_MOST_WORDS]
    for count, tokens in enumerate(columns, 1):
        word, joint = _word(tokens, is_nearest=count == 1), _joint(tokens, is_nearest=count == 1)
        is_literal = r"\S" not in word and ".*?" not in word
        ends_an_item = _ends_an_item(columns[count - 1 :])
        if has_letters and tokens[0].mark == ",":
            yield cost - 0.02, r",[ \t]*" + left
        if has_letters and (ends_an_item or not is_literal or tokens[0].mark in ("=", "{")):
            is_whole = True
        if "\n" in tokens[0].space and not tokens[0].mark:
            cost += 0.6
        left = word + joint + left
        cost += 0.25 if is_whole else 0.5 if tokens[0].mark == "," else -0.1 if is_literal else 0.05
        has_letters = has_letters or any(map(str.isalpha, re.sub(r"\\.", "", word)))
        if count == 3 and not any(token.word for column in columns[:3] for token in column):
            yield 0, "".join(column[0].mark for column in columns[2::-1]) + r"[ \t]*"
        if all(len(line) == count for line in lines):
            if left.endswith("=") and is_alone:
                yield cost - 0.05, _LINE_START + left[:-1] + r"[ \t]*=[ \t]*"
            yield cost + (0.05 if joint == "=" else -0.05) + (not has_letters), _LINE_START + left
        if has_letters:
            is_cut_short = _is_of_the_label(columns[count:])
            yield cost + 0.4 * is_cut_short, (r"(?<![\w-])" if re.match(r"\w", left) else "") + left


def _ends_an_item(columns: Sequence[Sequence[_Token]]) -> bool:
    """Whether the first word closes another label's value. Each further one stands before the last."""
    tokens, *earlier = columns
    is_a_value = bool(earlier) and earlier[0][0].mark.strip() in (":", "=")
    return tokens[0].mark in tuple(",;|&") or all(
        not token.mark and (is_a_value or token.space not in ("", " ", "\n")) for token in tokens
    )


def _is_of_the_label(columns: Sequence[Sequence[_Token]]) -> bool:
    if not columns or len(set(columns[0])) > 1 or _ends_an_item(columns):
        return False
    return columns[0][0].word.isalpha() and columns[0][0][1:] == ("", " ")


def _word(tokens: Sequence[_Token], is_nearest: bool) -> str:
    """What stays the same is spelt out, but for numbers that stand alone."""
    words = [token.word for token in tokens]
    keeps_digits = all(token.mark for token in tokens) and len(set(words)) == 1 and not words[0].isdigit()
    shapes = {
        escaped(word) if keeps_digits else re.sub(r"(?<![^\W_])\d+(?!\w)", r"\\d+", escaped(word))
        for word in words
    }
    if "@" in words[0].strip("@") or (DAY_OR_MONTH.fullmatch(words[0]) and ":" not in tokens[0].mark):
        return r"\S+" + ">" * all(word.endswith(">") for word in words)
    if len(shapes) == 1 and _BLOT not in words[0]:
        return r"\S+" if words[0][:1].isdigit() and not is_nearest else shapes.pop()
    head = re.match(r"[^\W\d][\w.-]*:|", shared_start(words))
    tail = re.search(r"(?:[^\w\0](?=\w|$)[^\0]*)?$", shared_start([word[::-1] for word in words])[::-1])
    if any(_BLOT * 2 in token.word or (_BLOT in token.word and "\n" in token.space) for token in tokens):
        return ".*?" + escaped(tail[0] if tail else "")
    return escaped(head[0] if head else "") + (rf"\S*?{escaped(tail[0])}" if tail and tail[0] else r"\S+")


def _joint(tokens: Sequence[_Token], is_nearest: bool) -> str:
    """What stands between a word and the next, as freely spaced as such marks are in other reports."""
    marks, spaces = {token.mark.strip() for token in tokens}, "".join(token.space for token in tokens)
    if any(".." in mark.replace(" ", "") for mark in marks):
        mark = r"[ .]*:" if all(mark.endswith(":") for mark in marks) else r" ?\.[ .]*+"
    elif marks in ({":"}, {"="}):
        is_tight = marks == {"="} and not spaces and not any(token.mark[0].isspace() for token in tokens)
        mark = "=" if is_tight else r"[ \t]*" + min(marks)
    else:
        mark = escaped(min(marks)) if len(marks) == 1 else r"\S*?"
    if "\n" in spaces:
        # Only a line that is indented as the labelled ones are, or else the next label would be the value.
        indent = min(_DEEPEST, *(len(token.space.rpartition("\n")[2]) for token in tokens))
        breaks = r"\s*\n" if any(token.space.count("\n") > 1 for token in tokens) else NEXT_LINE
        below = breaks + (rf"[ \t]{{{indent},}}" if indent else r"[ \t]*")
        return mark + (below if all("\n" in token.space for token in tokens) else r"\s*")
    if mark == "=" or not (mark or spaces):
        return mark
    return mark + (
        r"[ \t]*" if mark or not all(t.space for t in tokens) else r"[ \t]+" if "\t" in spaces else " +"
    )


def _values(name: str, values: Sequence[str], afters: Sequence[str], left: str) -> Iterator[str]:
    """The likeliest first: all up to what follows the labelled values."""
    if any("\n" in value for value in values):
        yield from _lines(values)
        return
    following = [after for after in afters if after]
    if left.endswith("=") and all(re.fullmatch(r'"?(?: +[\w.-]+=.*)?', after) for after in afters):
        yield _KEYS_VALUE
    if all(re.match(r" +<\S+@", after) for after in afters):
        # A name before an address has any number of words.
        yield f"({LAZY}) +<"
    is_a_word = not any(" " in value for value in values)
    is_in_a_sentence = left.endswith(" +") and not _FREE_TEXT.search(f"{name} {left}")
    ends_a_clause = all(after[:1] in ("", ",") for after in afters)
    if is_a_word and is_in_a_sentence and ends_a_clause:
        # Words may take a number's place, as in `MTU not set`.
        number = r"\d[^\s,;]*|" * all(value[0].isdigit() for value in values)
        yield rf"({number}[^\s,;]+(?: [^\s,;(]+)*)"
    if not following and not (is_a_word and is_in_a_sentence):
        yield f"({REST})"
    stop = shared_start([after.lstrip() for after in following])[:1]
    if stop in (*DELIMITERS, *CLOSING.values(), "&") and not (is_a_word and is_in_a_sentence and stop != ";"):
        yield "(" + but(stop, r"\n") + "*" + but(stop, r"\s") + ")"
    elif stop and not stop.isalnum() and not any(after[0].isspace() for after in following):
        yield from ("(" + but(stop, r"\s") + "+)" + end for end in ("", escaped(stop)))
    if following and all(after[:2].isspace() and after[1:] for after in following):
        yield f"({PHRASE})"
    if is_a_word:
        yield r"(\S*[^\s,;])"
    if ending := re.match(r" *(?:[^\w\s]|[^\W\d]+\b)", shared_start(following)):
        end = escaped(ending[0]).replace(" ", " +", 1)
        yield f"({LAZY})" + (end if len(following) == len(afters) else rf"(?:{end}|\s*$)")
    yield from _odd_values(values, following)


def _odd_values(values: Sequence[str], following: Sequence[str]) -> Iterator[str]:
    yield from (f"({REST})", r"(\S+)")
    if marks := re.match(r"[^\w\s]", min(following, default="")):
        yield f"(.*){escaped(marks[0])}"
    if pattern := shape(values):
        yield f"({pattern})"
    yield f"({PHRASE})"


def _lines(values: Sequence[str]) -> Iterator[str]:
    """A value goes on while its lines are indented, or until the next label, or to the block's end."""
    later = [line for value in values for line in value.split("\n")[1:] if line.strip()]
    indent = min(len(line) - len(line.lstrip()) for line in later)
    for breaks in NEXT_LINE, r"\s*\n":
        if indent:
            yield rf"({REST}(?:{breaks}[ \t]{{{indent}}}{REST})*)"
        yield rf"({REST}(?:{breaks}(?![ \t]*\w[\w -]*:(?:\s|$)){REST})*)"
        yield rf"({REST}(?:{breaks}{REST})*)"
