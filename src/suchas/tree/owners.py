"""Which records of a page each value belongs to."""

from collections.abc import Hashable, Mapping, Sequence

from suchas.matches import Trace
from suchas.tree.json.rule import JsonRule
from suchas.tree.page import Page
from suchas.tree.regions import Order, Owners
from suchas.tree.rule import RegionRule
from suchas.tree.table_grid import grid_of, rows_spanned


def owners_of(page: Page, traces: Sequence[Trace], rule: RegionRule) -> Owners:
    """One sweep through the page, with the records that are open at each point."""
    if rule.data:
        return _owners_in_scripts(page, traces, rule.data)
    nodes = rule.nodes(page)
    starts = {node.mem_id: page.address(node).order for node in nodes}
    openings = {starts[node.mem_id]: rule.levels(node, page) for node in nodes}
    owners: dict[Order, list[Order]] = {}
    open_records: list[tuple[Order, Order]] = []
    for order in sorted(openings.keys() | {trace.position[0] for trace in traces}):
        while open_records and order[: len(open_records[-1][1])] != open_records[-1][1]:
            open_records.pop()
        if order in openings:
            open_records.append((order, order[: len(order) - openings[order]]))
        if open_records:
            owners[order] = [open_records[-1][0]]
    if below := _rows_below(page, starts):
        for order, lineage in {trace.position[0]: trace.lineage for trace in traces}.items():
            owners.get(order, []).extend(row for element in lineage for row in below.get(element, ()))
    return owners


def _owners_in_scripts(page: Page, traces: Sequence[Trace], rule: JsonRule) -> Owners:
    """There the order of a value is that of its script, a 0, and its address in the scripts' data."""
    from suchas.tree.json.scripts import ScriptData

    orders = {order[order.index(0) + 1 :]: order for trace in traces if 0 in (order := trace.position[0])}
    owners = rule.owners(ScriptData(page, rule.names).value, orders)
    return {orders[own]: [(*orders[own][: -len(own)], *record)] for own, [record] in owners.items()}


def _rows_below(page: Page, records: Mapping[Hashable, Order]) -> dict[Hashable, list[Order]]:
    """For each cell with a `rowspan` in a record, the further records that it covers."""
    return {
        cell.mem_id: [records[row.mem_id] for row in rows_spanned(cell) if row.mem_id in records]
        for cell in grid_of(page).tall
        if cell.parent is not None and cell.parent.mem_id in records
    }
