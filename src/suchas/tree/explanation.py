"""A tree rule, step by step in plain words."""

from itertools import starmap

from msgspec.structs import replace

from suchas.regex import explanation as regex_explanation
from suchas.renderings import ExplainedBranch, Piece
from suchas.tree.engine import FieldRule
from suchas.tree.json.rule import JsonRule
from suchas.tree.nodes import LINE, MAIN, TEXT
from suchas.tree.query import Query, Step
from suchas.tree.rule import QueryRule
from suchas.tree.syntax import local_name


def explain_rule(rule: FieldRule) -> list[ExplainedBranch]:
    if isinstance(rule, JsonRule):
        pieces = ((*starmap(Piece, rule.pieces(path)), *_part_pieces(rule)) for path in rule.paths)
        return list(map(ExplainedBranch, (str(replace(rule, paths=(path,))) for path in rule.paths), pieces))
    if not isinstance(rule, QueryRule):
        return rule.explained()
    return [
        ExplainedBranch(str(QueryRule((query,), rule.part)), (*_query_pieces(query), *_part_pieces(rule)))
        for query in rule.queries
    ]


def _query_pieces(query: Query) -> list[Piece]:
    pieces = [_step_piece(step, number == 0) for number, step in enumerate(query.steps)]
    if query.attribute == LINE:
        pieces.append(Piece("line(…)", "with all that follows it on its line, such as links"))
    elif query.attribute == MAIN:
        pieces.append(Piece("main(…)", "its first line, without badges, footnote marks and hidden words"))
    elif query.attribute is not None:
        name = local_name(query.attribute)
        pieces.append(Piece(f"@{name}", f"the value of its attribute {name}"))
    if query.only is not None:
        pieces.append(Piece(f"{query.only}(…)", f"only the {query.only} of these in the document"))
    return pieces


def _step_piece(step: Step, is_first: bool) -> Piece:
    node = (
        "a text" if step.tag == TEXT else f"a <{local_name(step.tag)}> element" if step.tag else "any element"
    )
    conditions = " and ".join(condition.meaning() for condition in step.conditions)
    meaning = f"{node} that {conditions}" if conditions else node
    if is_first:
        return Piece(str(step), meaning)
    if step.is_child:
        return Piece(f"> {step}", f"directly in it, {meaning}")
    return Piece(str(step), f"anywhere in it, {meaning}")


def _part_pieces(rule: QueryRule | JsonRule) -> list[Piece]:
    if rule.part is None:
        return []
    decoded = ", with JSON's escapes decoded" if isinstance(rule, QueryRule) and rule.is_json else ""
    pieces = [Piece("~", f"within that text, each match of what follows{decoded}")]
    for number, branch in enumerate(regex_explanation.explain_rule(rule.part)):
        pieces += [Piece("|", "or"), *branch.pieces] if number else branch.pieces
    return pieces
