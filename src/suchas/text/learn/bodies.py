"""Ways to describe a set of texts: by kind, by what they run up to, and by their shape."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product, takewhile

from suchas.prefixes import shared_start
from suchas.text.learn.pieces import (
    LETTERS,
    TOKEN,
    Body,
    Piece,
    alphabet_of,
    compiled,
    either,
    escaped,
    is_word,
    optional,
    regex_of,
    repeated,
    set_of,
    spelt_out,
)

LONGEST_SHAPE = 24
_LONGEST_LIST = 5
_MOST_LINKS = 8
_SHORTEST_SHAPED_ENDS = 3
_SHORT = 4
_LONG_ENOUGH_TO_TELL = 6
_LAST_HUMP = re.compile(r"(?<![A-Z ])[A-Z][a-z]{2,}$")
_OPENER = re.compile(r"[,;|] ?$|[\t/\\_.-]$")
_DELIMITERS = ',;|&\t/"'

LAZY = Piece(".+?", "lazy")
_TOKEN = Piece(r"\S+", "token", "whole")
SINGLE_SPACED = Piece(r"\S+(?: \S+)*", "words", "single spaces")
RUNS = (
    Piece(r"\d+", "digits", r"\d"),
    Piece(r"\w+", "alphanumerics", r"\w"),
    Piece(r"[^\W\d_]+", "letters", "any script"),
    Piece(r"\w+(?:['’.-]\w+)*", "word set", "joined"),
    _TOKEN,
    Piece(r"\S*\w", "token", "less its punctuation"),
    SINGLE_SPACED,
    Piece(r"[^\W\d]+(?:[ '’-][^\W\d]+)*", "words", "no digits"),
    Piece(r".*\S", "line", "trimmed"),
    LAZY,
)
_OVER_LINES = (
    Piece(r"[\s\S]+?", "lazy", "over lines"),
    Piece(r".+(?:\n[ \t].*)*", "line", "and indented ones"),
    Piece(r".*\S(?:\n.*\S)*", "line", "up to a blank one"),
)
NUMBER = Piece(r"\d+(?:[.,]\d+)*", "number", "number, grouped")
FILLINGS = (*RUNS[:3], NUMBER, _TOKEN, LAZY)
ABBREVIATION = Piece(r"[A-Z]\w*[A-Z](?: [IVX]+)?", "letters", "abbreviation")
_ABBREVIATION_LAST = re.compile(r" \w*[A-Z]$")
_SHORT_WORDS = Piece(r"\S?(?: \S{1,6}){1,20}? ", "lazy", "short words")
_CITATION = re.compile(rf"({LETTERS}|[^\w\s]){_SHORT_WORDS.regex}{ABBREVIATION.regex}")
_SPACE = spelt_out(" ")
_OPTIONAL_SPACE = Piece(" ?", "space", "optional")
# Three ways to cut a text: digits apart from letters, together with them, and numbers whole.
_TOKENISERS = (
    TOKEN,
    re.compile(rf"(?:\d|{LETTERS})+|\s+|.", re.DOTALL),
    re.compile(rf"{NUMBER.regex}|{TOKEN.pattern}", re.DOTALL),
)


def descriptions(texts: Sequence[str], terminals: Sequence[Piece]) -> list[Body]:
    """Bodies that match all of the texts. `terminals` are ready-made pieces to try."""
    distinct = sorted(set(texts) - {""})
    if not distinct:
        return [()]
    found = [*_single_pieces(distinct, terminals), *shapes(distinct), *_chains(distinct)]
    found += [*_with_affixes(distinct, terminals), *_with_shaped_ends(distinct)]
    bodies = [body for body in dict.fromkeys(found) if len(body) <= LONGEST_SHAPE]
    return list(map(optional, bodies)) if "" in texts else bodies


def _delimiters(inside: set[str], before: Sequence[str], after: Sequence[str]) -> dict[tuple[str, ...], str]:
    """Sets of signs that may end a value, each with where it was seen."""
    # Phrases have hyphens.
    kept = inside | set(" \n" + "-" * (" " in inside or any(text.endswith("- ") for text in before)))

    def signs(characters: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(c for c in set("".join(characters)) - kept if not c.isalnum()))

    following = {text.lstrip(" ")[:1] for text in after}
    closers = signs(following)
    openers = signs(found[0][0] for text in before if (found := _OPENER.search(text[-2:])))
    delimiters: dict[tuple[str, ...], str] = {
        (sign,): "a sign elsewhere" for sign in signs(_DELIMITERS) if sign in "".join(before)
    }
    delimiters |= {(sign,): "one closer" for sign in closers}
    if not closers or len(following) > 1:
        delimiters[openers] = "openers"
    delimiters[closers] = "closers and openers alike" if closers == openers else "closers"
    if closers and all(re.search(r"\([^()]*$", text) for text in before):
        # The last item in brackets has no delimiter after it.
        delimiters[signs((*closers, ")"))] = delimiters.pop(closers)
    if ("&",) in delimiters:
        del delimiters["&",]
        delimiters[signs("&#?")] = "a query's"
    if ("/",) in delimiters and any("://" in text for text in before):
        # A host ends at its port too.
        delimiters[signs("/?#" + ":" * all(text.endswith("//") for text in before))] = delimiters.pop(("/",))
    return delimiters


def up_to_delimiters(values: Sequence[str], before: Sequence[str], after: Sequence[str]) -> Iterator[Piece]:
    """Runs of anything but a sign that no value holds. `before` and `after` are the rest of their lines."""
    inside = set("".join(values))
    for stops, detail in _delimiters(inside, before, after).items():
        if not 0 < len(stops) < 4 + ("#" in stops):
            continue
        in_line, solid = set_of((*stops, "\n"), True), set_of((*stops, r"\s"), True)
        if "closers" in detail:
            yield Piece(solid + "+", "token up to", detail)
        is_enclosed = set(stops) <= set('"<>)]}”»')
        if "\n" in inside or is_enclosed:
            yield Piece(set_of(stops, True) + "+", "up to", f"{detail}, over lines")
        elif " " not in inside:
            yield Piece(in_line + "+", "up to", detail)
        if any(text.startswith(" ") for text in after) or (" " in inside and not is_enclosed):
            yield Piece(f"{in_line}*{solid}", "trimmed up to", detail)
    for opener, closer in ("()", "[]", "{}"):
        if opener in inside and any(text.startswith(closer) for text in after):
            plain = set_of((opener, closer), True)
            yield Piece(f"(?:{plain}|{escaped(opener)}{plain}*{escaped(closer)})+", "up to", "nested")
    if any(text.startswith('"') for text in after):
        yield Piece(r'(?:[^"\\]|\\.)+', "up to", "escapes")
    if "\n" in inside:
        yield from _OVER_LINES


def shapes(texts: Sequence[str]) -> tuple[Body, ...]:
    """Token by token, where the texts have as many tokens each: with shared words and counts, and without."""
    return _known_shapes(tuple(texts))


@lru_cache(maxsize=2**10)
def _known_shapes(texts: tuple[str, ...]) -> tuple[Body, ...]:
    return tuple(dict.fromkeys(_shapes(texts)))


def _shapes(texts: Sequence[str]) -> Iterator[Body]:
    for tokeniser in _TOKENISERS:
        rows = _aligned([tokeniser.findall(text) for text in texts])
        if not rows or len(rows[0]) > LONGEST_SHAPE:
            continue
        columns = list(zip(*rows, strict=True))
        if tokeniser is _TOKENISERS[-1]:
            yield from _with_numbers(columns)
            continue
        for keeps_words, letters, counts_digits in product(
            (True, False), ("counted", "open", "any"), (True, False)
        ):
            yield _folded(
                tuple(p for column in columns for p in _column(column, keeps_words, letters, counts_digits))
            )


def _aligned(rows: list[list[str]]) -> list[list[str]]:
    """Rows of one length, with empty tokens where only some have a space. No rows, if they differ by more."""
    if len(set(map(len, rows))) == 1:
        return rows
    spaced: list[list[str]] = []
    for row in rows:
        pairs = zip(["", *row], row, strict=False)
        spaced.append([t for before, token in pairs if token != " " for t in (" " * (before == " "), token)])
    if len(set(map(len, spaced))) > 1:
        return []
    return [list(row) for row in zip(*filter(any, zip(*spaced, strict=True)), strict=True)]


def outline_of(text: str) -> Body:
    """The text's shape with no words and no counts."""
    return tuple(piece for token in TOKEN.findall(text) for piece in _column((token,), False, "open", False))


@lru_cache(maxsize=2**13)
def _column(tokens: tuple[str, ...], keeps_words: bool, letters: str, counts_digits: bool) -> Body:
    if "" in tokens:
        return (_OPTIONAL_SPACE,)
    first, lengths = tokens[0], set(map(len, tokens))
    is_shared = len(set(tokens)) == 1
    if is_shared and (not first[0].isalnum() or (keeps_words and is_word(first))):
        return spelt_out(first)
    alphabet = alphabet_of(tokens)
    if alphabet.role == "signs":
        return (alphabet.run(1, 1 if lengths == {1} else None),)
    if alphabet.classes not in ((r"\d",), ("A-Z",)) and letters == "any":
        return (alphabet.widened().run(),)
    is_counted = counts_digits and lengths != {1} if alphabet.role == "digits" else letters == "counted"
    is_counted = is_counted and not ("a-z" in alphabet.classes and len(first) > _SHORT)
    if len(lengths) == 1 and is_counted:
        return (alphabet.run(len(first), len(first)),)
    if alphabet.classes == ("A-Z", "a-z") and all(map(str.istitle, tokens)):
        return (Piece("[A-Z][a-z]+", "letters", "capitalised"),)
    return (alphabet.run(),)


def _with_numbers(columns: Sequence[tuple[str, ...]]) -> Iterator[Body]:
    """Each number as any number, and the space before its unit as optional."""
    are_numbers = [all(token[:1].isdecimal() for token in column) for column in columns]
    is_measure = sum(are_numbers) == 1 and not (columns[0][0].isalpha() and are_numbers[1:2] == [True])
    has_decimals = any(re.search(r"\d[.,]", token) for column in columns for token in column)
    if len(columns) == 1 or not (is_measure or has_decimals):
        return
    for keeps_words, is_spacing_free in product((True, False), repeat=2):
        body: Body = ()
        for column, is_number in zip(columns, are_numbers, strict=True):
            new = (NUMBER,) if is_number else _column(column, keeps_words, "open", False)
            if is_spacing_free and body[-1:] == (NUMBER,) and new[0].role in ("space", "word", "letters"):
                new = (_OPTIONAL_SPACE, *new[new[0].role == "space" :])
            body += new
        yield body


def _folded(body: Body) -> Body:
    r"""`\d+(?:\.\d+){3}` for `\d+\.\d+\.\d+\.\d+`."""
    rounds = len(body) // 2
    if rounds < 3 or body != body[:1] + body[1:3] * rounds:
        return body
    return body[0], Piece(f"(?:{regex_of(body[1:3])}){{{rounds}}}", "counted repeat", parts=body[1:3])


def _single_pieces(texts: Sequence[str], terminals: Sequence[Piece]) -> Iterator[Body]:
    yield from ((piece,) for piece in terminals if all(map(compiled(piece.regex).fullmatch, texts)))
    alphabet, lengths = alphabet_of(texts), sorted(map(len, texts))
    shortest, longest = lengths[0], lengths[-1]
    yield from ((run,) for run in alphabet.runs())
    # Words of one length are an accident, and so are codes whose parts a shape can tell.
    is_code = not alphabet.signs and not (all(map(str.isalpha, texts)) and "a-z" in alphabet.classes)
    if shortest == longest and (is_code or longest <= _SHORT or (len(texts) > 2 and not shapes(texts))):
        yield (alphabet.run(shortest, longest),)
        if longest <= _SHORT and alphabet.role == "letters":
            yield (alphabet.widened().run(shortest, longest),)
    elif is_code and shortest > 1:
        yield (alphabet.run(shortest * 3 // 4 if shortest >= _LONG_ENOUGH_TO_TELL else min(shortest, 3)),)
    if len(texts) == 1:
        yield spelt_out(texts[0])
    elif len(texts) <= _LONGEST_LIST and not any(map(str.isdecimal, "".join(texts))):
        yield (either(map(spelt_out, texts)),)


def _chains(texts: Sequence[str]) -> Iterator[Body]:
    """Any number of like parts, joined by signs or by spaces."""
    parts = [re.split(r"(\W+)", text) for text in texts]
    links = sorted({link for row in parts for link in row[1::2]})
    words = [word for row in parts for word in row[::2]]
    if not 0 < len(links) <= _MOST_LINKS or not all(words):
        return
    signs = alphabet_of(links).run(1, 1 if max(map(len, links)) == 1 else None)
    joint = spelt_out(links[0]) if len(links) == 1 else (signs,)
    alphabet, heads = alphabet_of(words), {row[0] for row in parts}
    for part, low in product(alphabet.runs(), {0, min(map(len, parts)) > 1}):
        yield part, repeated((*joint, part), low)
        if len(heads) == 1 and low:
            yield *spelt_out(parts[0][0]), repeated((*joint, part), low)


def _with_affixes(texts: Sequence[str], terminals: Sequence[Piece]) -> Iterator[Body]:
    """What all the texts open or close with, around one piece for the rest."""
    rows = [TOKEN.findall(text) for text in texts]
    head, tail = shared_start(rows), shared_start([row[::-1] for row in rows])
    head, tail = (list(takewhile(lambda token: not token.isdecimal(), end)) for end in (head, tail))
    heads = {"", "".join(head), "".join(head[:1]), "".join(head[:2])}
    if head and all(_ABBREVIATION_LAST.search(text) for text in texts):
        yield *spelt_out(head[0]), LAZY, ABBREVIATION
    tails = {"", "".join(tail[::-1]), "".join(tail[:1]), "".join(tail[1::-1])}
    if opening := _shared_letters(rows, 0):
        heads.add(opening)
    if closing := _shared_letters(rows, -1):
        tails.add(closing)
    inner = [piece for piece in terminals if piece in FILLINGS or piece.role == "kind"]
    inner = [piece for piece in inner if not piece.detail.startswith(("postcode", "year"))]
    for opening, closing in product(sorted(heads), sorted(tails)):
        middles = [text[len(opening) : len(text) - len(closing)] for text in texts]
        if (opening or closing) and all(middles):
            for middle in _single_pieces(sorted(set(middles)), inner):
                is_serial = middle == (NUMBER,) and re.search(r"[^\W\d]", opening)
                if (closing or middle[0].role != "lazy") and not is_serial:
                    yield *spelt_out(opening), *middle, *spelt_out(closing)


def _with_shaped_ends(texts: Sequence[str]) -> Iterator[Body]:
    """The shape that all the texts open with, and that they close with, around a loose middle."""
    rows = [TOKEN.findall(text) for text in texts]
    head = _alike_columns(rows)
    tail = _alike_columns([row[len(head) :][::-1] for row in rows])[::-1]
    if len(head) + len(tail) < _SHORTEST_SHAPED_ENDS:
        return
    for kept in (tail, []) if tail else (tail,):
        middles = sorted({"".join(row[len(head) : len(row) - len(kept)]) for row in rows})
        filled = [middle for middle in middles if middle]
        if not filled:
            continue
        opening, closing = (
            tuple(p for c in end for p in _column(c, True, "open", False)) for end in (head, kept)
        )
        for middle in (*alphabet_of(filled).runs(), *[LAZY] * bool(kept)):
            yield *opening, *(optional((middle,)) if "" in middles else (middle,)), *closing


def citations(texts: Sequence[str]) -> Iterator[Body]:
    """Such as `Art. 6 (1) GDPR`: an opening, numbers and short words, and an abbreviation."""
    openings = Counter(found[1] for text in texts if (found := _CITATION.match(text)))
    commonest = [spelt_out(opening) for opening, _ in openings.most_common(_LONGEST_LIST)]
    for count in range(1, len(commonest) + 1):
        yield *((either(commonest[:count]),) if count > 1 else commonest[0]), _SHORT_WORDS, ABBREVIATION


def word_by_word(texts: Sequence[str]) -> Iterator[Body]:
    """The words that all the texts have, with those that only some have as an option after or before them."""
    rows = [text.split(" ") for text in sorted(set(texts))]
    least = min(map(len, rows))
    if least < 2 or not all(map(all, rows)):
        return
    for core, rest in (slice(least), slice(least, None)), (slice(-least, None), slice(-least)):
        body, extras = _words([row[core] for row in rows]), [row[rest] for row in rows if row[rest]]
        if not extras:
            yield body
        elif len(set(map(len, extras))) == 1 or _is_vocabulary(list(map(" ".join, extras))):
            extra = _words(extras if len(set(map(len, extras))) == 1 else [[" ".join(e)] for e in extras])
            yield optional(extra + _SPACE) + body if core.start else body + optional(_SPACE + extra)


def _words(rows: Sequence[Sequence[str]]) -> Body:
    body: Body = ()
    for column in zip(*rows, strict=True):
        if _is_vocabulary(column):
            word = (either(map(spelt_out, column)),) if len(set(column)) > 1 else spelt_out(column[0])
        else:
            alphabet = alphabet_of(column)
            word = (alphabet.runs()[-1] if "(" in alphabet.signs else alphabet.run(),)
        body += _SPACE + word
    return body[1:]


def _is_vocabulary(texts: Sequence[str]) -> bool:
    """Whether they are so few, for their number, that the next is likely to be one of them."""
    return not any(map(str.isdecimal, "".join(texts))) and len(set(texts)) <= min(3, 1 + len(texts) // 2)


def _alike_columns(rows: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
    columns = zip(*rows, strict=False)
    return list(takewhile(lambda column: len(set(map(sort_of, column))) == 1, columns))


def sort_of(token: str) -> str:
    return "0" if token.isdecimal() else "a" if token.isalpha() else " " if token.isspace() else token


def _shared_letters(rows: Sequence[Sequence[str]], end: int) -> str:
    """Part of a word that all the texts open with (0) or close with (-1): `SIG`, `Exception`."""
    step = -1 if end else 1
    shared = shared_start([row[end][::step] for row in rows])[::step]
    if end and (hump := _LAST_HUMP.search(shared)):
        return hump[0]
    return (
        shared
        if len(rows) > 1 and shared.isalpha() and len(shared) > bool(end) + (not shared.isupper())
        else ""
    )
