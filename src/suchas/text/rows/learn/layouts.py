"""The layouts that labelled rows may have. Each function offers rules, with how likely each is beforehand."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple

from suchas.records.rule import RecordRule
from suchas.spellings import signature
from suchas.text.rows.blocks import Blocks, Label
from suchas.text.rows.learn.alignment import Piece, aligned, delimited
from suchas.text.rows.learn.choices import LINE_END, REST, opening_choices
from suchas.text.rows.learn.columns import tables
from suchas.text.rows.learn.evidence import Evidence
from suchas.text.rows.learn.labels import Block, label_by_name, learn_label
from suchas.text.rows.learn.material import Material, Taken
from suchas.text.rows.learn.row import Row
from suchas.text.rows.learn.search import Scored, Search, marks_in
from suchas.text.rows.table import Table
from suchas.text.rows.template import (
    Cell,
    Option,
    Parts,
    Slot,
    Template,
    escaped,
    line_end,
    line_start,
    lines_of,
    written,
)

Rule = RecordRule[Any, Any]

_MOST_LAYOUTS = 4
_A_ROW = 0.7
_LINES_OF_A_TEMPLATE, _LINES_WITHOUT_A_VALUE = 5, 2
_KEY = re.compile(r'[^\W\d][\w.-]*"?(?:=|": ?)"?$')
_FLAGS = r"[A-Za-z]{1,5}(?: {1,2}[A-Z]{1,3})*"
_NUMBERED = re.compile(rf" *(\d+)(?: +({_FLAGS})(?!\S))?")
_WORD_AS_KEY = re.compile(r"(?<!\S)[^\W\d][\w-]*:? $")


class Candidate(NamedTuple):
    """Sibling record rules. `freedom` is how much they allow that the labelled rows do not show.

    That is worth most where few other lines have been seen.
    """

    rules: tuple[Rule, ...]
    prior: float = 0.0
    freedom: float = 0.0
    may_lack: bool = False
    """Whether a missing value is only a label that is not there."""
    marks: int = 0


def candidates(rows: Sequence[Row], material: Material) -> Iterator[Candidate]:
    shared_names = {name for name in {name for row in rows for name in row.cells} if _is_shared(rows, name)}
    levels = [
        part
        for level in _levels(rows)
        for part in (
            [name for name in level if name in shared_names],
            [n for n in level if n not in shared_names],
        )
        if part
    ]
    shared = [level for level in levels if level[0] in shared_names]
    own = [name for level in levels if level not in shared for name in level]
    yield from _under(shared, rows, own, material)
    if shared and len(_levels(rows)) == 1:
        # The shared values stand in a row, and the cells below them are left blank.
        yield from (each._replace(prior=each.prior + 0.01) for each in _tables(rows, material))
    are_headed = all(row.only(level).cells for row in rows for level in levels[:-1])
    if len(levels) > len(shared) + 1 and len(levels[-1]) > 1 and len(levels) <= 3 and are_headed:
        # Each labelled row has a heading of its own, but the next heading may have several.
        for candidate in _under(levels[:-1], rows, levels[-1], material):
            yield candidate._replace(prior=candidate.prior - 0.5)
    elif not shared and len(levels) > 2 and _comes_again(rows[0].only(levels[1]), rows[0].only(levels[0])):
        for candidate in _under(levels[:1], rows, [name for level in levels[1:] for name in level], material):
            yield candidate._replace(prior=candidate.prior - 0.2)


def _comes_again(part: Row, heading: Row) -> bool:
    """Whether the text has the part's label twice, with no line like the heading in between."""
    if not (part.cells and heading.cells and re.search(r"\w", label := next(iter(part.gaps.values())))):
        return False
    shape = signature(heading.content)
    lines = (line for line in part.text.split("\n") if line.startswith(label) or signature(line) == shape)
    return any(one.startswith(label) and other.startswith(label) for one, other in pairwise(lines))


def _levels(rows: Sequence[Row]) -> list[list[str]]:
    """The fields that share a line, from the top."""
    levels: list[list[str]] = []
    for row in sorted(rows, key=lambda row: -len(row.cells)):
        lines: dict[int, list[str]] = {}
        for name in sorted(row.cells, key=row.cells.__getitem__):
            lines.setdefault(line_start(row.text, row.cells[name][0]), []).append(name)
        for names in lines.values():
            level = next((level for level in levels if set(level) & set(names)), None)
            new = [name for name in names if not any(name in level for level in levels)]
            if level is not None:
                level += new
            else:
                levels.append(new)
    return levels


def _is_shared(rows: Sequence[Row], name: str) -> bool:
    places = Counter((row.text, row.cells[name]) for row in rows if name in row.cells)
    return max(places.values()) > 1


def _under(
    headings: Sequence[Sequence[str]], rows: Sequence[Row], own: Sequence[str], material: Material
) -> Iterator[Candidate]:
    inner = [part for row in rows if (part := row.only(own)).cells]
    if not inner:
        return
    found = list(_plain(inner, material))
    if not headings or not found:
        yield from found
        return
    openings, taken = [], _lines_of(max(found, key=lambda each: each.prior).rules[0].region, material)
    for level in reversed(headings):
        parts = {(part.text, part.start): part for row in rows if (part := row.only(level)).cells}
        is_on_a_row = not taken.isdisjoint(parts)
        best = _templates(list(parts.values()), material, is_opening=True, taken=() if is_on_a_row else taken)
        if not best:
            return
        openings.append(Blocks(best[0].template, is_heading=True))
        taken |= _lines_of(best[0].template, material)
    # Records say what a row is. But loose values must all be in some row, and so must an outline's leaves.
    needs_rows = material.has_records and len(inner) == len(rows) and len(own) > 1
    for candidate in found:
        rules = candidate.rules
        for opening in openings:
            fields = dict.fromkeys(opening.fields, Cell())
            rules = (RecordRule(opening, fields, rules, needs_children=needs_rows),)
        yield candidate._replace(rules=rules)


def _lines_of(region: Any, material: Material) -> set[tuple[str, int]]:
    return {(text, row.start) for text, *_ in material.sheets for row in region.stretches(text, 0, len(text))}


def _plain(rows: Sequence[Row], material: Material) -> Iterator[Candidate]:
    """Layouts without headings."""
    are_one_line = all(row.lines == 1 for row in rows)
    blocks = list(_blocks(rows, material)) if not are_one_line else []
    spare = 0 if any(each.may_lack for each in blocks) else _LINES_WITHOUT_A_VALUE
    is_short = all(
        row.lines == 1 or row.content.count("\n") < min(_LINES_OF_A_TEMPLATE, row.lines + spare)
        for row in rows
    )
    found = _templates(rows, material) if is_short else []
    # The search has seen lines that the judge does not, so a cheaper rival that loses one is out.
    found = [own for own in found if own.cost >= found[0].cost or own.gain > found[0].gain - _A_ROW]
    # Labels lower the cost. They favour a template only so far, and not one of several lines over blocks.
    lowest = min((own.cost for own in found), default=0)
    relief = lowest / 2 + min(max(-lowest / 4, 0), 0.25) * are_one_line
    yield from (
        Candidate((_rule(template),), relief - cost / 2, marks=marks_in(template))
        for cost, template, _ in found
    )
    if material.last_field in material.blank_fields:
        rest = Option((r"[ \t]+", Slot(material.last_field, REST)))
        ended = (own for own in found if str(own.template.parts[-1]).endswith(("$", "$)")))
        for cost, template, _ in islice(ended, 1):
            longer = Template((*template.parts[:-1], rest, LINE_END))
            yield Candidate((_rule(longer),), relief - cost / 2 - 1e-4, marks=marks_in(template))
    if any(row.lines == 1 for row in rows):
        yield from _tables(rows, material)
    if are_one_line:
        yield from _keyed_lines(rows, material)
    if not (found or blocks):
        yield from _several(rows, material)
    yield from blocks


def _rule(region: Template | Table) -> Rule:
    return RecordRule(
        region, dict.fromkeys((region.row if isinstance(region, Table) else region).fields, Cell())
    )


def _tables(rows: Sequence[Row], material: Material) -> Iterator[Candidate]:
    """Under a header, cells may be empty or hold spaces though none of the labelled ones does."""
    evidence = material.evidence(rows)
    has_gaps = any(len(row.cells) < len(evidence.profiles) for row in rows)
    are_tabbed = all("\t" in row.content for row in rows)
    are_barred = all(len(re.findall(" [|│] ", row.content)) > 1 for row in rows) and delimited(rows)
    for number, table in enumerate(tables(evidence, material.blank_fields)):
        prior, freedom, marks = (-0.02, 1, len(table.columns)) if table.is_titled else (-0.1, 0.05, 0)
        if are_barred or (are_tabbed and not (table.is_titled and any("\t\t" in r.content for r in rows))):
            # Tabs and bars part the cells by themselves, and a long cell moves the rest by a tab stop.
            prior, freedom, marks, has_gaps = -0.5, 0, 0, False
        yield Candidate((_rule(table),), prior - number / 1000, freedom + 1.5 * has_gaps, marks=marks)


def _templates(
    rows: Sequence[Row], material: Material, is_opening: bool = False, taken: Taken = ()
) -> list[Scored]:
    key = (*((row.text, row.start, *row.cells.items()) for row in rows), is_opening, frozenset(taken))
    if key not in material.searched:
        material.searched[key] = _searched(rows, material.evidence(rows, taken), is_opening)
    return material.searched[key]


def _searched(rows: Sequence[Row], evidence: Evidence, is_opening: bool) -> list[Scored]:
    if (pieces := delimited(rows)) and len(pieces) > 5:
        lines = [*(row.content for row in rows), *(line.content for line in evidence.lines)]
        is_quoted = any(re.search(r'(?:^|[,;\t] *|\|)"', line) for line in lines)
        if found := Search(pieces, evidence, is_quoted).best():
            return found
    if not (pieces := aligned(rows)):
        return []
    found = (search := Search(pieces, evidence, is_opening=is_opening)).best()
    if found and not search.is_settled and len(coarse := aligned(rows, is_coarse=True) or []) < len(pieces):
        # What nobody wants may line up only by chance.
        others = Search(coarse, evidence, is_opening=is_opening).best()[:2]
        others = [own._replace(cost=own.cost + 0.1) for own in others]
        found = sorted(found + others, key=lambda own: own.cost - own.gain)
    return found


def _start_templates(rows: Sequence[Row], material: Material) -> list[Scored]:
    """For the lines up to their last value, whatever follows it."""
    pieces = aligned(rows) or []
    last = max((number for number, piece in enumerate(pieces) if piece.field), default=len(pieces))
    if last + 2 >= len(pieces) or not all(text[:1].isspace() for text in pieces[last + 1].texts):
        return []
    rest = [Piece((" ",)), Piece(("any words", "more"), is_cell=True), Piece(("",))]
    return Search([*pieces[: last + 1], *rest], material.evidence(rows), is_opening=True).best()


def further_layouts(rows: Sequence[Row], material: Material) -> Iterator[tuple[Rule, ...]]:
    """For rows that another rule misreads."""
    if any(row.lines > 1 for row in rows) and (blocks := list(_blocks(rows, material))):
        yield from (each.rules for each in sorted(blocks, key=lambda each: -each.prior)[:3])
        return
    yield from ((_rule(own.template),) for own in _templates(rows, material)[:2])
    yield from (candidate.rules for candidate in islice(_tables(rows, material), 1))


def _several(rows: Sequence[Row], material: Material) -> Iterator[Candidate]:
    """Separate and conquer: a template for the rows that have the same separators, and so on for the rest."""
    groups: dict[object, list[Row]] = {}
    for row in rows:
        pieces = aligned([row]) or []
        beside = [n for n, piece in enumerate(pieces) if piece.field]
        groups.setdefault(
            tuple((pieces[n].field, pieces[n - 1].texts[0].strip()) for n in beside), []
        ).append(row)
    if not 1 < len(groups) <= _MOST_LAYOUTS:
        return
    rules = []
    for group in sorted(groups.values(), key=lambda group: (-len(group[0].cells), -len(group))):
        found = _templates(group, material)
        if not found:
            return
        rules.append(_rule(found[0].template))
    yield Candidate(tuple(rules), 0.4 - len(rules) / 4)


def _keyed_lines(rows: Sequence[Row], material: Material) -> Iterator[Candidate]:
    """Lines of `key=value`, in any order, perhaps after some fields in fixed places."""
    keys = _keys(rows, _KEY) or _keys(rows, _WORD_AS_KEY)
    has_signs = any(map(_KEY.search, keys.values()))
    is_ragged = len({tuple(sorted(row.cells, key=row.cells.__getitem__)) for row in rows}) > 1
    has_colons = all(key.endswith(": ") for key in keys.values())
    if not has_signs and not (len(keys) > 1 and (is_ragged or has_colons)):
        return
    firsts = [
        min((row.cells[name][0] for name in keys if name in row.cells), default=row.end) for row in rows
    ]
    later = {
        name
        for row, first in zip(rows, firsts, strict=True)
        for name in row.cells
        if row.cells[name][0] >= first
    }
    fixed = [row.only([name for name in row.cells if name not in later]) for row in rows]
    for parts in _heads(rows, fixed, keys.values(), material):
        yield from _labelled(
            Blocks(Template(parts), until=""), rows, material, -0.03, 0.4 * min(len(keys), 2)
        )
    if all(row.cells and "\n" in row.text.strip() for row in fixed):
        # A longer record may go on in indented lines.
        for found in _start_templates(fixed, material)[:1]:
            yield from _labelled(Blocks(found.template, until=r"\S"), rows, material, -0.0301, 0.8)


def _keys(rows: Sequence[Row], key: re.Pattern[str]) -> dict[str, str]:
    """The fields whose values all follow the same key."""
    found: dict[str, set[str]] = {}
    for row in rows:
        for name, (start, _) in row.cells.items():
            before = key.search(row.text, max(row.start, start - 60), start)
            is_a_value = before and any(s <= before.start() < e for s, e in row.cells.values())
            found.setdefault(name, set()).add(before[0].rstrip('"') if before and not is_a_value else "")
    return {name: min(own) for name, own in found.items() if len(own) == 1 and all(own)}


def _heads(
    rows: Sequence[Row], fixed: Sequence[Row], keys: Collection[str], material: Material
) -> Iterator[Parts]:
    """What makes a line a row: one of the keys, and the fields that stand before them."""
    any_key = f".*(?:{'|'.join(dict.fromkeys(escaped(key.rstrip(' ')) for key in keys))})"
    guard = [f"(?={any_key})"] if all(any(key in row.content for key in keys) for row in rows) else []
    heads = list(_numbered(rows))
    if all(row.cells for row in fixed):
        heads += [found.template.parts for found in _templates(fixed, material)[:1]]
    elif not heads:
        yield (any_key,)
    yield from ((*guard, *parts) for parts in heads)


def _blocks(rows: Sequence[Row], material: Material) -> Iterator[Candidate]:
    """A block opens with its first value's line, with a line above that, or after a blank line."""
    first = _levels(rows)[0]
    heads = [row.only(first) for row in rows]
    openings = [(0.13, Template(parts)) for parts in _numbered(rows)]
    if not openings and all(
        head.cells and head.start == row.start for head, row in zip(heads, rows, strict=True)
    ):
        firsts = list(map(_first_line, heads))
        openings += [(0.1, found.template) for found in _templates(firsts, material, is_opening=True)[:1]]
        openings += [(0.08, found.template) for found in _start_templates(firsts, material)[:1]]
    ends = [line_end(row.text, row.start) for row in rows]
    above = [
        row.text[max(0, end - 2000) : end].split("\n")[-9:][::-1] for row, end in zip(rows, ends, strict=True)
    ]
    for distance, lines in enumerate(zip(*above, strict=False)):
        openings += [
            (0.25 if not distance and len(first) == 1 else 0.04 - distance / 100, Template((pattern,)))
            for pattern in list(opening_choices(lines))[:1]
        ]
    openings.append((-0.1, Template((r"(?:\A|(?<=\n\n)|(?<=\n\r\n))[ \t]*\S",))))
    is_indented = all(
        line[:1].isspace() or not line
        for row in rows
        for _, line in list(lines_of(row.text, row.start, row.end))[1:]
    )
    for opening, prior in {
        opening: prior for prior, opening in sorted(openings, key=lambda pair: pair[0])
    }.items():
        for until in [r"\S", None] if is_indented else [None]:
            yield from _labelled(Blocks(opening, until), rows, material, prior - 0.001 * (until is None), 0.5)


def _first_line(row: Row) -> Row:
    end = line_end(row.text, row.start)
    names = [name for name, span in row.cells.items() if span[1] <= end]
    return row.only(names) if names else row


def _labelled(
    region: Blocks, rows: Sequence[Row], material: Material, prior: float, freedom: float
) -> Iterator[Candidate]:
    """The blocks with a label for each field that their opening lacks, if each row has a block of its own."""
    blocks = []
    for sheet in material.sheets:
        waiting = [row for row in rows if row.text == sheet.text]
        for start, end, _ in region.stretches(sheet.text, 0, len(sheet.text)):
            is_labelled = waiting and start <= waiting[0].start and waiting[0].end <= end
            blocks.append(Block(sheet.text, start, end, waiting.pop(0) if is_labelled else None))
        if waiting:
            return
    blocks = [block for block in blocks if block.row] + [block for block in blocks if not block.row][:100]
    fields: dict[str, Any] = dict.fromkeys(region.opening.fields, Cell())
    for name, profile in Evidence(rows, ()).profiles.items():
        if name not in fields:
            fields[name] = learn_label(name, blocks, profile)
            if fields[name] is None and region.until != "":
                fields[name], freedom = _by_its_line(name, rows, material), 0
            if fields[name] is None:
                return
    fields |= {name: label for name in material.blank_fields if (label := label_by_name(name, blocks))}
    yield Candidate((RecordRule(region, fields),), prior, freedom, freedom > 0, len(fields))


def _numbered(rows: Sequence[Row]) -> Iterator[Parts]:
    """A few letters between a record's number and its keys, as in `3 XD name=a`, may be more or none."""
    heads = [_NUMBERED.match(row.text, row.start) for row in rows]
    if not all(head and "=" in row.content for head, row in zip(heads, rows, strict=True)):
        return
    numbers, flags = (
        {
            next((name for name, span in row.cells.items() if span == head.span(group)), "")
            for head, row in zip(filter(None, heads), rows, strict=True)
            if head[group]
        }
        for group in (1, 2)
    )
    number = Slot(min(numbers), r"\d+") if len(numbers) == 1 and all(numbers) else r"\d+"
    letters = [Option((" +", Slot(name, _FLAGS), r"(?!\S)")) for name in flags if name and len(flags) == 1]
    yield " *", number, r"(?!\S)", *letters


def _by_its_line(name: str, rows: Sequence[Row], material: Material) -> Label | None:
    """A field without a label is known by the template of its line."""
    level = next(level for level in _levels(rows) if name in level)
    found = _templates([row.only(level) for row in rows if name in row.cells], material)
    pattern = found and written(found[0].template.parts, lambda slot: "(" if slot.field == name else None)
    return Label(f"^{pattern}") if pattern else None
