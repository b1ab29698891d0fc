"""The worked examples of the slides, and the one-pass run against the plain one."""

import random

import pytest

from suchas.papers.tree_automata.inference import Fragments, fragments_of
from suchas.tree.automaton.acceptor import Automaton, Views, accepted_marks
from suchas.tree.automaton.ranked_tree import MARK, NO_PARENT, RankedTree, encode
from suchas.tree.automaton.terms import MOST_LEVELS, gen, parsed, root, spelt


def tree(text):
    """The tree as it is written, not encoded."""
    labels, children, parents = [], [], []

    def add(term, parent):
        node = len(labels)
        labels.append(term[0])
        children.append([])
        parents.append(parent)
        children[node] += [add(child, node) for child in term[1:]]
        return node

    add(parsed(text), NO_PARENT)
    return RankedTree(labels, children, parents)


def terms(*texts):
    return set(map(parsed, texts))


def plain_fragments(whole, k):
    views = dict(Views(whole, k).unmarked())
    return Fragments.of([root(views[0], k - 1)], views.values(), k)


@pytest.mark.parametrize(
    ("text", "is_accepted"),
    [
        ("b(a(c, c), a(c, a(c, c)))", True),
        ("b(c, c)", True),
        ("a(c, a(c, c))", False),
        ("a(b(c, c), c)", False),
    ],
)
def test_slide_12_accepts_the_trees_with_b_at_the_root(text, is_accepted):
    transitions = {"c": "q0", "a(q0, q0)": "q0", "b(q0, q0)": "accept"}
    automaton = Automaton(
        {parsed(view): parsed(state) for view, state in transitions.items()}, terms("accept")
    )
    assert automaton.accepts(tree(text)) == is_accepted


def test_slide_14_encodes_first_child_and_next_sibling():
    unranked = tree("a(b, a(c), d)")
    views = dict(Views(encode(unranked.labels, unranked.parents), MOST_LEVELS).unmarked())
    assert spelt(views[0]) == "a_left(b_right(a(c, d)))"


def test_slide_16_roots_forks_and_subtrees():
    page = tree("html(head(title), body(h1, table))")
    assert plain_fragments(page, 3).roots == terms("html(head, body)")
    assert plain_fragments(page, 2).forks == terms("html(head, body)", "head(title)", "body(h1, table)")
    assert plain_fragments(page, 3).subtrees == terms(
        "head(title)", "body(h1, table)", "title", "h1", "table"
    )


def test_slide_18_wildcards_keep_the_shape():
    assert spelt(gen(parsed("a(b(d), c(e))"), 1)) == "a(*(*), *(*))"
    assert spelt(gen(parsed("a(b(d), c(e))"), 2)) == "a(b(*), c(*))"


@pytest.fixture
def slide_20():
    first, second = (
        tree("html(head(title), body(h1, CDATA, table))"),
        tree("html(head(title), body(h1, CDATA))"),
    )
    return fragments_of(first, [5], 2) | fragments_of(second, [5], 2)


def test_slide_20_generalises_the_forks_without_the_mark(slide_20):
    assert slide_20.roots == terms("html")
    assert slide_20.subtrees == terms("table", "title", "h1", "x")
    assert slide_20.important == terms("body(h1, x)", "body(h1, x, table)")
    assert slide_20.forks - slide_20.important == terms("html(head, body)", "head(title)")
    assert slide_20.generalised(1).forks - slide_20.important == terms("html(*, *)", "head(*)")


def test_slide_21_transitions_and_states(slide_20):
    automaton = slide_20.automaton(2, 1)
    assert {spelt(view): spelt(state) for view, state in automaton.transitions.items()} == {
        **{leaf: leaf for leaf in ("table", "title", "h1", "x")},
        "html(*, *)": "html",
        "head(*)": "head",
        "body(h1, x)": "body",
        "body(h1, x, table)": "body",
    }
    assert automaton.accepts(tree("html(head(table), body(h1, x))"))
    assert not automaton.accepts(tree("html(head(title), body(table, x))"))
    assert not slide_20.automaton(2, None).accepts(tree("html(head(table), body(h1, x))"))


@pytest.mark.parametrize("label", ["x", "CONTEXT"])
def test_a_fork_that_would_cover_an_important_one_stays_as_it_is(label):
    found = plain_fragments(tree(f"ul(li({label}), li(b), p(b))"), 2).generalised(1)
    assert found.forks == terms("ul(*, *, *)", f"li({label})", "li(b)", "p(*)")


def random_page(chance):
    names, parents, open_elements = ["a"], [NO_PARENT], [0]
    for node in range(1, chance.randrange(2, 12)):
        del open_elements[chance.randint(1, len(open_elements)) :]
        names.append(chance.choice(["a", "b", "CDATA", "CDATA", "CDATA", "CONTEXT"]))
        parents.append(open_elements[-1])
        if names[-1].islower():
            open_elements.append(node)
    return encode(names, parents), [node for node, name in enumerate(names) if name.isupper()]


@pytest.mark.parametrize(("k", "depth"), [(2, None), (3, None), (4, None), (2, 1), (3, 1), (3, 2), (5, 2)])
def test_one_pass_equals_a_run_for_each_mark(k, depth):
    chance = random.Random(k)
    answers = set()
    for _ in range(15):
        pages = [random_page(chance) for _ in range(40)]
        found, plainly = Fragments(), Fragments()
        for page, texts in pages[:20]:
            marks = [text for text in texts if chance.random() < 0.5]
            found |= fragments_of(page, marks, k)
            for mark in marks:
                plainly |= plain_fragments(page.renamed([mark], MARK), k)
        assert found == plainly
        automaton = found.automaton(k, depth)
        for page, texts in pages:
            expected = [text for text in texts if automaton.accepts(page.renamed([text], MARK))]
            assert accepted_marks(automaton, k, page, texts) == expected
            answers |= {text in expected for text in texts}
    assert answers == {True, False}
