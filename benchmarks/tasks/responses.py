"""Model-written tasks on JSON: the shapes that services answer in, filled with seeded random values.

Each shape makes a document, and the rows that a person would want of it, from a list of things.
`python -m benchmarks.tasks.responses` scores them as the `json` suite is scored.
"""

import json
from collections.abc import Callable, Iterator
from random import Random
from types import SimpleNamespace as Thing
from typing import Any

from benchmarks.suites import Sample, Task, report

Made = tuple[Any, list[dict[str, Any]]]
SHAPES: dict[str, Callable[[list[Thing]], Made]] = {}

_WORDS = "amber brook cedar dune elm fjord grove heath islet juniper knoll larch marsh north oak pine".split()  # noqa: SIM905
_PEOPLE = ["Ann Lee", "Bo Diaz", "Cy O'Neil", "Dee Müller", "Eli Stone", "Fay Wong", "Gus Ito", "Hal Roy"]


def shape(make: Callable[[list[Thing]], Made]) -> Callable[[list[Thing]], Made]:
    SHAPES[make.__name__] = make
    return make


def _things(random: Random) -> list[Thing]:
    return [
        Thing(
            n=n,
            id=id,
            title=" ".join(random.sample(_WORDS, random.randint(2, 4))).title(),
            price=round(random.uniform(1, 300), 2),
            count=random.randint(0, 3),
            day=f"2026-{random.randint(1, 2):02}-{random.randint(1, 3):02}",
            people=random.sample(_PEOPLE, random.randint(1, 3)),
            tags=random.sample(_WORDS, random.randint(1, 3)),
            is_odd=n > 1 and random.random() < 0.3,
        )
        for n, id in enumerate(sorted(random.sample(range(1000, 99999), random.randint(6, 14))))
    ]


def _rows(things: list[Thing], *fields: str) -> list[dict[str, Any]]:
    return [{field: getattr(thing, field) for field in fields} for thing in things]


@shape
def search_hits(things):
    hits = [{"_id": str(t.id), "_score": 1, "_source": {"title": t.title, "stock": t.count}} for t in things]
    buckets = [{"key": t.title, "doc_count": t.count} for t in things[:3]]
    return {"aggs": {"buckets": buckets}, "hits": {"hits": hits}}, _rows(things, "id", "title", "count")


@shape
def graph_edges(things):
    edges = [
        {"node": {"title": t.title, "author": None if t.is_odd else {"name": t.people[0]}}} for t in things
    ]
    rows = [{"title": t.title, "author": None if t.is_odd else t.people[0]} for t in things]
    return {"data": {"viewer": {"name": things[0].people[0]}, "issues": {"edges": edges}}}, rows


@shape
def featured_above_list(things):
    items = _rows(things, "id", "title", "price")
    return {"featured": items[:2], "results": items}, items


@shape
def tuples(things):
    return {"data": [[t.day, t.count, t.title, t.n] for t in things]}, _rows(things, "day", "count", "title")


@shape
def sheet_with_header(things):
    values = [["Title", "Cost", "When"], *([t.title, str(t.price), t.day] for t in things)]
    return {"range": "A1:C99", "values": values}, _rows(things, "title", "price")


@shape
def cells_of_a_chart(things):
    return {"rows": [{"c": [{"v": t.title}, {"v": t.id}]} for t in things]}, _rows(things, "title", "id")


@shape
def lists_side_by_side(things):
    rain = [None if t.is_odd else t.count for t in things]
    rows = [{"id": t.id, "rain": each} for t, each in zip(things, rain, strict=True)]
    return {"hourly": {"time": [t.id for t in things], "rain": rain, "wind": [t.n for t in things]}}, rows


@shape
def keyed_by_id(things):
    pages = {f"Q{t.id + 100000}": {"title": t.title, "touched": t.day} for t in things}
    return {"query": {"pages": pages}}, _rows(things, "title", "day")


@shape
def keys_are_values(things):
    rates = {t.title: t.price for t in things}
    return {"base": "EUR", "rates": rates}, [{"name": key, "rate": rate} for key, rate in rates.items()]


@shape
def keyed_by_name(things):
    packages = {t.title: {"version": f"1.{t.id}", "dev": t.is_odd} for t in things}
    return {"packages": packages}, [{"name": k, "version": v["version"]} for k, v in packages.items()]


@shape
def labelled_pairs(things):
    def pairs(t):
        both = [{"label": "Maker", "value": t.people[0]}, {"label": "Shade", "value": t.tags[0]}]
        return [{"label": "Note", "value": "new"}, *both[::-1]] if t.is_odd else both

    rows = [{"id": t.id, "maker": t.people[0], "colour": t.tags[0]} for t in things]
    return [{"id": t.id, "specs": pairs(t)} for t in things], rows


@shape
def links_by_relation(things):
    def links(t):
        both = [{"rel": "self", "href": f"/api/{t.id}"}, {"rel": "pdf", "href": f"/files/{t.id}.pdf"}]
        return both[::-1] if t.is_odd else both

    rows = [{"title": t.title, "link": f"/files/{t.id}.pdf"} for t in things]
    return {"items": [{"title": t.title, "links": links(t)} for t in things]}, rows


@shape
def orders_with_lines(things):
    lines = {t.id: [{"sku": f"{tag}-{t.id}", "qty": len(tag)} for tag in t.tags] for t in things}
    orders = [{"number": t.id, "buyer": {"name": t.people[0]}, "lines": lines[t.id]} for t in things]
    return {"orders": orders}, [{"order": t.id, **line} for t in things for line in lines[t.id]]


@shape
def sections(things):
    parts = {"Morning": things[:3], "Noon": things[3:4], "Night": things[4:]}
    rows = [{"when": name, "title": t.title, "id": t.id} for name, some in parts.items() for t in some]
    return [{"name": name, "talks": _rows(some, "id", "title")} for name, some in parts.items()], rows


@shape
def first_of_several(things):
    books = [{"title": t.title, "authors": [{"name": name} for name in (*t.people, "Ivy")]} for t in things]
    return {"docs": books}, [{"title": t.title, "author": t.people[0]} for t in things]


@shape
def mixed_kinds(things):
    advert = {"type": "ad", "title": "Buy now", "id": 7}
    items = [each for t in things for each in [*[advert][: t.n % 3 == 1], {"type": "post", **vars(t)}]]
    return {"feed": items}, _rows(things, "id", "title")


@shape
def heading_after_list(things):
    rows = [{"shop": things[-1].people[0] + " Ltd", "title": t.title, "price": t.price} for t in things]
    return {"items": _rows(things, "title", "price"), "shop": rows[0]["shop"]}, rows


@shape
def converted_from_xml(things):
    entries = [{"@id": t.id, "name": [{"#text": t.title}], "size": [t.price]} for t in things]
    return {"feed": {"entry": entries}}, _rows(things, "id", "title", "price")


@shape
def places_on_a_map(things):
    features = [
        {"geometry": {"coordinates": [t.price, t.id]}, "properties": {"name": t.title}} for t in things
    ]
    return {"features": features}, [{"name": t.title, "lon": t.price, "lat": t.id} for t in things]


@shape
def twin_members(things):
    items = [{"name": t.title, "listPrice": t.price + t.is_odd, "price": t.price} for t in things]
    return {"products": items}, _rows(things, "title", "price")


@shape
def markup_in_strings(things):
    cells = [[f'<a href="/case/{t.id}">{t.title}</a>', f"<b>{t.day}</b>"] for t in things]
    return {"aaData": cells}, [{"link": f"/case/{t.id}", "title": t.title, "day": t.day} for t in things]


@shape
def parts_of_a_member(things):
    items = [{"caption": f"No. {t.id}: {t.title}", "filed": f"{t.day}T00:00:00"} for t in things]
    return {"value": items}, _rows(things, "id", "title", "day")


@shape
def gaps_in_turn(things):
    rows = [
        {"mail": f"{t.id}@a.example" if t.n % 3 else None, "phone": None if t.n % 3 == 2 else t.id}
        for t in things
    ]
    return [{key: value for key, value in row.items() if value} for row in rows], rows


@shape
def groups_by_key(things):
    groups = {"civil": things[:1], "criminal": things[1:4], "family": things[4:]}
    return {name: _rows(some, "id", "title") for name, some in groups.items()}, _rows(things, "id", "title")


@shape
def within_a_string(things):
    rows = _rows(things, "id", "title")
    return {"d": json.dumps({"Table": rows})}, rows


@shape
def log_events(things):
    events = [{"at": t.day, "message": json.dumps({"user": t.people[0], "ms": t.id})} for t in things]
    return {"events": events}, [{"day": t.day, "user": t.people[0], "took": t.id} for t in things]


@shape
def phrase_before_a_fixed_end(things):
    rows = [{"id": t.id, "name": t.title + " (Holdings) Ltd" * t.is_odd} for t in things]
    return [{"id": row["id"], "label": f"Play: {row['name']} (mp3)"} for row in rows], rows


@shape
def phrase_after_a_code(things):
    rows = [
        {"code": f"26-{t.id}", "name": f"{t.title}{', Inc.' * t.is_odd} v. {t.people[0]}"} for t in things
    ]
    return {"data": [{"title": f"{row['code']}, {row['name']}"} for row in rows]}, rows


@shape
def phrase_in_markup(things):
    rows = [{"id": t.id, "name": f"{t.title}{' - Part 2: A/B' * t.is_odd}"} for t in things]
    return [{"id": row["id"], "html": f"<p><b>{row['name']}</b> new</p>"} for row in rows], rows


@shape
def file_of_an_address(things):
    rows = [{"title": t.title, "file": f"{t.tags[0]}{'_2-b' * t.is_odd}{t.id}.pdf"} for t in things]
    return [{"title": row["title"], "url": f"https://a.example/d/{row['file']}"} for row in rows], rows


@shape
def items_of_any_kind(things):
    kinds = [{"type": ("book", "film")[t.is_odd], "open": t.is_odd, **vars(t)} for t in things]
    return {"count": len(kinds), "results": kinds}, _rows(things, "id", "title", "day")


@shape
def lone_items_of_lists(things):
    cases = [{"no": t.id, "judges": t.people[:1], "files": [{"url": f"/{t.id}"}]} for t in things]
    return cases, [{"id": t.id, "judge": t.people[0], "link": f"/{t.id}"} for t in things]


@shape
def replies_at_any_depth(things):
    top, *rest = [{"by": t.people[0], "text": t.title, "replies": []} for t in things]
    above = [top]
    for thing, comment in zip(things[1:], rest, strict=True):
        above[-1 if thing.count else 0]["replies"].append(comment)
        above = [*above, comment] if thing.count else [top, comment]
    return {"comments": [top]}, [{"by": t.people[0], "text": t.title} for t in things]


@shape
def titles_of_two_values(things):
    items = [{"title": f"{t.id}, {t.title}{', Inc.' * t.is_odd}", "url": f"/{t.id}"} for t in things]
    return {"data": items}, [{"number": t.id, "name": t.title + ", Inc." * t.is_odd} for t in things]


@shape
def cells_of_markup(things):
    data = [
        [f'<a href="/f/{t.id}.pdf" target="_blank">{t.title}</a>', t.day, "<b>New</b>" * t.is_odd]
        for t in things
    ]
    return {"draw": 1, "data": data}, [
        {"link": f"/f/{t.id}.pdf", "name": t.title, "day": t.day} for t in things
    ]


@shape
def two_dates_mostly_equal(things):
    items = [
        {"createdAt": "2025-12-01" if t.is_odd else t.day, "filedDate": t.day, "name": t.title}
        for t in things
    ]
    return items, [{"name": t.title, "date": t.day} for t in things]


@shape
def a_short_title_beside(things):
    items = [{"no": t.id, "shortTitle": None if t.is_odd else t.title, "style": t.title} for t in things]
    return {"_embedded": {"results": items}}, [{"docket": t.id, "name": t.title} for t in things]


@shape
def cases_that_hold_joined_ones(things):
    items = [
        {"no": t.id, "caption": t.title, "joined": [{"no": t.id + 1, "lead": False}] * t.is_odd}
        for t in things
    ]
    return items, [{"docket": t.id, "name": t.title} for t in things]


@shape
def files_by_kind(things):
    def files(t):
        return [{"name": "Errata", "url": f"/e{t.id}"}] * t.is_odd + [{"name": "Opinion", "url": f"/{t.id}"}]

    items = [{"title": t.title, "files": [*files(t), {"name": "Brief", "url": f"/b{t.id}"}]} for t in things]
    return {"items": items}, [{"name": t.title, "link": f"/{t.id}"} for t in things]


@shape
def a_day_within_a_time(things):
    items = [
        {"at": f"{t.day}T0{t.count}:00:00{'.5' * t.is_odd}Z", "t": f"No. {t.id} - {t.title}"} for t in things
    ]
    return {"d": {"results": items}}, [{"day": t.day, "docket": t.id, "name": t.title} for t in things]


def tasks(seed: int = 0) -> Iterator[Task]:
    """Each is tested on three documents. The last two are minified, with their keys in another order."""
    for name, make in SHAPES.items():
        samples = []
        for number in range(3):
            value, rows = make(_things(Random(f"{name} {seed} {number}")))
            text = (
                json.dumps(value, sort_keys=True, separators=",:") if number else json.dumps(value, indent=1)
            )
            texts = [{f: None if cell is None else str(cell) for f, cell in row.items()} for row in rows]
            samples.append(Sample(text, texts))
        yield Task("written", f"{name} {seed}", list(rows[0]), samples[:1], samples, "json", 2)


if __name__ == "__main__":
    report(task for seed in range(5) for task in tasks(seed))
