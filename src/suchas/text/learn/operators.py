"""Seeds, mutations and crossover, each guided by a wanted value or by a false hit."""

from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from random import Random

from suchas.regex.ast import EMPTY, Choice, Repeat
from suchas.text.learn.branch import BODY, LEFT, RIGHT, Branch, canonical, with_part
from suchas.text.learn.edits import collapses, pairings, replacements
from suchas.text.learn.fitness import Judge, Scored
from suchas.text.learn.items import Items, either, group, is_lazy, parts_of
from suchas.text.learn.repair import Repairer
from suchas.text.learn.shapes import TOKEN, Level, descriptions, folded, foldings, shape
from suchas.text.learn.sketches import LONGEST_SHAPE, Sketches

_TEXTS_SAMPLED = 16


class Breeder:
    def __init__(self, judge: Judge, rng: Random) -> None:
        self.judge, self.rng = judge, rng
        self.spans = judge.evidence.spans
        self.sketches = Sketches(judge.evidence, rng)
        self._repairer = Repairer(judge.bench, rng)
        mutations: dict[Callable[[Scored], Branch | None], float] = {
            self._cover_a_miss: 30,
            self._edit: 18,
            self._collapse: 10,
            self._borrow_context: 14,
            self._add_a_context: 5,
            self._shut_out_a_stray: 6,
            self._tighten: 6,
            self._borrow_an_end: 8,
            self._fold: 3,
        }
        self._mutations, self._odds = list(mutations), list(accumulate(mutations.values()))

    def seeds(self, place: int, count: int) -> Iterator[Branch]:
        """The value's own shapes, bare and within its contexts, and "anything up to the delimiter"."""
        sketch, rng = self.sketches.of(place), self.rng
        for body in sketch.shapes:
            yield canonical(sketch.boundary, body, ())
        in_view = self.judge.evidence.in_view
        places = [place, *rng.sample(in_view, min(len(in_view), rng.choice((1, 3, 8))))]
        for body in descriptions([self.judge.bench.text[slice(*self.spans[other])] for other in places]):
            yield canonical(sketch.boundary, body[:LONGEST_SHAPE], ())
        for _ in range(count):
            body = rng.choice(sketch.shapes if rng.random() < 0.4 else sketch.stretches)
            if rng.random() < 0.3:
                body = self._collapsed(rng.choice(sketch.shapes)) or body
            left = self.sketches.a_context(place, LEFT) if rng.random() < 0.75 else sketch.boundary
            right = self.sketches.a_context(place, RIGHT) if is_lazy(body[-1]) or rng.random() < 0.25 else ()
            yield canonical(left, body, right)

    def mutant(self, parent: Scored) -> Branch | None:
        return self.rng.choices(self._mutations, cum_weights=self._odds)[0](parent)

    def crossed(self, one: Branch, other: Branch) -> Branch:
        """A context of the other, or its body from some item on."""
        part = self.rng.choice((LEFT, BODY, BODY, RIGHT))
        if part != BODY:
            return with_part(one, part, other[part])
        cut = self.rng.randint(0, len(one.body))
        joints = [n + 1 for n, item in enumerate(other.body) if cut and item == one.body[cut - 1]]
        other_cut = self.rng.choice(joints) if joints else max(0, len(other.body) - len(one.body) + cut)
        return canonical(one.left, one.body[:cut] + other.body[other_cut:], other.right)

    def neighbours(self, parent: Scored) -> Iterator[Branch]:
        """Every small change, for the final polish."""
        branch = parent.branch
        for part, items in enumerate(branch):
            for number, item in enumerate(items):
                for new in replacements(item):
                    yield with_part(branch, part, items[:number] + new + items[number + 1 :])
            for number, pair in enumerate(pairwise(items)):
                for merged in pairings(*pair):
                    yield with_part(branch, part, (*items[:number], merged, *items[number + 2 :]))
            for new in foldings(items):
                yield with_part(branch, part, new)
        for number in range(len(branch.body)):
            yield from self._tightenings(parent, slice(number, number + 1))
        sketch = self.sketches.of(parent.hits[0])
        for body in sketch.stretches + sketch.shapes:
            yield from (Branch(branch.left, body, right) for right in (branch.right, ()))
        for side, contexts in sketch.contexts.items():
            yield from (with_part(branch, side, context) for context in [(), *contexts])

    def unblended(self, branch: Branch) -> Iterator[Branch]:
        """The branch with each option of its body alone: perhaps they do better as separate branches."""
        for number, item in enumerate(branch.body):
            options = item.options if isinstance(item, Choice) else ()
            if isinstance(item, Repeat) and item.low == 0:
                options = item.item, EMPTY
            for option in options:
                yield with_part(
                    branch, BODY, branch.body[:number] + parts_of(option) + branch.body[number + 1 :]
                )

    def _a_part(self, branch: Branch) -> int:
        return self.rng.choices((LEFT, BODY, RIGHT), list(map(len, branch)))[0]

    def _a_miss(self, parent: Scored) -> int | None:
        """Most often one that the parent nearly took, since those are the likeliest to be of its kind."""
        in_view, hits = self.judge.evidence.in_view, set(parent.hits)
        misses = [place for place in in_view if place not in hits]
        if misses and parent.strays and self.rng.random() < 0.4:
            start, end = self.rng.choice(parent.strays)
            misses = [p for p in misses if self.spans[p][0] < end and start < self.spans[p][1]] or misses
        return self.rng.choice(misses) if misses else None

    def _cover_a_miss(self, parent: Scored) -> Branch | None:
        if (miss := self._a_miss(parent)) is None:
            return None
        left, body, right = parent.branch
        if (new_body := self._repairer.repaired(body, *self.spans[miss])) is None:
            return None
        sides, fitted = self.sketches.sides(*self.spans[miss]), self._repairer.fitted
        return canonical(fitted(left, sides[LEFT]), new_body, fitted(right, sides[RIGHT]))

    def _add_a_context(self, parent: Scored) -> Branch | None:
        """A missed value's context, as an alternative to the parent's."""
        side = self.rng.choice((LEFT, RIGHT, RIGHT))
        old, miss = parent.branch[side], self._a_miss(parent)
        if not old or miss is None:
            return None
        new = self.sketches.a_context(miss, side)
        if side == RIGHT and is_lazy(parent.branch.body[-1]) and self.rng.random() < 0.4:
            new = self.sketches.sides(*self.spans[miss])[RIGHT].ending(self.rng.randint(2, 3))
        return with_part(parent.branch, side, (either([group(old), group(new)]),)) if new else None

    def _edit(self, parent: Scored) -> Branch:
        part = self._a_part(parent.branch)
        items = parent.branch[part]
        number = self.rng.randrange(len(items))
        new = self.rng.choice(replacements(items[number]))
        return with_part(parent.branch, part, items[:number] + new + items[number + 1 :])

    def _collapse(self, parent: Scored) -> Branch | None:
        part = self._a_part(parent.branch)
        items = self._collapsed(parent.branch[part])
        return with_part(parent.branch, part, items) if items else None

    def _collapsed(self, items: Items) -> Items | None:
        """A stretch as one run: any stretch, or all but a short head and tail."""
        rng = self.rng
        start = rng.randrange(len(items) if rng.random() < 0.6 else min(len(items), 4))
        end = rng.randint(start + 1 if rng.random() < 0.5 else max(start + 1, len(items) - 3), len(items))
        runs = collapses(items[start:end])
        return (*items[:start], rng.choice(runs), *items[end:]) if runs else None

    def _borrow_context(self, parent: Scored) -> Branch:
        place = self.rng.choice(parent.hits if self.rng.random() < 0.7 else self.judge.evidence.in_view)
        side = self.rng.choice((LEFT, RIGHT))
        return with_part(
            parent.branch, side, self.sketches.a_context(place, side) if self.rng.random() < 0.9 else ()
        )

    def _shut_out_a_stray(self, parent: Scored) -> Branch | None:
        if not parent.strays:
            return None
        side = self.rng.choice((LEFT, RIGHT))
        contexts = self.sketches.sides(*self.rng.choice(parent.strays))[side].exceptions(parent.branch[side])
        return with_part(parent.branch, side, self.rng.choice(contexts)) if contexts else None

    def _tighten(self, parent: Scored) -> Branch | None:
        start = self.rng.randrange(len(parent.branch.body))
        found = list(self._tightenings(parent, slice(start, start + self.rng.choice((1, 1, 2, 3)))))
        return self.rng.choice(found) if found else None

    def _tightenings(self, parent: Scored, part: slice) -> Iterator[Branch]:
        """A part of the body, described afresh from what it takes in the hits."""
        _, body, right = parent.branch
        hits = self.rng.sample(parent.hits, min(len(parent.hits), _TEXTS_SAMPLED))
        part = slice(part.start, min(part.stop, len(body)))
        texts = self.judge.bench.texts_of(body + right, part, [self.spans[place][0] for place in hits])
        for new in descriptions(texts) if texts else ():
            if len(new) <= LONGEST_SHAPE:
                yield with_part(parent.branch, BODY, body[: part.start] + new + body[part.stop :])

    def _borrow_an_end(self, parent: Scored) -> Branch:
        """How some value starts or ends, beside the body's own start or end, or in its place."""
        rng, body = self.rng, parent.branch.body
        tokens = TOKEN.findall(self.judge.bench.text, *self.spans[rng.choice(self.judge.evidence.in_view)])
        count, dropped, at_end = rng.choice((1, 1, 2, 3)), rng.choice((0, 0, 1, 2)), rng.random() < 0.6
        text = "".join(tokens[-count:] if at_end else tokens[:count])
        new = (
            shape(text[-at_end], Level.COUNTED)
            if rng.random() < 0.2
            else shape(text, rng.choice(list(Level)))
        )
        return with_part(
            parent.branch, BODY, body[: len(body) - dropped] + new if at_end else new + body[dropped:]
        )

    def _fold(self, parent: Scored) -> Branch | None:
        body = parent.branch.body
        if len(body) < 2:
            return None
        size = self.rng.randint(2, min(4, len(body)))
        return with_part(
            parent.branch, BODY, folded(body, self.rng.randint(0, len(body) - size), size, exact=False)
        )
