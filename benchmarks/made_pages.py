"""Made-up sites with lists of records, in the layouts and with the distractions that real sites have.

`python -m benchmarks.made_pages [COUNT]` learns each from its first rows and prints those that go wrong.
"""

import random
from collections.abc import Callable, Iterator
from html import escape

import click

from benchmarks.suites import Record, Sample, Task, report

_WORDS = """amber birch cedar delta ember fjord gable harbour inlet juniper kestrel lantern meadow north
orchard pebble quarry river saddle timber upland valley willow yarrow zephyr anchor bramble copper
drift""".split()  # noqa: SIM905
_PEOPLE = ("Ada", "Ben", "Cleo", "Dev", "Elin", "Femi"), ("Reed", "Hale", "Orr", "Lund", "Vey", "Okafor")
_MONTHS = "January February March April May June July August September October".split()  # noqa: SIM905
_UTILITIES = "mt-2 mb-1 px-3 text-sm font-bold d-flex col-4 text-muted".split()  # noqa: SIM905
_LABELS = {"code": "Reference", "date": "Posted", "price": "Cost", "person": "By", "status": "State"}


class Site:
    """What stays the same from page to page is drawn once, from the seed."""

    def __init__(self, seed: int) -> None:
        self.fixed = draw = random.Random(seed)
        self.draw = random.Random(-seed - 1)
        self.layout = list(LAYOUTS)[seed % len(LAYOUTS)]
        self.naming = draw.choice(["plain", "plain", "utility", "hashed", "none"])
        self.details = draw.sample(list(_LABELS), draw.randint(2, 4))
        self.optional = draw.choice([None, self.details[-1]])
        self.has_sections = draw.random() < 0.5 or self.layout in ("lines", "headed")
        wanted = ["title", *draw.sample(["link", *self.details], draw.randint(1, len(self.details)))]
        self.fields = wanted + ["section"] * (self.has_sections and draw.random() < 0.6)
        self._settled: dict[str, object] = {}

    def either(self, question: str, *answers: object) -> object:
        return self._settled.setdefault(question, self.fixed.choice(answers or (True, False)))

    def named(self, role: str, more: str = "") -> str:
        names = {
            "plain": role,
            "utility": self.either(f"utility {role}", *_UTILITIES),
            "hashed": self.either(f"hash {role}", f"css-{self.fixed.randrange(16**5):x}q1z"),
            "none": "",
        }
        classes = f"{names[self.naming]} {more}".strip()
        return f' class="{classes}"' if classes else ""

    def words(self, least: int, most: int) -> str:
        return " ".join(self.draw.sample(_WORDS, self.draw.randint(least, most))).capitalize()

    def record(self, is_whole: bool = False) -> Record:
        draw = self.draw
        record: Record = {
            "title": self.words(2, 5) + draw.choice(["", "", "", ", Ltd", " 2"]),
            "link": f"/{draw.choice(['item'] * 9 + ['archive'])}/{draw.randrange(10**5)}",
            "code": f"{draw.choice('ABK')}-{draw.randrange(100, 9999)}",
            "date": f"{draw.choice([3, 3, 3, 14, 27])} {draw.choice(_MONTHS[:2])} 2025",
            "price": f"${draw.choice([5, 5, 12, 140])}.{draw.choice(['00', '50'])}",
            "person": " ".join(map(draw.choice, _PEOPLE)),
            "status": draw.choice(["Open", "Open", "Open", "Closed", "On hold"]),
        }
        if self.optional and not is_whole and draw.random() < 0.3:
            record[self.optional] = None
        return record

    def sample(self) -> Sample:
        draw = self.draw
        headings = draw.sample(_MONTHS, draw.randint(2, 4)) if self.has_sections else [None]
        sections = [
            [
                self.record(is_whole=not (number or row)) | {"section": heading and f"{heading} 2024"}
                for row in range(draw.randint(1, 5) if heading else draw.randint(5, 14))
            ]
            for number, heading in enumerate(headings)
        ]
        records = [{field: record[field] for field in self.fields} for some in sections for record in some]
        return Sample(self._feed(sections) if self.layout == "feed" else self._page(sections), records)

    def _page(self, sections: list[list[Record]]) -> str:
        body = "".join(self._section(records, number) for number, records in enumerate(sections))
        menu = "".join(f'<li><a href="/{word}">{word.title()} pages</a></li>' for word in _WORDS[:6])
        first = sections[0][0]
        others = [self.record() for _ in range(3)]
        aside = {
            "none": "",
            "index": "<ul>" + "".join(f"<li>{_link(r)}</li>" for r in sorted(sections[0], key=str)) + "</ul>",
            "related": f"<h3>Most read</h3>{LAYOUTS[self.layout](self, others)}",
            "latest": f"<p>Latest: <b>{_link(first)}</b> <i>{first['date']}</i></p>",
        }[self.either("aside", "none", "index", "related", "latest")]
        aside = self.either("box", "<aside>{}</aside>", '<div class="sidebar">{}</div>').format(aside)
        main = self.either("main", "<main>{}</main>", '<div id="content">{}</div>').format(
            f"<h1>Notices</h1><p>All that we have, newest first.</p>{body}"
        )
        middle = aside + main if self.either("aside first") else main + aside
        return (
            f"<!doctype html><title>Notices</title><div><ul>{menu}</ul></div>{middle}<p>© 2025 {menu[4:40]}"
        )

    def _section(self, records: list[Record], number: int) -> str:
        items, heading = LAYOUTS[self.layout](self, records), records[0]["section"]
        if heading is None:
            return items
        tag = "b" if self.layout == "lines" else self.either("heading", "h2", "h3")
        items = f"<{tag}>{heading}</{tag}>{'<br>' * (tag == 'b')}{items}"
        name = self.either("id", f"s{number}", "") and (
            heading.split()[0].lower() if self.either("ids") else f"s{number}"
        )
        return self.either("section", "{1}", '<section id="{0}">{1}</section>', "<div>{1}</div>").format(
            name, items
        )

    def _feed(self, sections: list[list[Record]]) -> str:
        def item(record: Record) -> str:
            given = {name: record[name] for name in ("title", "link", *self.details) if record[name]}
            if self.either("attributes"):
                return "<item" + "".join(f' {name}="{text}"' for name, text in given.items()) + "/>"
            related = f"<related><title>{self.words(2, 3)}</title></related>" * (self.draw.random() < 0.2)
            return "<item>" + "".join(f"<{n}>{text}</{n}>" for n, text in given.items()) + f"{related}</item>"

        form = self.either("group", '<group name="{}">{}</group>', "<group><title>{}</title>{}</group>")
        groups = (
            form.format(some[0]["section"], items) if some[0]["section"] else items
            for some in sections
            for items in ["".join(map(item, some))]
        )
        return f'<?xml version="1.0"?><feed><title>Notices</title><link>/</link>{"".join(groups)}</feed>'

    def shown(self, record: Record, form: str, blank: str = "") -> str:
        return "".join(
            form.format(label=_LABELS[name], named=self.named(name), value=escape(record[name]))
            if record[name]
            else blank
            for name in self.details
        )


def _link(record: Record) -> str:
    return f'<a href="{record["link"]}">{record["title"]}</a>'


def _table(site: Site, records: list[Record]) -> str:
    cell = site.either("header", "<th>{}</th>", "<td><b>{}</b></td>", "<td>{}</td>", "")
    names = ["Name", *map(_LABELS.get, site.details)]
    header = f"<tr>{''.join(map(cell.format, names))}</tr>" if cell else ""
    rows = []
    for number, record in enumerate(records):
        zebra = f' class="{["odd", "even"][number % 2]}"' if site.either("zebra") else ""
        more = ' <a href="/errata">[errata]</a>' * (number > 1 and site.draw.random() < 0.15)
        cells = site.shown(record, "<td{named}>{value}</td>", "<td>&nbsp;</td>")
        rows.append(f"<tr{zebra}><td>{_link(record)}{more}</td>{cells}</tr>")
        rows += [header] * (number == 6 and site.either("header again"))
    foot = f'<tr><td colspan="{len(names)}"><a href="?p=2">Next page</a></td></tr>' * site.either("foot")
    return f"<table{site.named('results')}>{header}{''.join(rows)}{foot}</table>"


def _card(site: Site, record: Record, inner: str = "") -> str:
    forms = ["<p><b>{label}:</b> {value}</p>", "<div><span>{label}</span><span{named}>{value}</span></div>"]
    form = site.either("detail", *forms, *["<span{named}>{value}</span> "] * 2 * (site.naming == "plain"))
    badge = f"<span{site.named('badge')}>New</span>" * (site.draw.random() < 0.25)
    tags = "".join(f'<a href="/tag/{word}">{word}</a> ' for word in site.words(0, 2).split())
    text = f"<p>{site.words(6, 12)}.</p>" * site.either("text")
    state = site.draw.choice(["", "", "featured"])
    return (
        f"<div{site.named('card', state)}>{badge}<h4{site.named('name')}>{_link(record)}</h4>{text}"
        f"<div{site.named('meta')}>{site.shown(record, form)}</div><div>{tags}</div>{inner}</div>"
    )


def _cards(site: Site, records: list[Record]) -> str:
    cards = [_card(site, record) for record in records]
    if site.either("advert"):
        cards.insert(3, f'<div{site.named("promo")}><p>Try <a href="/plus">our newsletter</a></p></div>')
    if site.either("grid"):
        cards = [
            f"<div{site.named('row')}>{''.join(cards[n : n + 3])}</div>" for n in range(0, len(cards), 3)
        ]
    return f"<div{site.named('results')}>{''.join(cards)}</div>"


def _thread(site: Site, records: list[Record]) -> str:
    cards = []
    while records:
        size = site.draw.choice([1, 1, 2, 3])
        replies = f"<div{site.named('replies')}>{_thread(site, records[1:size])}</div>" * bool(
            records[1:size]
        )
        cards.append(_card(site, records[0], replies))
        records = records[size:]
    return "".join(cards)


def _items(site: Site, records: list[Record]) -> str:
    forms = [" <small>{label}: <i>{value}</i></small>", "<br><em>{label}:</em> {value}"]
    form = site.either("item", *forms, *[" – <span{named}>{value}</span>"] * (site.naming == "plain"))
    return "<ul>" + "".join(f"<li>{_link(r)}{site.shown(r, form)}</li>" for r in records) + "</ul>"


def _terms(site: Site, records: list[Record]) -> str:
    form = site.either("term", "<dd><b>{label}:</b> {value}</dd>", "<dd>{label}: <span>{value}</span></dd>")
    return "<dl>" + "".join(f"<dt>{_link(r)}</dt>{site.shown(r, form)}" for r in records) + "</dl>"


def _row_groups(site: Site, records: list[Record]) -> str:
    def rows(record: Record) -> str:
        if site.either("row a detail"):
            below = site.shown(record, "<tr><td>{label}</td><td>{value}</td></tr>")
        else:
            below = f"<tr><td>{site.shown(record, '{label}: <span{named}>{value}</span> ')}</td></tr>"
        spacer = '<tr><td colspan="2"><hr></td></tr>' * site.either("spacer")
        return f'<tr{site.named("head")}><td colspan="2">{_link(record)}</td></tr>{below}{spacer}'

    return f"<table>{''.join(map(rows, records))}</table>"


def _lines(site: Site, records: list[Record]) -> str:
    form = site.either("line", " <i>{label}:</i> {value}", " | {label}: {value}")
    return "".join(f"{_link(record)}{site.shown(record, form)}<br>" for record in records) + "<br>"


def _flat(site: Site, records: list[Record]) -> str:
    form = site.either("flat", "<p><strong>{label}:</strong> {value}</p>", "<p>{label}: {value}</p>")
    return "".join(f"<h4>{_link(r)}</h4>{site.shown(r, form)}<p>{site.words(6, 12)}.</p>" for r in records)


LAYOUTS: dict[str, Callable[[Site, list[Record]], str]] = {
    "table": _table,
    "cards": _cards,
    "items": _items,
    "headed": _table,
    "terms": _terms,
    "row groups": _row_groups,
    "lines": _lines,
    "flat": _flat,
    "thread": _thread,
    "feed": _items,
}


def _facts(site: Site, record: Record) -> str:
    """Labelled values in any order, of which one that is missing is left out or left blank."""
    form, around = site.either(
        "facts",
        ("<tr><th>{label}</th><td>{value}</td></tr>", "<table>{}</table>"),
        ("<tr><td>{label}:</td><td{named}>{value}</td></tr>", "<table>{}</table>"),
        ("<dt>{label}</dt><dd{named}>{value}</dd>", "<dl>{}</dl>"),
        ("<li><b>{label}:</b> {value}</li>", "<ul>{}</ul>"),
        ('<div><div class="col-4"><label>{label}</label></div><div class="col-8">{value}</div></div>', "{}"),
        ('<div><div class="key">{label}</div><div class="value">{value}</div></div>', "<div>{}</div>"),
        ("<p><span>{label}</span> <span{named}>{value}</span></p>", "<div>{}</div>"),
    )
    names = [name for name in site.details if record[name] or site.either("blank")]
    rows = [form.format(label=_LABELS[n], named=site.named(n), value=record[n] or "&nbsp;") for n in names]
    rows.insert(0, form.format(label="Note", named="", value=site.words(2, 4)) * (site.draw.random() < 0.4))
    return around.format("".join(rows))


def _detail_page(site: Site, number: int) -> Sample:
    """One thing a page. Later pages have icons and banners, lack values, and come of another build."""
    draw = site.draw
    site.optional = draw.choice(site.details)
    record = site.record(is_whole=number == 0)
    title, steps = record["title"], [site.words(4, 9) + "." for _ in range(draw.randint(2, 4))]
    story = [site.words(6, 12) + "." for _ in range(draw.randint(1, 3) if number else 1)]
    slug = site.either("slug", "", "slug", "number")
    name = {"": "", "slug": title.lower().replace(" ", "-"), "number": f"post-{draw.randrange(10**4)}"}[slug]
    icon = "<svg><title>Menu</title></svg>" * (number > 0 and draw.random() < 0.5)
    banner = f"<div><p>{site.words(3, 6)}</p><span>$1.00</span></div>" * (number > 0 and draw.random() < 0.4)
    heading = site.either("steps", "Method", "How to make {}")
    pager = "".join(f'<a href="?p={n}">{n}</a> ' for n in range(1, 4))
    record["next"] = f"?p={number + 7}" if number == 0 or draw.random() < 0.6 else None
    pager += f'<a href="{record["next"]}">{site.either("next", "Next", "&gt;")}</a>' * bool(record["next"])
    page = (
        f"<!doctype html><head><title>{title} news</title></head>{icon}{banner}<div{site.named('page')}>"
        f'<div id="{name}"><h{(rank := site.either("rank", 1, 1, 2))}{site.named("name")}>{title}</h{rank}>'
        f'{_facts(site, record)}<div class="story"><p>{"</p><p>".join(story)}</p></div>'
        f"<h3>{heading.format(title)}</h3><p>{'</p><p>'.join(steps)}</p>"
        f"<h3>Notes</h3><p>{site.words(4, 8)}.</p></div><div{site.named('pager')}>{pager}</div></div>"
        f"<ul>{''.join(f'<li>{_link(site.record())}</li>' for _ in range(3))}</ul>"
    )
    record |= {"window": f"{title} news", "text": " ".join(story)}
    own = {field: record[field] for field in ("title", "window", "text", "next", *site.details)}
    page = page.replace("q1z", f"q{number // 2}z")
    return Sample(page, [own, *({"step": step} for step in steps)])


def _detail_file(site: Site, number: int) -> Sample:
    """An XML file whose later editions use its names at other depths, and list its rates in another order."""
    draw, record = site.draw, site.record(is_whole=True)
    units = draw.sample(["usd", "gbp", "cad", "jpy"], 4) if number else ["gbp", "usd", "jpy"]
    rates = {unit: f"{draw.random() * 9:.3f}" for unit in units}
    names = {"usd": "Dollar", "cad": "Dollar", "gbp": "Pound", "jpy": "Yen"}
    money = "".join(
        f'<money unit="{u}"><label>{names[u]}</label><rate>{rates[u]}</rate></money>' for u in units
    )
    own = "".join(f"<{name}>{record[name]}</{name}>" for name in site.details)
    earlier = "".join(f"<{name}>{site.record(True)[name]}</{name}>" for name in site.details) * (number > 0)
    copy = f"<total><sum>{record['price'] if number == 0 else '$9.99'}</sum></total>"
    text = (
        f'<?xml version="1.0"?><order>{copy}<line>{own}<replaces>{earlier}</replaces></line>{money}</order>'
    )
    return Sample(text, [{"usd": rates["usd"], **{name: record[name] for name in site.details}}])


def detail_tasks(seeds: range) -> Iterator[Task]:
    """Sites with one thing a page, learned from the first."""
    for seed in seeds:
        site, is_xml = Site(seed), seed % 6 == 5
        samples = [(_detail_file if is_xml else _detail_page)(site, number) for number in range(8)]
        fields = list(dict.fromkeys(field for record in samples[0].records for field in record))
        yield Task("made", f"{seed} detail", fields, samples[:1], samples[1:], "xml" if is_xml else "html")


def made_tasks(seeds: range) -> Iterator[Task]:
    """Three pages a site. Two sites in three show two rows, and the third shows one."""
    for seed in seeds:
        site = Site(seed)
        samples = [site.sample() for _ in range(3)]
        format = "xml" if site.layout == "feed" else "html"
        yield Task(
            "made", f"{seed} {site.layout}", site.fields, samples[:1], samples, format, min(seed % 3 + 1, 2)
        )


@click.command()
@click.argument("count", default=200)
@click.option("--first", default=0, help="The seed of the first site.")
def main(count: int, first: int) -> None:
    report(made_tasks(range(first, first + count)), with_rows=count == 1)


if __name__ == "__main__":
    main()
