"""Mutations and crossover, each guided by a wanted value or by a false hit."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate
from random import Random

from suchas.text.learn.bodies import descriptions, shapes
from suchas.text.learn.branch import Branch
from suchas.text.learn.contexts import LEFT, NO_CONTEXT, RIGHT, Context, Side, either_context
from suchas.text.learn.evidence import members
from suchas.text.learn.fitness import Judge, Scored
from suchas.text.learn.pieces import TOKEN, Body, optional, repeated
from suchas.text.learn.repair import bridges, columns, gaps
from suchas.text.learn.seeds import Parts, Seeder

_TEXTS_SAMPLED = 24
_MENDINGS = 40


class Breeder:
    """Breeds for the places that the judge is aimed at."""

    def __init__(self, judge: Judge, seeder: Seeder, parts: Parts, rng: Random) -> None:
        self._judge, self._seeder, self._parts, self.rng = judge, seeder, parts, rng
        self._open = list(members(judge.open & judge.in_view))
        mutations: dict[Callable[[Scored], Branch | None], float] = {
            self._cover_a_miss: 34,
            self._describe_afresh: 18,
            self._edit: 10,
            self._borrow_a_context: 14,
            self._add_a_context: 6,
            self._shut_out_a_stray: 6,
            self._borrow_an_end: 8,
        }
        self._mutations, self._odds = list(mutations), list(accumulate(mutations.values()))
        self._columns = cache(self._columns_of)
        self._descriptions = cache(lambda texts: descriptions(texts, seeder.fillings))
        self._bridges = cache(
            lambda old, texts, missed: list(filter(None, bridges(old, texts, missed, seeder.fillings)))
        )

    def mutant(self, parent: Scored) -> Branch | None:
        return self.rng.choices(self._mutations, cum_weights=self._odds)[0](parent)

    def crossed(self, one: Branch, other: Branch) -> Branch:
        """A context of the other, or its body from some piece on."""
        if (part := self.rng.choice(("left", "body", "body", "right"))) != "body":
            return one._replace(**{part: getattr(other, part)})
        cut = self.rng.randint(0, len(one.body))
        joints = [n + 1 for n, piece in enumerate(other.body) if cut and piece == one.body[cut - 1]]
        other_cut = self.rng.choice(joints) if joints else max(0, len(other.body) - len(one.body) + cut)
        return Branch(one.left, one.body[:cut] + other.body[other_cut:], other.right)

    def mendings(self, given: Scored) -> Iterator[Branch | None]:
        """Many tries at the two faults of a starting branch, which may have no hit to learn from."""
        yield from self.neighbours(given)
        for _ in range(_MENDINGS):
            yield self._cover_a_miss(given)
            yield self._shut_out_a_stray(given)
            yield self._add_a_context(given)

    def neighbours(self, parent: Scored) -> Iterator[Branch]:
        """Every small change, for the final polish."""
        branch = parent.branch
        for number in range(len(branch.body)):
            for new in (*_edits(branch.body[number : number + 1]), *self._afresh(parent, number, number + 1)):
                yield _spliced(branch, number, number + 1, new)
        yield from (branch._replace(left=left) for left in self._parts.lefts)
        yield from (branch._replace(right=right) for right in self._parts.rights)
        yield from self._with_exceptions(parent)

    def _value(self, place: int) -> str:
        return self._judge.evidence.value_at(self._judge.evidence.places[place])

    def _columns_of(self, body: Body, taken: int) -> list[tuple[str, ...]]:
        values = list(dict.fromkeys(map(self._value, members(taken))))
        return columns(body, values[:: 1 + len(values) // _TEXTS_SAMPLED])

    def _texts(self, parent: Scored, first: int, last: int) -> tuple[str, ...]:
        """What a stretch of the body takes in the hits."""
        return tuple(
            sorted({"".join(row[first:last]) for row in self._columns(parent.branch.body, parent.taken)})
        )

    def _afresh(self, parent: Scored, first: int, last: int) -> list[Body]:
        return self._descriptions(self._texts(parent, first, last))

    def _a_miss(self, parent: Scored) -> int | None:
        """Most often one that the parent nearly took, since those are the likeliest to be of its kind."""
        misses = [place for place in self._open if not parent.taken >> place & 1]
        if self.rng.random() < 0.5:
            near = self._judge.tail(parent.branch.body, NO_CONTEXT)
            misses = [place for place in misses if (near.wrong | near.holds) >> place & 1] or misses
        return self.rng.choice(misses) if misses else None

    def _cover_a_miss(self, parent: Scored) -> Branch | None:
        if (miss := self._a_miss(parent)) is None:
            return None
        (left, body, right), value = parent.branch, self._value(miss)
        if (found := gaps(body, value)) is None:
            return None
        for first, last, start, end in reversed(found):
            if first == last and self.rng.random() < 0.35:
                first, last, start, end = self._widened(parent, value, first, start, end)
            texts = self._texts(parent, first, last)
            ways = self._bridges(parent.branch.body[first:last], texts, value[start:end])
            if not ways:
                return None
            body = body[:first] + self.rng.choice(self.rng.choice(ways)) + body[last:]
        if not self._judge.left(left).holds >> miss & 1:
            left = self._shared_context(parent, miss, LEFT)
        if not self._judge.followed_by(right) >> miss & 1:
            right = self._shared_context(parent, miss, RIGHT)
        return Branch(left, body, right)

    def _widened(
        self, parent: Scored, value: str, at: int, start: int, end: int
    ) -> tuple[int, int, int, int]:
        """A gap with no pieces takes in the piece before it."""
        rows = columns(parent.branch.body[:at], [value[:start]]) if at else []
        return (at - 1, at, start - len(rows[0][-1]), end) if rows else (at, at, start, end)

    def _shared_context(self, parent: Scored, miss: int, side: int) -> Context:
        hit = self.rng.choice(list(members(parent.taken)) or [miss])
        own = {context.regex for context in self._seeder.contexts_at(hit, side)}
        return self.rng.choice(
            [NO_CONTEXT, *(c for c in self._seeder.contexts_at(miss, side) if c.regex in own)]
        )

    def _describe_afresh(self, parent: Scored) -> Branch | None:
        """Any stretch of the body, or all but a short head and tail."""
        rng, size = self.rng, len(parent.branch.body)
        first = rng.randrange(size if rng.random() < 0.6 else min(size, 4))
        last = (
            min(size, first + rng.choice((1, 1, 2, 3)))
            if rng.random() < 0.6
            else rng.randint(max(first + 1, size - 3), size)
        )
        found = self._afresh(parent, first, last)
        return _spliced(parent.branch, first, last, rng.choice(found)) if found else None

    def _edit(self, parent: Scored) -> Branch:
        body = parent.branch.body
        first = self.rng.randrange(len(body))
        last = min(len(body), first + self.rng.choice((1, 1, 1, 2, 3)))
        return _spliced(parent.branch, first, last, self.rng.choice(list(_edits(body[first:last]))))

    def _borrow_a_context(self, parent: Scored) -> Branch:
        side = self.rng.choice((LEFT, RIGHT))
        if self.rng.random() < 0.5:
            contexts = (self._parts.lefts, self._parts.rights)[side]
        else:
            contexts = self._seeder.contexts_at(self.rng.choice(list(members(parent.taken))), side)
        return _with_context(parent.branch, side, self.rng.choice([NO_CONTEXT, *contexts]))

    def _add_a_context(self, parent: Scored) -> Branch | None:
        """A missed value's context, as an alternative to the parent's."""
        side = self.rng.choice((LEFT, RIGHT, RIGHT))
        old, miss = parent.branch.left if side == LEFT else parent.branch.right, self._a_miss(parent)
        if miss is None or (old.is_assertion and old.style != "edge"):
            return None
        styles = ("sign", "label", "word", "word and sign", "shape", "edge")
        news = [context for context in self._seeder.contexts_at(miss, side) if context.style in styles]
        if not news:
            return None
        new = min(self.rng.choices(news, k=3), key=lambda context: len(context.regex))
        return _with_context(parent.branch, side, either_context((old, new)))

    def _shut_out_a_stray(self, parent: Scored) -> Branch | None:
        return self.rng.choice([*self._with_exceptions(parent)] or [None])

    def _with_exceptions(self, parent: Scored) -> Iterator[Branch]:
        """Each way to shut out one of its false hits."""
        if not (strays := parent.strays and self._judge.outcome((parent.branch,)).strays):
            return
        document, start, end = self.rng.choice(strays)
        for side, old in (LEFT, parent.branch.left), (RIGHT, parent.branch.right):
            beside = Side(self._judge.evidence.texts[document], (start, end), side)
            if self._judge.start and old == NO_CONTEXT:
                # Or the body would slip past the exception, by giving up a character.
                old = beside.word_edge()
            for new in beside.exceptions():
                if old.is_assertion:
                    joined = new._replace(regex=old.regex + new.regex, words=old.words + new.words)
                else:
                    regex = old.regex + new.regex if side == LEFT else new.regex + old.regex
                    joined = old._replace(regex=regex, traits=(*old.traits, "with an exception"))
                yield _with_context(parent.branch, side, joined)

    def _borrow_an_end(self, parent: Scored) -> Branch | None:
        """How some value starts or ends, beside the body's own start or end, or in its place."""
        rng, size = self.rng, len(parent.branch.body)
        tokens = TOKEN.findall(self._value(rng.choice(self._open)))
        count, dropped, at_end = rng.choice((1, 1, 2, 3)), rng.choice((0, 0, 1, 2)), rng.random() < 0.6
        new = rng.choice(shapes(["".join(tokens[-count:] if at_end else tokens[:count])]))
        first = max(0, size - dropped) if at_end else 0
        return _spliced(parent.branch, first, first + dropped, new)


def _edits(stretch: Body) -> Iterator[Body]:
    """The pieces dropped, optional or repeated; a group opened."""
    yield from ((), optional(stretch))
    only = stretch[0] if len(stretch) == 1 else None
    if only and only.role in ("optional", "repeat", "counted repeat"):
        yield only.parts
        stretch = only.parts
        yield tuple(piece for part in stretch for piece in optional((part,)))
    if len(stretch) > 1 and not any(piece.parts for piece in stretch):
        yield from ((repeated(stretch, low),) for low in (0, 1))


def _spliced(branch: Branch, first: int, last: int, new: Body) -> Branch:
    return branch._replace(body=branch.body[:first] + new + branch.body[last:])


def _with_context(branch: Branch, side: int, context: Context) -> Branch:
    return branch._replace(left=context) if side == LEFT else branch._replace(right=context)
