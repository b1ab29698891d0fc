"""A rule as XPath 1.0 or as a CSS selector, for other tools."""

from collections.abc import Iterator

from suchas.errors import SuchasError
from suchas.io.documents import FormatName
from suchas.renderings import Export
from suchas.tree.conditions import Column, ColumnNumber, Position
from suchas.tree.engine import FieldRule
from suchas.tree.json.rule import JsonRule
from suchas.tree.nodes import BLOCKS, LINE, MAIN, TEXT, TEXTS
from suchas.tree.query import Query, Step
from suchas.tree.rule import QueryRule
from suchas.tree.surroundings import XPATH_TEXT
from suchas.tree.syntax import Names, css_name, local_name, quoted


def export_rule(rule: FieldRule, format: FormatName, target: str) -> Export:
    """The `target` is "xpath" or "css". It selects the rule's nodes, or is refused with the reason."""
    if isinstance(rule, JsonRule):
        raise SuchasError("It reads the JSON in a script, into which neither XPath nor CSS can look.")
    if not isinstance(rule, QueryRule):
        raise SuchasError(
            "A tree automaton has no XPath or CSS form. Learn with the default method to get one."
        )
    pattern = None if rule.part is None else str(rule.part)
    if target == "css":
        return Export(pattern, css=_css(rule), notes=(*_css_notes(rule), *_notes(rule)))
    names = Names(is_html=format == "html")
    return Export(
        pattern, xpath=xpath_of(rule.queries, names), namespaces=names.namespaces, notes=(*_notes(rule),)
    )


def xpath_of(queries: tuple[Query, ...], names: Names) -> str:
    return " | ".join(_query_xpath(query, names) for query in queries) or "/*[false()]"


def _query_xpath(query: Query, names: Names) -> str:
    path = "".join(_step_xpath(step, names, number == 0) for number, step in enumerate(query.steps))
    if query.attribute == LINE:
        edges = f'self::*[contains(" {" ".join(sorted(BLOCKS))} ",concat(" ",local-name()," "))]'
        path += f"[not(preceding-sibling::node()[{edges} or self::text()[{XPATH_TEXT}]][1]/self::text())]"
    elif query.attribute not in TEXTS:
        path += f"/{names.attribute(str(query.attribute))}[normalize-space()]"
    elif query.steps[-1].tag != TEXT:
        path += f"[{XPATH_TEXT}]"
    return path if query.only is None else f"({path})[{'1' if query.only == 'first' else 'last()'}]"


def _step_xpath(step: Step, names: Names, is_first: bool) -> str:
    node_test = f"text()[{XPATH_TEXT}]" if step.tag == TEXT else names.element(step.tag) if step.tag else "*"
    position = next((condition for condition in step.conditions if isinstance(condition, Position)), None)
    predicates = [] if position is None else [position.index()]
    predicates += [
        condition.xpath(names, node_test) for condition in step.conditions if condition is not position
    ]
    axis = "/" if step.is_child and not is_first else "//"
    return axis + node_test + "".join(f"[{predicate}]" for predicate in predicates)


def _css(rule: QueryRule) -> str:
    if reason := next(_beyond_css(rule), None):
        raise SuchasError(f"CSS cannot say this rule, because it {reason}. Export it to xpath instead.")
    selectors = (
        str(Query(query.steps))
        + (f"[{css_name(str(query.attribute))}]" if query.attribute not in TEXTS else "")
        for query in rule.queries
    )
    return ", ".join(selectors) or ":not(*)"


def _beyond_css(rule: QueryRule) -> Iterator[str]:
    if len({query.attribute for query in rule.queries}) > 1:
        yield "reads different attributes in different layouts"
    for query in rule.queries:
        if query.only is not None:
            yield f"takes only the {query.only} match of a page"
        names = Names(is_html=False)
        _query_xpath(query, names)
        if names.namespaces or (query.attribute or "").startswith("{"):
            yield "names XML namespaces"
        for step in query.steps:
            if step.tag == TEXT:
                yield "takes a text node, not a whole element"
            yield from (f"asks for a node that {c.meaning()}" for c in step.conditions if c.css() is None)


def _css_notes(rule: QueryRule) -> Iterator[str]:
    if rule.queries and (attribute := rule.queries[0].attribute) and attribute not in TEXTS:
        yield f"The value is the attribute {quoted(local_name(attribute))} of each element."


def _notes(rule: QueryRule) -> Iterator[str]:
    if rule.part is not None:
        yield "Run the pattern, which is Python's, on each node's text with its white space collapsed."
    if any(query.attribute == LINE for query in rule.queries):
        yield "Each text begins a value, which runs on over its siblings to the next <br> or block."
    if any(query.attribute == MAIN for query in rule.queries):
        yield "The value is each element's first line, without badges, footnote marks and hidden words."
    tests = (test for query in rule.queries for step in query.steps for test in step.conditions)
    if any(isinstance(test, Column | ColumnNumber) for test in tests):
        yield "XPath cannot count rowspan, so in a table that has one it may select other cells."
    if rule.is_json:
        yield "Each value is the inside of a JSON string, so decode its escapes."
    if rule.lxml_differs:
        yield (
            "lxml, which Scrapy uses, builds another tree than a browser does, which gives another answer on "
            f"{rule.lxml_differs} of the example pages. Parse with html5lib or a browser."
        )
